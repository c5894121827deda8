using UnityEngine;

namespace Dolmen
{
    /// <summary>A liquid or a gas, which buoys and drags dynamic bodies by the shapes of their colliders. A body floats
    /// if it has less mass than the fluid that it would displace.</summary>
    public abstract class DolmenMedium : DolmenPart
    {
        [SerializeField, Min(0), Tooltip("In kg/m³: 1,000 for water, and 1.2 for air.")]
        private float density = 1000;

        [SerializeField, Tooltip("Its velocity, as of a current or a wind, in m/s and world axes.")]
        private Vector3 flow;

        [SerializeField, Min(0), Tooltip("The drag coefficient of a flat face that meets the flow squarely.")]
        private float drag = 1;

        [SerializeField, Min(0), Tooltip("The damping ratio of a floating body that bobs.")]
        private float waveDamping = 0.25f;

        private protected DolmenMedium()
        {
        }

        /// <summary>In kg/m³: 1,000 for water, and 1.2 for air.</summary>
        public float Density { get => density; set => Change(ref density, value); }

        /// <summary>Its velocity, as of a current or a wind, in m/s and world axes.</summary>
        public Vector3 Flow { get => flow; set => Change(ref flow, value); }

        /// <summary>The drag coefficient of a flat face that meets the flow squarely.</summary>
        public float Drag { get => drag; set => Change(ref drag, value); }

        /// <summary>The damping ratio of a floating body that bobs.</summary>
        public float WaveDamping { get => waveDamping; set => Change(ref waveDamping, value); }

        private protected override Stage Stage => Stage.Joint;

        private protected FluidDef Describe()
        {
            FluidDef def = FluidDef.Default;
            (def.Density, def.Flow, def.PressureDrag, def.WaveDamping) = (density, flow, drag, waveDamping);
            return def;
        }
    }
}
