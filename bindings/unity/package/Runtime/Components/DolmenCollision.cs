using UnityEngine;

namespace Dolmen
{
    /// <summary>An event between two colliders, as one of them sees it. What its kind lacks is zero.</summary>
    public readonly struct DolmenCollision
    {
        internal DolmenCollision(in DolmenTarget self, in DolmenTarget other, in WorldEvent happening)
        {
            Self = self;
            Other = other;
            Point = (Vector3)happening.Position;
            Normal = happening.Normal;
            Speed = happening.Speed;
            Impulse = happening.Impulse;
        }

        /// <summary>The side that hears of it.</summary>
        public DolmenTarget Self { get; }

        /// <summary>The other side.</summary>
        public DolmenTarget Other { get; }

        /// <summary>Where they met, on entering or staying in a collision, or being struck.</summary>
        public Vector3 Point { get; }

        /// <summary>The way that the other side pushes this one there.</summary>
        public Vector3 Normal { get; }

        /// <summary>On being struck, how fast they were closing, in m/s.</summary>
        public float Speed { get; }

        /// <summary>On being struck or staying in a collision, all that the step applied along the normal, in
        /// N s.</summary>
        public float Impulse { get; }
    }
}
