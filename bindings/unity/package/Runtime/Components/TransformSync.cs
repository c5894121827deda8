using System;
using System.Collections.Generic;
using Unity.Collections;
using UnityEngine;
using UnityEngine.Jobs;

namespace Dolmen
{
    // Carries poses between a world and its transforms. One call reads what moved and one job writes it. A body under
    // another is placed afterwards, parents first, because placing a parent drags its children along.
    internal sealed class TransformSync : IDisposable
    {
        private const int FirstCapacity = 64;

        private static readonly Comparison<DolmenActor> byDepth = (first, second) => first.Depth - second.Depth;

        private readonly PoseTracker tracker = new();

        // These four share the tracker's slots.
        private readonly List<DolmenActor> actors = new();
        private TransformAccessArray transforms = new(FirstCapacity);
        private TransformJob job;
        private ShownPose[] shown = new ShownPose[FirstCapacity];

        private readonly List<DolmenActor> nested = new();
        private readonly List<DolmenBody> followers = new();
        private bool isSorted = true;
        private float fraction = 1;

        internal TransformSync()
        {
            job.Shown = new NativeArray<ShownPose>(FirstCapacity, Allocator.Persistent);
            job.Watches = new NativeArray<Watch>(FirstCapacity, Allocator.Persistent);
        }

        // How far through the last step the transforms were last shown.
        internal float Fraction => fraction;

        public void Dispose()
        {
            transforms.Dispose();
            job.Shown.Dispose();
            job.Watches.Dispose();
        }

        // Has a body's transform follow it, or updates how.
        internal void Track(DolmenActor actor, in Frame pose)
        {
            bool isNew = !tracker.TryGetSlot(actor.Handle, out int slot);
            if (isNew)
            {
                slot = tracker.Add(actor.Handle, pose, actor.Interpolates);
                Reserve(slot + 1);
                actors.Add(actor);
                transforms.Add(actor.transform);
                job.Watches[slot] = default;
            }
            tracker.SetInterpolates(slot, actor.Interpolates);
            bool isNested = actor.Depth > 0, wasNested = job.Watches[slot].IsNested != 0;
            if (isNested && !wasNested)
            {
                nested.Add(actor);
            }
            else if (wasNested && !isNested)
            {
                nested.Remove(actor);
            }
            isSorted &= !isNested;
            if (isNew || actor.HasNewParent || isNested != wasNested)
            {
                Remember(slot);
            }
        }

        internal void Untrack(DolmenActor actor)
        {
            if (!tracker.TryGetSlot(actor.Handle, out int slot))
            {
                return;
            }
            if (job.Watches[slot].IsNested != 0)
            {
                nested.Remove(actor);
            }
            int last = actors.Count - 1;
            tracker.Remove(slot);
            transforms.RemoveAtSwapBack(slot);
            job.Watches[slot] = job.Watches[last];
            actors[slot] = actors[last];
            actors.RemoveAt(last);
        }

        internal void AddFollower(DolmenBody body) => followers.Add(body);

        internal void RemoveFollower(DolmenBody body) => followers.Remove(body);

        // Teleports a body to its transform: its position, its rotation or both.
        internal void Adopt(World world, DolmenActor actor, Edits edits)
        {
            Frame wanted = Frame.Of(actor.transform);
            WorldPose pose = world.GetPose(actor.Handle);
            bool moves = (edits & Edits.Position) != 0, turns = (edits & Edits.Rotation) != 0;
            pose.Position = moves ? Placement.Widen(wanted).Position : pose.Position;
            pose.Rotation = turns ? wanted.Rotation : pose.Rotation;
            world.SetPose(actor.Handle, pose);
            if (tracker.TryGetSlot(actor.Handle, out int slot))
            {
                tracker.Jump(slot, moves ? wanted.Position : null, turns ? wanted.Rotation : null);
                Place(slot);
            }
        }

        // Before a step.
        internal void Read(World world, bool isWatching)
        {
            if (isWatching)
            {
                Synchronize(world, null, true);
            }
            foreach (DolmenBody follower in followers)
            {
                follower.Follow();
            }
        }

        // After a step.
        internal void Record(World world, float? part)
        {
            tracker.Record(world);
            // Nothing has had the chance to edit a transform since `Read`.
            Synchronize(world, part, false);
        }

        internal void Show(World world, float part, bool isWatching) => Synchronize(world, part, isWatching);

        internal void Reread(World world)
        {
            tracker.Reread(world);
            Synchronize(world, 1, false);
        }

        private void Synchronize(World world, float? part, bool isWatching)
        {
            int count = actors.Count;
            fraction = part ?? fraction;
            bool isAnyDue = tracker.Sample(part, shown);
            if (count > 0 && (isAnyDue || isWatching))
            {
                NativeArray<ShownPose>.Copy(shown, job.Shown, count);
                job.IsWatching = isWatching ? 1 : 0;
                job.Schedule(transforms).Complete();
            }
            for (int slot = 0; slot < count && isWatching; slot++)
            {
                Watch watch = job.Watches[slot];
                if (watch.Edits != Edits.None && watch.IsNested == 0)
                {
                    TryAdopt(world, slot, watch.Edits);
                }
            }
            PlaceNested(world, isWatching);
        }

        private void PlaceNested(World world, bool isWatching)
        {
            if (!isSorted)
            {
                nested.Sort(byDepth);
                isSorted = true;
            }
            foreach (DolmenActor actor in nested)
            {
                tracker.TryGetSlot(actor.Handle, out int slot);
                Watch watch = job.Watches[slot];
                Transform transform = actor.transform;
                watch.Edits = !isWatching ? Edits.None
                    : WasEdited(actor.Parent) ? Edits.Both
                    : watch.Compare(transform.localPosition, transform.localRotation);
                job.Watches[slot] = watch;
                if (watch.Edits == Edits.None)
                {
                    Place(slot);
                }
                else
                {
                    TryAdopt(world, slot, watch.Edits);
                }
            }
        }

        private bool WasEdited(DolmenActor actor) => actor.Home?.Transforms == this
            && tracker.TryGetSlot(actor.Handle, out int slot)
            && job.Watches[slot].Edits != Edits.None;

        // A transform that is out of range goes back to its body, and the other bodies carry on.
        private void TryAdopt(World world, int slot, Edits edits)
        {
            try
            {
                Adopt(world, actors[slot], edits);
            }
            catch (DolmenException exception)
            {
                Debug.LogException(exception, actors[slot]);
                Place(slot);
            }
        }

        private void Place(int slot)
        {
            Frame pose = tracker.At(slot, fraction);
            actors[slot].transform.SetPositionAndRotation(pose.Position, pose.Rotation);
            Remember(slot);
        }

        private void Remember(int slot)
        {
            Watch watch = job.Watches[slot];
            Transform transform = actors[slot].transform;
            bool isNested = actors[slot].Depth > 0;
            watch.IsNested = isNested ? 1 : 0;
            watch.Position = isNested ? transform.localPosition : transform.position;
            watch.Rotation = isNested ? transform.localRotation : transform.rotation;
            job.Watches[slot] = watch;
        }

        private void Reserve(int count)
        {
            if (count <= shown.Length)
            {
                return;
            }
            int capacity = 2 * shown.Length;
            NativeArray<Watch> watches = new(capacity, Allocator.Persistent);
            NativeArray<Watch>.Copy(job.Watches, watches, shown.Length);
            job.Watches.Dispose();
            job.Watches = watches;
            job.Shown.Dispose();
            job.Shown = new NativeArray<ShownPose>(capacity, Allocator.Persistent);
            shown = new ShownPose[capacity];
            transforms.capacity = capacity;
        }
    }
}
