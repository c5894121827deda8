using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine;

namespace Dolmen
{
    // The transforms of a ragdoll's bones, which an animation and the simulation both write. Parents come first.
    internal sealed class Skeleton
    {
        private readonly Link[] links;
        private double animatedAt;
        private double lastAnimatedAt;

        internal Skeleton(IEnumerable<RagdollBone> given)
        {
            Bones = given.Where(bone => bone.Transform != null).OrderBy(bone => DepthOf(bone.Transform)).ToArray();
            links = new Link[Bones.Length];
            for (int index = 0; index < Bones.Length; index++)
            {
                Transform bone = Bones[index].Transform;
                links[index].Parent = Carrier(bone.parent);
                links[index].Local = links[index].Written = (bone.localPosition, bone.localRotation);
                links[index].Target = links[index].LastTarget = Frame.Of(bone);
                if ((links[index].Parent < 0) != (index == 0) || Carrier(bone) != index)
                {
                    throw new InvalidOperationException("A ragdoll's bones must differ, and all be under one of them.");
                }
            }
        }

        internal RagdollBone[] Bones { get; }

        internal int ParentOf(int bone) => links[bone].Parent;

        // The bone at or nearest above a transform, or -1.
        internal int Carrier(Transform transform)
        {
            for (; transform != null; transform = transform.parent)
            {
                for (int index = 0; index < Bones.Length; index++)
                {
                    if (Bones[index].Transform == transform)
                    {
                        return index;
                    }
                }
            }
            return -1;
        }

        // Takes the animation's pose, and leaves the transforms in it. A value that is still the one that `Show` wrote
        // was not animated in this frame, and gets its last animated value back.
        internal void ReadAnimation(double time)
        {
            (lastAnimatedAt, animatedAt) = (animatedAt, time);
            for (int index = 0; index < links.Length; index++)
            {
                ref Link link = ref links[index];
                Transform bone = Bones[index].Transform;
                if (bone == null)
                {
                    continue;
                }
                if (bone.localPosition.Equals(link.Written.Position))
                {
                    bone.localPosition = link.Local.Position;
                }
                if (bone.localRotation.Equals(link.Written.Rotation))
                {
                    bone.localRotation = link.Local.Rotation;
                }
                link.Local = link.Written = (bone.localPosition, bone.localRotation);
                (link.LastTarget, link.Target) = (link.Target, Frame.Of(bone));
            }
        }

        // Steps come before a frame's animation, so they carry on from the last two frames', by one frame at most.
        internal Frame TargetOf(int bone, double? time)
        {
            double ahead = time.HasValue && animatedAt > lastAnimatedAt
                ? Math.Clamp((time.Value - animatedAt) / (animatedAt - lastAnimatedAt), 0, 1)
                : 0;
            return Placement.Blend(links[bone].LastTarget, links[bone].Target, 1 + (float)ahead);
        }

        internal void Show(int index, in Frame pose)
        {
            Transform bone = Bones[index].Transform;
            if (bone != null)
            {
                bone.SetPositionAndRotation(pose.Position, pose.Rotation);
                links[index].Written = (bone.localPosition, bone.localRotation);
            }
        }

        private static int DepthOf(Transform transform) => transform == null ? 0 : 1 + DepthOf(transform.parent);

        private struct Link
        {
            internal int Parent;
            internal (Vector3 Position, Quaternion Rotation) Local;
            internal (Vector3 Position, Quaternion Rotation) Written;
            internal Frame Target;
            internal Frame LastTarget;
        }
    }
}
