using System;
using System.Linq;
using StandIn;
using UnityEditor;
using UnityEngine;
using static Dolmen.Tests.Scene;

namespace Dolmen.Tests
{
    public static class RagdollTests
    {
        public static void AKeyframedRagdollIsHitWhereItIsAnimated()
        {
            DolmenRagdoll ragdoll = Person();
            Transform arm = Find(ragdoll, "RightUpperArm"), forearm = Find(ragdoll, "RightLowerArm");
            Assert.Equal(15, ragdoll.Bones.Count);
            Assert.That(ragdoll.World.Raycast(new Vector3(0.6f, 3, 0), Vector3.down, out DolmenHit hit));
            Assert.That(hit.Target.Ragdoll == ragdoll && hit.Target.Bone == forearm);
            Assert.That(hit.Target.GameObject == forearm.gameObject);
            arm.localRotation = Quaternion.AngleAxis(-90, Vector3.up);
            Play(0.25f);
            Assert.Near(-1, HeightAt(0.6f, 0), 0);
            Assert.Near(1.5, HeightAt(0.2f, 0.4f), 0.05);
            Near(new Vector3(0.2f, 1.45f, 0.28f), forearm.position, 1e-5);
        }

        public static void ARunnerThatGoesLimpKeepsItsSpeedAtAnyFrameRateAndComesToRest()
        {
            foreach (double frame in new[] { 0.004, 0.023 })
            {
                DolmenBoxCollider ground = Ground();
                DolmenRagdoll ragdoll = Person();
                Transform hips = Find(ragdoll, "Hips"), shin = Find(ragdoll, "LeftLowerLeg");
                int landings = 0;
                ragdoll.CollisionEntered += touch => landings += touch.Other.Collider == ground ? 1 : 0;
                for (int count = 0; count < 41; count++)
                {
                    ragdoll.transform.position += Vector3.forward * (float)(4 * frame);
                    Player.Frame(frame);
                }
                ragdoll.Mode = RagdollMode.Limp;
                Near(Vector3.forward * 4, ragdoll.World.Core.GetVelocity(ragdoll.GetBody(hips)).Linear, 0.05);
                Play(8);
                // It may come to rest on its knees, with its hips up to a thigh above them.
                Assert.That(hips.position.y is > 0 and < 0.5f && hips.position.z > 1 && landings >= 3);
                Assert.That(!ragdoll.World.Core.IsAwake(ragdoll.GetBody(hips)));
                Assert.Near(0.42, (shin.position - shin.parent.position).magnitude, 0.005);

                ragdoll.Mode = RagdollMode.Keyframed;
                Play(Step);
                Near(ragdoll.transform.position + Vector3.up, hips.position, 1e-4);
                Player.Unload();
            }
        }

        public static void ALimbHangsOrIsHeldUpAndGivesWayToABlow()
        {
            DolmenRagdoll ragdoll = Person();
            Transform left = Find(ragdoll, "LeftHand"), right = Find(ragdoll, "RightHand");
            ragdoll.SetMode(left.parent.parent, RagdollMode.Limp);
            ragdoll.SetMode(right.parent.parent, RagdollMode.Powered);
            Play(4);
            Assert.That(left.position.y < 1.05);
            Near(new Vector3(0.74f, 1.45f, 0), right.position, 0.02);
            ragdoll.AddImpulse(right, Vector3.forward * 10);
            Play(3 * Step);
            Assert.That(right.position.z > 0.03);
            Play(2);
            Near(new Vector3(0.74f, 1.45f, 0), right.position, 0.02);
        }

        public static void ItsLimitsComeFromTheRestPoseAndItPassesThroughItsOwnCharacter()
        {
            Ground();
            DolmenRagdoll ragdoll = Person();
            DolmenCharacter walker = ragdoll.gameObject.AddComponent<DolmenCharacter>();
            Transform thigh = Find(ragdoll, "LeftUpperLeg"), shin = Find(ragdoll, "LeftLowerLeg");
            // It is built sitting, with its feet off the ground. A knee that took that for straight could not open.
            thigh.parent.position += Vector3.up * 0.25f;
            thigh.localRotation = Quaternion.AngleAxis(-90, Vector3.right);
            shin.localRotation = Quaternion.AngleAxis(90, Vector3.right);
            ragdoll.SetMode(thigh, RagdollMode.Limp);
            Play(5);
            Assert.Near(0.25 + 0.11, Find(ragdoll, "LeftFoot").position.y, 0.03);
            Near(Vector3.zero, walker.Position, 0.02);
        }

        public static void BonesWithNoCommonRootAreReported()
        {
            DolmenRagdoll ragdoll = Person();
            ragdoll.SetBones(ragdoll.Bones.Skip(1));
            Assert.That(ragdoll.World == null && TakeError() is InvalidOperationException);
        }

        // In a T, with bones that are no part of the ragdoll between some that are.
        internal static DolmenRagdoll Person()
        {
            static Transform Bone(string name, Transform parent, float x, float y)
            {
                GameObject bone = At(x, y, 0, parent);
                bone.name = name;
                return bone.transform;
            }
            Transform root = At(0, 0).AddComponent<Animator>().transform;
            Transform hips = Bone("Hips", root, 0, 1), spine = Bone("Spine", hips, 0, 1.2f);
            Bone("Head", Bone("Neck", spine, 0, 1.5f), 0, 1.55f);
            foreach ((string side, float x) in new[] { ("Left", -1f), ("Right", 1f) })
            {
                Transform arm = Bone(side + "UpperArm", Bone("Shoulder", spine, x * 0.05f, 1.45f), x * 0.2f, 1.45f);
                Bone(side + "Hand", Bone(side + "LowerArm", arm, x * 0.48f, 1.45f), x * 0.74f, 1.45f);
                Transform thigh = Bone(side + "UpperLeg", hips, x * 0.1f, 0.95f);
                Bone(side + "Foot", Bone(side + "LowerLeg", thigh, x * 0.1f, 0.53f), x * 0.1f, 0.11f);
            }
            return Undo.AddComponent<DolmenRagdoll>(root.gameObject);
        }

        private static Transform Find(DolmenRagdoll ragdoll, string name) =>
            ragdoll.Bones.Single(bone => bone.Transform.gameObject.name == name).Transform;
    }
}
