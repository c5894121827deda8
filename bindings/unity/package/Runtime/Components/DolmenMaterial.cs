using System;
using UnityEngine;

namespace Dolmen
{
    /// <summary>A surface that colliders share. A change to it reaches all of them.</summary>
    [CreateAssetMenu(menuName = "Dolmen/Material")]
    public sealed class DolmenMaterial : ScriptableObject
    {
        [SerializeField, Min(0), Tooltip("The coefficient of sliding friction.")]
        private float friction = 0.6f;

        [SerializeField, Min(0), Tooltip("The coefficient at rest, where it is the larger.")]
        private float staticFriction;

        [SerializeField, Range(0, 1), Tooltip("The share of an impact's speed that comes back.")]
        private float restitution;

        [SerializeField, Tooltip("By default a pair takes the geometric mean. Of two modes, the later applies.")]
        private Combine frictionCombine;

        [SerializeField, Tooltip("By default a pair takes the larger. Of two modes, the later applies.")]
        private Combine restitutionCombine;

        [SerializeField, Min(0), Tooltip("The torque against rolling for each newton of load, in metres.")]
        private float rollingResistance;

        [SerializeField, Min(0), Tooltip("The same against spinning on the spot.")]
        private float spinningResistance;

        [SerializeField, Tooltip("How the surface runs over its collider, as a belt does, in the collider's axes.")]
        private Vector3 surfaceVelocity;

        internal event Action Changed;

        /// <summary>The coefficient of sliding friction.</summary>
        public float Friction { get => friction; set => Change(ref friction, value); }

        /// <summary>The coefficient of friction at rest, where it is the larger.</summary>
        public float StaticFriction { get => staticFriction; set => Change(ref staticFriction, value); }

        /// <summary>The share of an impact's speed that comes back, from 0 to 1.</summary>
        public float Restitution { get => restitution; set => Change(ref restitution, value); }

        /// <summary>By default a pair takes the geometric mean. Of two modes, the later applies.</summary>
        public Combine FrictionCombine { get => frictionCombine; set => Change(ref frictionCombine, value); }

        /// <summary>By default a pair takes the larger. Of two modes, the later applies.</summary>
        public Combine RestitutionCombine { get => restitutionCombine; set => Change(ref restitutionCombine, value); }

        /// <summary>The torque against rolling for each newton of load, in metres.</summary>
        public float RollingResistance { get => rollingResistance; set => Change(ref rollingResistance, value); }

        /// <summary>The same against spinning on the spot.</summary>
        public float SpinningResistance { get => spinningResistance; set => Change(ref spinningResistance, value); }

        /// <summary>How the surface runs over its collider, as a belt does, in m/s and the collider's axes.</summary>
        public Vector3 SurfaceVelocity { get => surfaceVelocity; set => Change(ref surfaceVelocity, value); }

        internal MaterialDef Describe()
        {
            MaterialDef def = MaterialDef.Default;
            def.Friction = friction;
            def.StaticFriction = staticFriction;
            def.Restitution = restitution;
            def.FrictionCombine = frictionCombine;
            def.RestitutionCombine = restitutionCombine;
            def.RollingResistance = rollingResistance;
            def.SpinningResistance = spinningResistance;
            def.SurfaceVelocity = surfaceVelocity;
            return def;
        }

        private void Change<T>(ref T field, T value)
        {
            field = value;
            Changed?.Invoke();
        }

        private void OnValidate() => Changed?.Invoke();
    }
}
