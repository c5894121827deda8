using System;
using UnityEngine;

namespace Dolmen
{
    /// <summary>A collider, body, character or ragdoll: what can touch something. A body hears the events of all its
    /// colliders. Events come after each step, and a handler may change or destroy anything.</summary>
    public abstract class DolmenEntity : DolmenPart
    {
        private Action<DolmenCollision> entered;
        private Action<DolmenCollision> exited;
        private Action<DolmenCollision> struck;
        private Action<DolmenCollision> stayed;
        private Action<DolmenCollision> stayedInTrigger;

        private protected DolmenEntity()
        {
        }

        /// <summary>Two colliders have begun to touch.</summary>
        public event Action<DolmenCollision> CollisionEntered
        {
            add => Listen(ref entered, entered + value);
            remove => Listen(ref entered, entered - value);
        }

        /// <summary>They touch after a step, and are not asleep.</summary>
        public event Action<DolmenCollision> CollisionStayed
        {
            add => Listen(ref stayed, stayed + value);
            remove => Listen(ref stayed, stayed - value);
        }

        /// <summary>They no longer touch, or one was disabled or destroyed.</summary>
        public event Action<DolmenCollision> CollisionExited
        {
            add => Listen(ref exited, exited + value);
            remove => Listen(ref exited, exited - value);
        }

        /// <summary>Two colliders met faster than the world's <see cref="DolmenWorld.HitSpeed"/>.</summary>
        public event Action<DolmenCollision> Struck
        {
            add => Listen(ref struck, struck + value);
            remove => Listen(ref struck, struck - value);
        }

        /// <summary>A collider has come to overlap a trigger. Both hear of it.</summary>
        public event Action<DolmenCollision> TriggerEntered;

        /// <summary>It overlaps the trigger after a step, awake or asleep.</summary>
        public event Action<DolmenCollision> TriggerStayed
        {
            add => Listen(ref stayedInTrigger, stayedInTrigger + value);
            remove => Listen(ref stayedInTrigger, stayedInTrigger - value);
        }

        /// <summary>It no longer does, or one was disabled or destroyed.</summary>
        public event Action<DolmenCollision> TriggerExited;

        // Only what is listened to is reported.
        internal ColliderOptions WantedEvents =>
            (entered == null && exited == null ? 0 : ColliderOptions.ContactEvents)
            | (struck == null ? 0 : ColliderOptions.HitEvents);

        internal Stays WantedStays =>
            (stayed == null ? 0 : Stays.Contacts) | (stayedInTrigger == null ? 0 : Stays.Overlaps);

        internal void Raise(EventKind kind, bool isStay, in DolmenCollision collision)
        {
            Action<DolmenCollision> handlers = kind switch
            {
                EventKind.ContactBegin => isStay ? stayed : entered,
                EventKind.ContactEnd => exited,
                EventKind.Hit => struck,
                EventKind.SensorEnter => isStay ? stayedInTrigger : TriggerEntered,
                EventKind.SensorLeave => TriggerExited,
                _ => null,
            };
            try
            {
                handlers?.Invoke(collision);
            }
            catch (Exception exception)
            {
                Debug.LogException(exception, this);
            }
        }

        private protected virtual void ListenersChanged() => MarkChanged();

        // Leaves alone the options that only a script can have set.
        private protected void Filter(ref ColliderDef def, DolmenWorld world, LayerMask collidesWith,
            ColliderOptions options)
        {
            const ColliderOptions Managed =
                ColliderOptions.Sensor | ColliderOptions.ContactEvents | ColliderOptions.HitEvents;
            def.Flags = (def.Flags & ~Managed) | options | WantedEvents;
            def.Category = 1ul << gameObject.layer;
            def.Mask = (uint)collidesWith.value & world.Layers.Row(gameObject.layer);
        }

        private void Listen(ref Action<DolmenCollision> handlers, Action<DolmenCollision> value)
        {
            (ColliderOptions, Stays) before = (WantedEvents, WantedStays);
            handlers = value;
            if ((WantedEvents, WantedStays) != before)
            {
                ListenersChanged();
            }
        }
    }
}
