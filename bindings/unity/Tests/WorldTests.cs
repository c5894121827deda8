using System;
using System.Linq;
using StandIn;
using UnityEngine;
using static Dolmen.Tests.Scene;

namespace Dolmen.Tests
{
    public static class WorldTests
    {
        public static void AWorldKeepsWhatIsUnderItApart()
        {
            Ground();
            DolmenWorld moon = At(0, 0).AddComponent<DolmenWorld>();
            (moon.IsMain, moon.AutoStep, moon.Gravity) = (false, false, new Vector3(0, -2, 0));
            DolmenBody there = Cube(0, 0.5f, 0, moon), here = Cube(0, 0.5f);
            Play(1);
            Assert.That(there.World == moon && here.World == DolmenWorld.Main && there.Position.y == 0.5f);
            for (int step = 0; step < 64; step++)
            {
                moon.Step(Step);
            }
            Assert.Near(-0.5, there.transform.position.y, Step);
            Assert.Near(0.5, here.Position.y, 0.01);
        }

        public static void SolverSettingsReachTheLibrary()
        {
            DolmenWorld world = DolmenWorld.Main;
            world.Solver = Solver.Pgs;
            double usual = world.GetParam(Param.Iterations);
            world.SetParam(Param.Iterations, usual + 6.8);
            Assert.Equal(Solver.Pgs, world.Core.GetSolver());
            Assert.Equal(usual + 7, world.Core.GetParam(Param.Iterations));
            world.SolverSettings.Overrides.Clear();
            world.MarkChanged();
            Assert.Equal(usual, world.Core.GetParam(Param.Iterations));
        }

        public static void ARestoredSnapshotShowsInTheTransforms()
        {
            DolmenBody cube = Cube(0, 10);
            using Snapshot start = cube.World.Core.Save();
            Play(1);
            cube.World.Core.Restore(start);
            cube.World.ReadPoses();
            Assert.Equal(10, cube.transform.position.y);
        }

        public static void AReloadLeavesNothingInTheLibraryAndTheBodiesCarryOn()
        {
            DolmenBody cube = Cube(0, 10);
            DolmenWorld world = cube.World;
            (world.ThreadCount, world.ProfileStages) = (2, true);
            Play(0.5f);
            Assert.That(Player.Messages.Count(message => message == "end") * 2 == Player.Messages.Count
                && Player.Messages.Count > 0);
            world.Core.Save();
            World.Create(WorldDef.Default);
            Geometry.CreateSphere(1);

            Lifetime.End();
            Harness.ExpectNoHandles();
            Assert.That(cube.World == null && DolmenWorld.Main == null);
            world.enabled = cube.enabled = false;
            Lifetime.Begin();
            world.enabled = cube.enabled = true;
            Play(0.5f);
            Assert.Near(-G, cube.Velocity.y, 1e-3);
        }

        public static void AFrameMakesNoGarbage()
        {
            DolmenBoxCollider ground = Ground();
            DolmenCharacter walker = At(0, 0, 9).AddComponent<DolmenCharacter>();
            DolmenBody ball = Cube(0, 1), child = Cube(5, 1, 0, ball), lift = Cube(-5, 3);
            lift.Kind = BodyKind.Kinematic;
            DolmenJoint hinge = child.gameObject.AddComponent<DolmenJoint>();
            DolmenHit[] hits = new DolmenHit[4];
            int landings = 0, frame = 0;
            ball.CollisionEntered += _ => landings++;
            ball.CollisionStayed += _ => { };
            ball.TriggerStayed += _ => { };
            ground.Material = ScriptableObject.CreateInstance<DolmenMaterial>();
            Transform drifter = At(30, 9).AddComponent<DolmenSphereCollider>().transform;
            DolmenVehicle car = VehicleTests.Car(-20);
            DolmenRagdoll ragdoll = RagdollTests.Person();
            (ragdoll.Mode, ragdoll.transform.position) = (RagdollMode.Powered, Vector3.forward * -9);
            DolmenBuoyancy boat = Cube(20, 5).gameObject.AddComponent<DolmenBuoyancy>();
            boat.GetComponent<DolmenBody>().Mass = 500;
            ball.Struck += _ => ball.Velocity = Vector3.up * 2;
            Assert.NoGarbage(() =>
            {
                frame++;
                walker.WalkVelocity = Vector3.right * MathF.Sin(frame);
                walker.transform.rotation = Quaternion.AngleAxis(frame, Vector3.up);
                lift.transform.position += Vector3.up * 0.01f;
                ground.Friction = 0.5f + (frame % 2 * 0.1f);
                drifter.position += Vector3.up * 0.01f;
                boat.WaterLevel = 5 + (0.1f * MathF.Sin(frame));
                ragdoll.Strength = 10 + (frame % 2);
                car.Steering = MathF.Sin(frame);
                child.AddForce(Vector3.up, ForceMode.Acceleration);
                child.LinearDamping = frame % 2;
                child.AddForce(Vector3.up, child.Position);
                hinge.SetAxis(new AxisSettings { Axis = JointAxis.AngularX, Drive = Drive.Speed, TargetSpeed = frame });
                DolmenWorld.Main.Gravity = Vector3.down * (9 + (frame % 2));
                DolmenWorld.Main.Raycast(Vector3.up * 9, Vector3.down, out hits[0]);
                DolmenWorld.Main.Overlap(DolmenShape.Sphere(Vector3.zero, 3), hits);
                Player.Frame(0.011);
            });
            Assert.That(landings >= 4);
        }

        public static void TheSampleDoesWhatItSays()
        {
            At(0, 0).AddComponent<Samples.Playground>();
            Play(Step);
            DolmenCharacter walker =
                Player.Objects.Single(made => made.name == "Walker").GetComponent<DolmenCharacter>();
            float highest = 0;
            for (int step = 0; step < 640; step++)
            {
                Play(Step);
                highest = Math.Max(highest, walker.Position.y);
                Assert.That(walker.Position.y > -0.01f);
            }
            Assert.Near(6 * 6 / (2 * G), highest, 0.25);
            Assert.That(
                Player.Messages.Any(message => message.StartsWith("The ball struck Cube", StringComparison.Ordinal)));
        }
    }
}
