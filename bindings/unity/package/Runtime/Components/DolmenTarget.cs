using UnityEngine;

namespace Dolmen
{
    /// <summary>The components behind a collider that was touched or found. All are null for a collider that a script
    /// added to <see cref="DolmenWorld.Core"/>. In an exit, they may have been destroyed.</summary>
    public readonly struct DolmenTarget
    {
        internal DolmenTarget(DolmenCollider collider, DolmenActor actor)
        {
            Collider = collider;
            Actor = actor;
        }

        /// <summary>The collider, or null for a character's own capsule.</summary>
        public DolmenCollider Collider { get; }

        /// <summary>The body or character, or null for a collider that stands alone.</summary>
        public DolmenActor Actor { get; }

        /// <summary>The object with the collider or else the character, or null if that is destroyed.</summary>
        public GameObject GameObject =>
            Collider != null ? Collider.gameObject : Collider is null && Actor != null ? Actor.gameObject : null;

        internal static void Receive(in DolmenTarget self, in DolmenTarget other, in WorldEvent happening, bool isStay)
        {
            DolmenCollision collision = new(self, other, happening);
            if (self.Collider != null)
            {
                self.Collider.Raise(happening.Kind, isStay, collision);
            }
            if (self.Actor != null)
            {
                self.Actor.Raise(happening.Kind, isStay, collision);
            }
        }
    }
}
