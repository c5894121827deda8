using System.Collections.Generic;
using UnityEngine;

namespace Dolmen
{
    /// <summary>A body or a character. It has the colliders on its object and below, as far as the next actor. Forces
    /// do nothing while it is disabled.</summary>
    [DisallowMultipleComponent]
    public abstract partial class DolmenActor : DolmenEntity
    {
        private static readonly List<DolmenPart> descendants = new();

        [SerializeField, Tooltip("Whether the transform moves smoothly between steps, up to one step behind.")]
        private bool interpolates = true;

        // Kept while it is in no world. The editor carries private fields across a reload of scripts.
        private Vector3 keptVelocity;
        private Vector3 keptAngularVelocity;

        private Transform lastParent;

        private protected DolmenActor()
        {
        }

        /// <summary>The body in <see cref="DolmenWorld.Core"/>, or null. It changes when this is enabled
        /// again.</summary>
        public BodyId Id => IsReady ? Handle : default;

        /// <summary>Whether the transform moves smoothly between steps, up to one step behind.</summary>
        public bool Interpolates { get => interpolates; set => Change(ref interpolates, value); }

        /// <summary>Where the last step left it, which an interpolated transform has yet to reach. Setting it is a
        /// teleport.</summary>
        public Vector3 Position
        {
            get => IsReady ? (Vector3)Core.GetPose(Handle).Position : transform.position;
            set
            {
                transform.position = value;
                Adopt(Edits.Position);
            }
        }

        /// <summary>As <see cref="Position"/>.</summary>
        public Quaternion Rotation
        {
            get => IsReady ? (Quaternion)Core.GetPose(Handle).Rotation : transform.rotation;
            set
            {
                transform.rotation = value;
                Adopt(Edits.Rotation);
            }
        }

        /// <summary>Of the centre of mass, in m/s.</summary>
        public Vector3 Velocity
        {
            get => Motion.Linear;
            set => Motion = new Velocity(value, Motion.Angular);
        }

        /// <summary>In rad/s.</summary>
        public Vector3 AngularVelocity
        {
            get => Motion.Angular;
            set => Motion = new Velocity(Motion.Linear, value);
        }

        /// <summary>Whether the next step simulates it.</summary>
        public bool IsAwake
        {
            get => IsReady && Core.IsAwake(Handle);
            set
            {
                if (IsReady)
                {
                    Core.SetAwake(Handle, value);
                }
            }
        }

        internal BodyId Handle { get; private set; }

        // The colliders and joints that the library would remove with the body.
        internal List<DolmenPart> Dependents { get; } = new();

        // The nearest actor above, and how many there are.
        internal DolmenActor Parent { get; private set; }

        internal int Depth { get; private set; }

        internal bool HasNewParent => lastParent != transform.parent;

        private protected override Stage Stage => Stage.Body;

        // It does not make a new body join the world, so that its transform can still be set.
        private Velocity Motion
        {
            get => Home is not null && IsReady
                ? Core.GetVelocity(Handle)
                : new Velocity(keptVelocity, keptAngularVelocity);
            set
            {
                if (Home is not null && IsReady)
                {
                    Core.SetVelocity(Handle, value);
                }
                keptVelocity = value.Linear;
                keptAngularVelocity = value.Angular;
            }
        }

        /// <summary>Teleports it to its transform, and reads the places, scales and layers of its colliders again.
        /// </summary>
        public override void Refresh()
        {
            Adopt(Edits.Both);
            ListenersChanged();
        }

        internal static DolmenActor Above(Transform transform)
        {
            for (; transform != null; transform = transform.parent)
            {
                if (transform.TryGetComponent(out DolmenActor actor) && actor.IsLive)
                {
                    return actor;
                }
            }
            return null;
        }

        internal virtual void CollidersChanged()
        {
        }

        private protected abstract BodyId Add(World world, in WorldPose pose);

        private protected abstract void Configure();

        private protected sealed override bool Synchronize()
        {
            DolmenWorld world = FindWorld();
            if (world == null)
            {
                return false;
            }
            if (world != Home)
            {
                Leave();
                Handle = Add(world.Handle, Placement.Widen(Frame.Of(transform)));
                Joined(world);
                MarkDescendants();
                Lifetime.Backlog.RetryParked();
                Core.SetVelocity(Handle, new Velocity(keptVelocity, keptAngularVelocity));
            }
            Parent = Above(transform.parent);
            Depth = 0;
            for (DolmenActor above = Parent; above != null; above = Above(above.transform.parent))
            {
                Depth++;
            }
            Configure();
            lastParent = transform.parent;
            return true;
        }

        private protected void TrackTransform() => Home.Transforms.Track(this, Placement.Round(Core.GetPose(Handle)));

        private protected override void Remove()
        {
            while (Dependents.Count > 0)
            {
                Dependents[Dependents.Count - 1].Evict();
            }
            Home.Transforms.Untrack(this);
            Velocity velocity = Core.GetVelocity(Handle);
            keptVelocity = velocity.Linear;
            keptAngularVelocity = velocity.Angular;
            Core.RemoveBody(Handle);
            Handle = default;
        }

        private protected override void Disabled() => MarkDescendants();

        private protected override void ListenersChanged()
        {
            MarkChanged();
            foreach (DolmenPart dependent in Dependents)
            {
                dependent.MarkChanged();
            }
        }

        private protected virtual void Adopt(Edits edits)
        {
            if (Home is not null && IsReady)
            {
                Home.Transforms.Adopt(Core, this, edits);
            }
        }

        // What is below may now belong to another actor, or lie under one more or one fewer.
        private protected void MarkDescendants()
        {
            GetComponentsInChildren(descendants);
            foreach (DolmenPart part in descendants)
            {
                if (part != this)
                {
                    part.MarkChanged();
                }
            }
            descendants.Clear();
        }
    }
}
