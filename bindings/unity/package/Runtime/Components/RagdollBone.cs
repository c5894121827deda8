using System;
using System.Collections.Generic;
using UnityEngine;

namespace Dolmen
{
    /// <summary>A bone of a ragdoll. It hangs from the nearest other bone above its transform.</summary>
    [Serializable]
    public struct RagdollBone
    {
        /// <summary>With its origin at the joint. Its axes may point any way.</summary>
        public Transform Transform;

        /// <summary>It picks the joint and the limits.</summary>
        public BoneKind Kind;

        /// <summary>Of its capsule, in metres, or 0 for what suits its kind.</summary>
        public float Radius;

        private static readonly (HumanBodyBones, BoneKind)[] humanoid =
        {
            (HumanBodyBones.Hips, BoneKind.Spine),
            (HumanBodyBones.Spine, BoneKind.Spine),
            (HumanBodyBones.Chest, BoneKind.Spine),
            (HumanBodyBones.Head, BoneKind.Head),
            (HumanBodyBones.LeftUpperArm, BoneKind.UpperArm),
            (HumanBodyBones.LeftLowerArm, BoneKind.Forearm),
            (HumanBodyBones.LeftHand, BoneKind.Hand),
            (HumanBodyBones.RightUpperArm, BoneKind.UpperArm),
            (HumanBodyBones.RightLowerArm, BoneKind.Forearm),
            (HumanBodyBones.RightHand, BoneKind.Hand),
            (HumanBodyBones.LeftUpperLeg, BoneKind.Thigh),
            (HumanBodyBones.LeftLowerLeg, BoneKind.Shin),
            (HumanBodyBones.LeftFoot, BoneKind.Foot),
            (HumanBodyBones.RightUpperLeg, BoneKind.Thigh),
            (HumanBodyBones.RightLowerLeg, BoneKind.Shin),
            (HumanBodyBones.RightFoot, BoneKind.Foot),
        };

        // The transform that the rest pose was taken from, and that pose in the ragdoll's space.
        [SerializeField, HideInInspector]
        private Transform rested;

        [SerializeField, HideInInspector]
        private Vector3 restPosition;

        [SerializeField, HideInInspector]
        private Quaternion restRotation;

        /// <summary>A bone of a kind.</summary>
        public RagdollBone(Transform transform, BoneKind kind, float radius = 0)
            : this() => (Transform, Kind, Radius) = (transform, kind, radius);

        internal static List<RagdollBone> OfHumanoid(Animator animator)
        {
            List<RagdollBone> bones = new();
            foreach ((HumanBodyBones name, BoneKind kind) in humanoid)
            {
                bones.Add(new RagdollBone(animator.GetBoneTransform(name), kind));
            }
            // An avatar need not have a chest.
            bones.RemoveAll(bone => bone.Transform == null);
            return bones;
        }

        // With the rest pose that it has now, unless it has one and may keep it.
        internal readonly RagdollBone Rested(Transform space, bool mayKeep)
        {
            RagdollBone bone = this;
            if (Transform != null && !(mayKeep && rested == Transform))
            {
                bone.rested = Transform;
                bone.restPosition = space.InverseTransformPoint(Transform.position);
                bone.restRotation = Quaternion.Inverse(space.rotation) * Transform.rotation;
            }
            return bone;
        }

        internal readonly WorldPose RestPose(Transform space) =>
            new(space.TransformPoint(restPosition), space.rotation * restRotation);
    }
}
