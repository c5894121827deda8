using System;
using System.Collections.Generic;
using UnityEngine;

namespace Dolmen
{
    /// <summary>Fills the trigger on its object, as a pool or a gust. On an object with no collider it fills the world,
    /// up to the height that the object has when this is enabled or refreshed.</summary>
    [AddComponentMenu("Dolmen/Fluid")]
    [DisallowMultipleComponent]
    public sealed class DolmenFluid : DolmenMedium
    {
        private static readonly List<DolmenCollider> candidates = new();

        [SerializeField, Tooltip("Whether it has a surface, as a liquid does. Turn it off for wind.")]
        private bool hasSurface = true;

        [SerializeField, Tooltip("The layers that it acts on.")]
        private LayerMask actsOn = ~0;

        // Null while it fills the world.
        private ColliderId filled;

        /// <summary>Whether it has a surface, as a liquid does. Turn it off for wind.</summary>
        public bool HasSurface { get => hasSurface; set => Change(ref hasSurface, value); }

        /// <summary>The layers that it acts on.</summary>
        public LayerMask ActsOn { get => actsOn; set => Change(ref actsOn, value); }

        private protected override bool Synchronize()
        {
            bool hasCollider = FindTrigger(out DolmenCollider trigger);
            DolmenWorld world = !hasCollider ? FindWorld() : trigger == null ? null : trigger.Home;
            ColliderId collider = trigger == null ? default : trigger.Handle;
            if (world != Home || collider != filled)
            {
                Leave();
            }
            if (hasCollider && trigger == null)
            {
                throw new InvalidOperationException("A fluid's collider must be a trigger.");
            }
            if (world == null)
            {
                return false;
            }
            if (!hasCollider && world.Sea is not null && !ReferenceEquals(world.Sea, this))
            {
                throw new InvalidOperationException("Another fluid fills this world. Give one of them a trigger.");
            }
            FluidDef def = Describe();
            (def.HasSurface, def.Mask, def.SurfacePosition) = (hasSurface, (uint)actsOn.value, transform.position);
            filled = collider;
            Fill(world, def);
            if (Home is null)
            {
                Joined(world);
            }
            return true;
        }

        private protected override void Remove() => Fill(Home, null);

        private void Fill(DolmenWorld world, FluidDef? def)
        {
            if (filled.IsNull)
            {
                world.Handle.SetFluid(def);
                world.Sea = def.HasValue ? this : null;
            }
            else if (world.Handle.IsValid(filled))
            {
                world.Handle.SetFluid(filled, def);
            }
        }

        // Says whether the object has any collider. A pool may have a solid one too.
        private bool FindTrigger(out DolmenCollider trigger)
        {
            GetComponents(candidates);
            trigger = candidates.Find(candidate => candidate.IsTrigger);
            bool hasAny = candidates.Count > 0;
            candidates.Clear();
            return hasAny;
        }
    }
}
