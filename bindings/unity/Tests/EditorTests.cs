using System.Linq;
using StandIn;
using UnityEditor;
using UnityEditor.EditorTools;
using UnityEngine;
using static Dolmen.Tests.Scene;

namespace Dolmen.Tests
{
    public static class EditorTests
    {
        public static void AColliderThatIsAddedInTheEditorFitsItsMesh()
        {
            GameObject wheel = At(0, 0);
            Mesh mesh = new() { vertices = new Vector3[] { new(1, 0, -2), new(2, 4, 2.5f), new(1, 4, 0) } };
            mesh.triangles = new[] { 0, 1, 2 };
            wheel.AddComponent<MeshFilter>().sharedMesh = mesh;
            DolmenBoxCollider box = Undo.AddComponent<DolmenBoxCollider>(wheel);
            Near(new Vector3(1.5f, 2, 0.25f), box.Center, 0);
            Near(new Vector3(1, 4, 4.5f), box.Size, 0);
            Assert.Equal(2.25f, Undo.AddComponent<DolmenSphereCollider>(wheel).Radius);
            DolmenCapsuleCollider capsule = Undo.AddComponent<DolmenCapsuleCollider>(wheel);
            Assert.Equal((LocalAxis.Z, 2f, 4.5f), (capsule.Direction, capsule.Radius, capsule.Height));
            DolmenCylinderCollider cylinder = Undo.AddComponent<DolmenCylinderCollider>(wheel);
            Assert.Equal((LocalAxis.X, 2.25f, 1f), (cylinder.Direction, cylinder.Radius, cylinder.Height));
            Assert.That(Undo.AddComponent<DolmenMeshCollider>(wheel).Mesh == mesh);
            Near(Vector3.one, Undo.AddComponent<DolmenBoxCollider>(At(0, 0)).Size, 0);
        }

        public static void DraggingAHandleMovesOneFaceAndCanBeUndone()
        {
            static void Drag(EditorTool tool, Object target, Vector3 by)
            {
                (tool.targets, Handles.Drag) = (new[] { target }, by);
                tool.OnToolGUI(null);
            }
            DolmenBoxCollider box = At(0, 0).AddComponent<DolmenBoxCollider>();
            Drag(new BoxTool(), box, Vector3.zero);
            Assert.Equal(0, Player.Messages.Count);
            Drag(new BoxTool(), box, Vector3.up);
            Assert.Near(1.5, HeightAt(0, 0), 1e-5);
            Assert.Equal("undo Edit DolmenBoxCollider", Player.Messages.Single());

            Drag(new CapsuleTool(), At(5, 0).AddComponent<DolmenCapsuleCollider>(), Vector3.up);
            Assert.Near(2, HeightAt(5, 0), 1e-4);
            Drag(new SphereTool(), At(10, 0).AddComponent<DolmenSphereCollider>(), Vector3.right);
            Assert.Near(1, HeightAt(10.5f, 0), 1e-4);
            DolmenCylinderCollider cylinder = At(15, 0).AddComponent<DolmenCylinderCollider>();
            Drag(new CylinderTool(), cylinder, Vector3.right * -0.5f);
            Assert.Equal((0.25f, 2f), (cylinder.Radius, cylinder.Height));
            DolmenJoint joint = Cube(20, 0).gameObject.AddComponent<DolmenJoint>();
            Drag(new AnchorTool(), joint, Vector3.up);
            Near(Vector3.up, joint.Anchor, 0);
        }

        public static void AConvertedBodyKeepsItsSettingsShapesAndMaterial()
        {
            PhysicMaterial rubber = new() { bounciness = 0.5f, bounceCombine = PhysicMaterialCombine.Multiply };
            AssetDatabase.CreateAsset(rubber, "Assets/Rubber.physicMaterial");
            Rigidbody old = Old(0, 5);
            (old.mass, old.drag, old.useGravity) = (4, 0.5f, false);
            old.constraints = RigidbodyConstraints.FreezePositionY | RigidbodyConstraints.FreezeRotationZ;
            GameObject holder = old.gameObject, other = At(9, 0);
            CapsuleCollider capsule = At(3, 5, 0, old).AddComponent<CapsuleCollider>();
            (capsule.radius, capsule.height, capsule.direction) = (0.25f, 4, 2);
            capsule.sharedMaterial = other.AddComponent<SphereCollider>().sharedMaterial = rubber;
            Assert.Equal(0, Converter.Convert(new[] { holder }).Count + Converter.Convert(new[] { other }).Count);

            DolmenBody body = holder.GetComponent<DolmenBody>();
            Assert.That(old == null && capsule == null);
            Assert.Equal((4f, 0.5f, 0f), (body.Mass, body.LinearDamping, body.GravityScale));
            Assert.Equal(Locks.Y | Locks.AngularZ, body.LockedAxes);
            Assert.That(body.World.Raycast(new Vector3(3, 9, 1.5f), Vector3.down, out DolmenHit hit));
            Assert.Near(5.25, hit.Point.y, 1e-4);
            DolmenMaterial material = AssetDatabase.LoadAssetAtPath<DolmenMaterial>("Assets/Rubber (Dolmen).asset");
            Assert.That(hit.Target.Collider.Material == material
                && other.GetComponent<DolmenCollider>().Material == material);
            Assert.Equal((0.5f, Combine.Multiply), (material.Restitution, material.RestitutionCombine));
        }

        public static void ConvertedJointsHoldWhatUnitysDo()
        {
            HingeJoint hinge = Old(0, 0).gameObject.AddComponent<HingeJoint>();
            (hinge.useLimits, hinge.limits) = (true, new JointLimits { min = -10, max = 40 });
            (hinge.useMotor, hinge.motor) = (true, new JointMotor { targetVelocity = 90, force = 100 });
            SpringJoint spring = Old(5, 0).gameObject.AddComponent<SpringJoint>();
            (spring.spring, spring.damper, spring.maxDistance) = (50, 10, 1);
            // As Unity's ragdoll wizard makes a knee, which bends backward.
            CharacterJoint knee = Old(10, 0).gameObject.AddComponent<CharacterJoint>();
            knee.lowTwistLimit = new SoftJointLimit { limit = -80 };
            ConfigurableJoint rail = Old(15, 0).gameObject.AddComponent<ConfigurableJoint>();
            (rail.yMotion, rail.linearLimit) = (ConfigurableJointMotion.Limited, new SoftJointLimit { limit = 2 });
            FixedJoint weld = Old(17, 0).gameObject.AddComponent<FixedJoint>();
            weld.connectedBody = rail.GetComponent<Rigidbody>();
            GameObject[] all =
                new Joint[] { hinge, spring, knee, rail, weld }.Select(joint => joint.gameObject).ToArray();
            Assert.Equal(0, Converter.Convert(all).Count);

            DolmenBody[] bodies = all.Select(made => made.GetComponent<DolmenBody>()).ToArray();
            bodies[2].AngularVelocity = Vector3.right * 3;
            Play(4);
            Near(Quaternion.AngleAxis(40, Vector3.right) * Vector3.up, bodies[0].Rotation * Vector3.up, 0.01);
            Assert.Near(-1 - (G / 50), bodies[1].Position.y, 0.01);
            Near(Quaternion.AngleAxis(80, Vector3.right) * Vector3.up, bodies[2].Rotation * Vector3.up, 0.1);
            Near(new Vector3(17, -2, 0), bodies[4].Position, 0.02);
        }

        public static void NothingIsConvertedIfSomethingCannotBe()
        {
            Rigidbody car = Old(0, 0), trailer = Old(5, 0);
            At(0, 0, 0, car).AddComponent<WheelCollider>();
            car.gameObject.AddComponent<ConstantForce>();
            trailer.gameObject.AddComponent<HingeJoint>().connectedBody = car;
            Selection.gameObjects = new[] { car.gameObject };
            Converter.ConvertSelection();
            string said = Player.Messages.Single();
            Assert.That(said.Contains("WheelCollider") && said.Contains("ConstantForce")
                && said.Contains("HingeJoint"));
            Assert.That(car != null && !car.TryGetComponent(out DolmenPart _));
        }

        private static Rigidbody Old(float x, float y) =>
            At(x, y).AddComponent<BoxCollider>().gameObject.AddComponent<Rigidbody>();
    }
}
