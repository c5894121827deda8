using System;
using System.Collections.Generic;
using System.Numerics;

namespace Dolmen
{
    // What a collider's owner wants to hear of after every step.
    [Flags]
    internal enum Stays
    {
        None = 0,
        Contacts = 1,
        Overlaps = 2,
    }

    // Knows the owner of each collider, and tells both owners of each event.
    internal sealed class EventRouter<TOwner>
    {
        private readonly Dictionary<ColliderId, TOwner> owners = new();
        private readonly Dictionary<ColliderId, Stays> listeners = new();
        private readonly List<WorldEvent> stays = new();
        private readonly Dictionary<ColliderId, (int Index, float Gap)> deepest = new();
        private readonly Receiver receive;
        private List<ColliderId> retired = new();
        private List<ColliderId> expiring = new();
        private WorldEvent[] events;
        private BodyContact[] contacts;
        private ColliderId[] overlaps;

        internal EventRouter(Receiver receive) => this.receive = receive;

        // The event's normal is the way that `other` pushes `self`. A stay has the kind of event that began it.
        internal delegate void Receiver(in TOwner self, in TOwner other, in WorldEvent happening, bool isStay);

        internal void Add(ColliderId collider, TOwner owner) => owners[collider] = owner;

        // The ends of a removed collider's contacts come with the next step, so its owner is kept until then.
        internal void Retire(ColliderId collider)
        {
            retired.Add(collider);
            listeners.Remove(collider);
        }

        internal void Listen(ColliderId collider, Stays wanted)
        {
            if (wanted == Stays.None)
            {
                listeners.Remove(collider);
            }
            else
            {
                listeners[collider] = wanted;
            }
        }

        internal TOwner Find(ColliderId collider) => owners.GetValueOrDefault(collider);

        // After each step. A receiver may edit or destroy the world, so all is read from it first.
        internal void Deliver(World world, float seconds)
        {
            (retired, expiring) = (expiring, retired);
            Span<WorldEvent> all = world.GetEvents(ref events);
            foreach (ref WorldEvent happening in all)
            {
                if (happening.Kind == EventKind.ContactBegin)
                {
                    AddDeepestPoint(world, ref happening);
                }
            }
            GatherStays(world, seconds);
            foreach (ref WorldEvent happening in all)
            {
                bool isFirstKnown = owners.TryGetValue(happening.ColliderA, out TOwner first);
                if (owners.TryGetValue(happening.ColliderB, out TOwner second))
                {
                    receive(second, first, happening, false);
                }
                if (isFirstKnown)
                {
                    happening.Normal = -(Vector3)happening.Normal;
                    receive(first, second, happening, false);
                }
            }
            foreach (WorldEvent stay in stays)
            {
                if (listeners.ContainsKey(stay.ColliderA))
                {
                    receive(owners[stay.ColliderA], Find(stay.ColliderB), stay, true);
                }
            }
            foreach (ColliderId collider in expiring)
            {
                owners.Remove(collider);
            }
            expiring.Clear();
        }

        // From what touches now and not from past events, so that it holds for a late listener and after a rollback.
        private void GatherStays(World world, float seconds)
        {
            stays.Clear();
            foreach ((ColliderId collider, Stays wanted) in listeners)
            {
                if ((wanted & Stays.Contacts) != 0)
                {
                    GatherContacts(world, collider, seconds);
                }
                if ((wanted & Stays.Overlaps) != 0)
                {
                    foreach (ColliderId other in world.ListSensorOverlaps(collider, ref overlaps))
                    {
                        stays.Add(
                            new WorldEvent { Kind = EventKind.SensorEnter, ColliderA = collider, ColliderB = other });
                    }
                }
            }
        }

        // One for each other collider, with the deepest point and the whole impulse.
        private void GatherContacts(World world, ColliderId collider, float seconds)
        {
            BodyId body = world.GetBody(collider);
            bool isAwake = world.IsAwake(body);
            deepest.Clear();
            foreach (ref BodyContact contact in world.GetContacts(body, ref contacts))
            {
                ColliderId other = contact.OtherCollider;
                if (contact.Collider != collider || !(isAwake || world.IsAwake(contact.OtherBody)))
                {
                    continue;
                }
                if (!deepest.TryGetValue(other, out (int Index, float Gap) found))
                {
                    found = (stays.Count, float.PositiveInfinity);
                    stays.Add(
                        new WorldEvent { Kind = EventKind.ContactBegin, ColliderA = collider, ColliderB = other });
                }
                WorldEvent stay = stays[found.Index];
                stay.Impulse += contact.Force * seconds;
                if (contact.Gap < found.Gap)
                {
                    (stay.Position, stay.Normal) = (contact.Position, contact.Normal);
                    deepest[other] = (found.Index, contact.Gap);
                }
                stays[found.Index] = stay;
            }
        }

        private void AddDeepestPoint(World world, ref WorldEvent begin)
        {
            // The other body may be the ground, with thousands of contacts.
            bool asksFirst = world.GetDef(begin.BodyA).Kind == BodyKind.Dynamic;
            (ColliderId own, ColliderId other) =
                asksFirst ? (begin.ColliderA, begin.ColliderB) : (begin.ColliderB, begin.ColliderA);
            float least = float.PositiveInfinity;
            foreach (ref BodyContact contact in world.GetContacts(asksFirst ? begin.BodyA : begin.BodyB, ref contacts))
            {
                if (contact.Collider == own && contact.OtherCollider == other && contact.Gap < least)
                {
                    least = contact.Gap;
                    begin.Position = contact.Position;
                    begin.Normal = (Vector3)contact.Normal * (asksFirst ? -1 : 1);
                }
            }
        }
    }
}
