using System;

namespace UnityEngine
{
    public enum HumanBodyBones
    {
        Hips, LeftUpperLeg, RightUpperLeg, LeftLowerLeg, RightLowerLeg, LeftFoot, RightFoot, Spine, Chest, Head = 10,
        LeftUpperArm = 13, RightUpperArm, LeftLowerArm, RightLowerArm, LeftHand, RightHand,
    }

    // It animates nothing, and its avatar goes by the names of the objects.
    public class Animator : Behaviour
    {
        public bool isHuman => GetBoneTransform(HumanBodyBones.Hips) != null;

        public Transform GetBoneTransform(HumanBodyBones humanBoneId) => Array.Find(
            gameObject.GetComponentsInChildren<Transform>(true),
            bone => bone.gameObject.name == humanBoneId.ToString());
    }
}
