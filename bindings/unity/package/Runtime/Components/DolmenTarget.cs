using UnityEngine;

namespace Dolmen
{
    /// <summary>The components behind a collider that was touched or found. All are null for a collider that a script
    /// added to <see cref="DolmenWorld.Core"/>. In an exit, they may have been destroyed.</summary>
    public readonly struct DolmenTarget
    {
        internal DolmenTarget(DolmenCollider collider, DolmenActor actor)
            : this() => (Collider, Actor) = (collider, actor);

        internal DolmenTarget(Transform bone, DolmenRagdoll ragdoll)
            : this() => (Bone, Ragdoll) = (bone, ragdoll);

        /// <summary>The collider, or null for a character's own capsule or a ragdoll's bone.</summary>
        public DolmenCollider Collider { get; }

        /// <summary>The body or character, or null for a collider that stands alone.</summary>
        public DolmenActor Actor { get; }

        /// <summary>The ragdoll that it is a bone of, or null.</summary>
        public DolmenRagdoll Ragdoll { get; }

        /// <summary>That bone, or null.</summary>
        public Transform Bone { get; }

        /// <summary>The object with the collider, the bone or the character, or null if that is destroyed.</summary>
        public GameObject GameObject => (Collider ?? Bone ?? (Component)Actor) is { } holder && holder != null
            ? holder.gameObject
            : null;

        internal static void Receive(in DolmenTarget self, in DolmenTarget other, in WorldEvent happening, bool isStay)
        {
            DolmenCollision collision = new(self, other, happening);
            if (self.Collider != null)
            {
                self.Collider.Raise(happening.Kind, isStay, collision);
            }
            if (self.Ragdoll != null)
            {
                self.Ragdoll.Raise(happening.Kind, isStay, collision);
            }
            if (self.Actor != null)
            {
                self.Actor.Raise(happening.Kind, isStay, collision);
            }
        }
    }
}
