using System;
using System.Collections.Generic;

namespace Dolmen
{
    internal struct ShownPose
    {
        internal Frame Pose;

        // 1 if the pose differs from the one last shown. It is a number because jobs take only blittable data.
        internal int IsDue;
    }

    // The last two poses of each body, in dense slots. A removal moves the last slot into the gap.
    internal sealed class PoseTracker
    {
        private readonly Dictionary<BodyId, int> slots = new();
        private Track[] tracks = new Track[16];
        private MovedBody[] moved;

        internal int Count => slots.Count;

        internal bool TryGetSlot(BodyId body, out int slot) => slots.TryGetValue(body, out slot);

        internal int Add(BodyId body, in Frame pose, bool interpolates)
        {
            int slot = Count;
            if (slot == tracks.Length)
            {
                Array.Resize(ref tracks, 2 * slot);
            }
            slots.Add(body, slot);
            tracks[slot] = new Track { Body = body, Previous = pose, Current = pose, Interpolates = interpolates };
            return slot;
        }

        internal void Remove(int slot)
        {
            int last = Count - 1;
            slots[tracks[last].Body] = slot;
            slots.Remove(tracks[slot].Body);
            tracks[slot] = tracks[last];
        }

        internal void SetInterpolates(int slot, bool interpolates) => tracks[slot].Interpolates = interpolates;

        // A jump is not interpolated. The position and the rotation jump apart, so that turning a body on every frame
        // leaves its walk smooth.
        internal void Jump(int slot, Vec3? position, Quat? rotation)
        {
            ref Track track = ref tracks[slot];
            track.Previous = new Frame(position ?? track.Previous.Position, rotation ?? track.Previous.Rotation);
            track.Current = new Frame(position ?? track.Current.Position, rotation ?? track.Current.Rotation);
        }

        // After each step.
        internal void Record(World world)
        {
            foreach (ref Track track in tracks.AsSpan(0, Count))
            {
                track.Previous = track.Current;
                track.IsDue |= track.IsMoving;
                track.IsMoving = false;
            }
            foreach (ref MovedBody body in world.GetMovedBodies(ref moved))
            {
                if (!body.HasFailed && slots.TryGetValue(body.Body, out int slot))
                {
                    ref Track track = ref tracks[slot];
                    track.Current = Placement.Round(body.Pose);
                    track.IsMoving = track.Interpolates;
                    track.IsDue = true;
                }
            }
        }

        // After the world was changed behind the tracker's back, as by restoring a snapshot.
        internal void Reread(World world)
        {
            foreach (ref Track track in tracks.AsSpan(0, Count))
            {
                track.Previous = track.Current = Placement.Round(world.GetPose(track.Body));
                track.IsDue = true;
            }
        }

        // `fraction` is 0 at the start of the last step and 1 at its end.
        internal Frame At(int slot, float fraction)
        {
            ref Track track = ref tracks[slot];
            if (!track.IsMoving || fraction >= 1)
            {
                return track.Current;
            }
            return Placement.Blend(track.Previous, track.Current, fraction);
        }

        // Fills a pose for each slot, and says whether any is due. With no fraction, the bodies that interpolate wait.
        internal bool Sample(float? fraction, Span<ShownPose> shown)
        {
            bool isAnyDue = false;
            for (int slot = 0; slot < Count; slot++)
            {
                ref Track track = ref tracks[slot];
                bool isDue = (track.IsDue || track.IsMoving) && (fraction.HasValue || !track.Interpolates);
                shown[slot].IsDue = isDue ? 1 : 0;
                if (isDue)
                {
                    shown[slot].Pose = At(slot, fraction ?? 1);
                    track.IsDue = false;
                    isAnyDue = true;
                }
            }
            return isAnyDue;
        }

        private struct Track
        {
            internal BodyId Body;
            internal Frame Previous;
            internal Frame Current;
            internal bool Interpolates;
            internal bool IsMoving;
            internal bool IsDue;
        }
    }
}
