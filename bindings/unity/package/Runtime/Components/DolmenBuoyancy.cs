using System;
using UnityEngine;

namespace Dolmen
{
    /// <summary>Floats its body on water of its own. For waves, set the level and the normal under it in each
    /// <c>FixedUpdate</c>.</summary>
    [AddComponentMenu("Dolmen/Buoyancy")]
    [DisallowMultipleComponent]
    [RequireComponent(typeof(DolmenBody))]
    public sealed class DolmenBuoyancy : DolmenMedium
    {
        [SerializeField, Tooltip("The height of the surface under the body, in the world.")]
        private float waterLevel;

        [NonSerialized]
        private DolmenBody floating;
        private Vector3 waterNormal = Vector3.up;

        /// <summary>The height of the surface under the body, in the world.</summary>
        public float WaterLevel { get => waterLevel; set => Change(ref waterLevel, value); }

        /// <summary>Out of the surface. It tilts about the place that the body has when either is set.</summary>
        public Vector3 WaterNormal { get => waterNormal; set => Change(ref waterNormal, value); }

        private protected override bool Synchronize()
        {
            if (!TryGetComponent(out DolmenBody body) || body.Home is null)
            {
                return false;
            }
            FluidDef def = Describe();
            def.SurfacePosition = body.Home.Handle.GetPose(body.Handle).Position;
            (def.SurfacePosition.Y, def.SurfaceNormal) = (waterLevel, waterNormal.normalized);
            body.Home.Handle.SetFluid(body.Handle, def);
            if (Home is null)
            {
                floating = body;
                floating.Dependents.Add(this);
                Joined(body.Home);
            }
            return true;
        }

        private protected override void Remove()
        {
            floating.Dependents.Remove(this);
            Core.SetFluid(floating.Handle, null);
        }
    }
}
