using System;
using System.Collections.Generic;
using UnityEngine;

namespace Dolmen
{
    /// <summary>A component that is in a world while it is enabled. Its changes reach the world before the next step,
    /// query or read, so components may be added and set in any order.</summary>
    [DefaultExecutionOrder(DolmenWorld.ExecutionOrder + 1)]
    public abstract class DolmenPart : MonoBehaviour
    {
        private Chore chore;
        private LinkedListNode<DolmenPart> membership;

        private protected DolmenPart()
        {
        }

        /// <summary>The world that this is in, or null.</summary>
        public DolmenWorld World => IsReady ? Home : null;

        // Unlike `isActiveAndEnabled`, this is false from the start of `OnDisable`.
        internal bool IsLive { get; private set; }

        // Across a reload, the editor would put an object that only equals null in place of null.
        [field: NonSerialized]
        internal DolmenWorld Home { get; private set; }

        private protected World Core => Home.Handle;

        // Makes the changes that are waiting, and says whether this is then in a world.
        private protected bool IsReady
        {
            get
            {
                Lifetime.Backlog.Run();
                return Home is not null;
            }
        }

        private protected abstract Stage Stage { get; }

        /// <summary>Reads its transform and layer again now, and any mesh or terrain.</summary>
        public virtual void Refresh() => MarkChanged();

        internal void MarkChanged()
        {
            if (IsLive)
            {
                Lifetime.Backlog.Add(chore);
            }
        }

        // Leaves the world, and comes back to whichever it then belongs in if it is still enabled.
        internal void Evict()
        {
            Leave();
            MarkChanged();
        }

        // Joins a world or updates what is there. It is false if something that it needs is missing for now.
        private protected abstract bool Synchronize();

        private protected abstract void Remove();

        private protected virtual void Edited() => MarkChanged();

        private protected virtual void Enabled()
        {
        }

        private protected virtual void Disabled()
        {
        }

        private protected void Change<T>(ref T field, T value)
        {
            field = value;
            MarkChanged();
        }

        private protected void Joined(DolmenWorld world)
        {
            Home = world;
            world.Parts.AddLast(membership ??= new LinkedListNode<DolmenPart>(this));
        }

        private protected void Leave()
        {
            if (Home is not null)
            {
                Home.Parts.Remove(membership);
                try
                {
                    Remove();
                }
                finally
                {
                    Home = null;
                }
            }
        }

        // A part stays in its world when another becomes the main one.
        private protected DolmenWorld FindWorld()
        {
            DolmenWorld above = DolmenWorld.Above(transform);
            return above != null ? above : Home != null ? Home : Lifetime.FindMain();
        }

        private void OnEnable()
        {
            chore ??= new Chore(Stage, this, Work);
            IsLive = true;
            if (DolmenWorld.Above(transform) == null)
            {
                Lifetime.FindOrMakeMain();
            }
            Enabled();
            MarkChanged();
        }

        private void OnDisable()
        {
            IsLive = false;
            Leave();
            Disabled();
        }

        private void OnValidate() => Edited();

        private void OnTransformParentChanged() => MarkChanged();

        private void Work()
        {
            if (IsLive && !Synchronize())
            {
                Leave();
                Lifetime.Backlog.Park(chore);
            }
        }
    }
}
