using System;
using System.Collections.Generic;
using StandIn;
using UnityEngine;
using static Dolmen.Tests.Scene;

namespace Dolmen.Tests
{
    public static class BodyTests
    {
        public static void ACubeFallsFreelyAndLands()
        {
            Ground();
            DolmenBody cube = Cube(0, 10);
            Play(1);
            Assert.Near(10 - (G / 2), cube.Position.y, G * Step / 2);
            Play(3);
            Assert.Near(0.5, cube.transform.position.y, 0.01);
            Assert.That(!cube.IsAwake);
            Assert.That(cube.transform.position.Equals(cube.Position), "a sleeping body is shown where it is");
        }

        public static void AnInterpolatedTransformMovesEvenlyOneStepBehind()
        {
            DolmenBody smooth = Cube(0, 0), exact = Cube(0, 5);
            exact.Interpolates = false;
            smooth.GravityScale = exact.GravityScale = 0;
            smooth.Velocity = exact.Velocity = new Vector3(2, 0, 0);
            Play(Step);
            for (int frame = 1; frame < 50; frame++)
            {
                Player.Frame(0.007);
                Assert.Near(2 * 0.007 * frame, smooth.transform.position.x, 1e-5);
                Assert.Near(2 * Time.fixedTimeAsDouble, exact.transform.position.x, 1e-5);
            }
        }

        public static void EachOfManyBodiesKeepsItsOwnTransformAsOthersComeAndGo()
        {
            System.Random random = new(1);
            List<DolmenBody> bodies = new();
            for (int index = 0; index < 200; index++)
            {
                bodies.Add(Cube(3 * index, 0));
            }
            for (int round = 0; round < 100; round++)
            {
                GameObject chosen = bodies[random.Next(bodies.Count)].gameObject;
                chosen.SetActive(!chosen.activeSelf);
                Player.Frame(Step);
            }
            for (int index = 0; index < bodies.Count; index++)
            {
                Assert.Near(3 * index, bodies[index].transform.position.x, 1e-4);
                Near(bodies[index].Position, bodies[index].transform.position, 2 * G * Step);
            }
        }

        public static void MovingATransformTeleportsItsBodyAndTurningItDoesNotHoldItBack()
        {
            DolmenBody cube = Cube(0, 0);
            cube.GravityScale = 0;
            cube.Velocity = new Vector3(1, 0, 0);
            for (int frame = 1; frame <= 128; frame++)
            {
                Player.Frame(Step / 2);
                cube.transform.rotation = Quaternion.AngleAxis(frame * 90f / 128, Vector3.up);
            }
            Assert.Near(1, cube.Position.x, 1e-4);
            cube.transform.position = new Vector3(0, 0, 7);
            Play(Step);
            Near(new Vector3(Step, 0, 7), cube.Position, 1e-5);
            Near(Vector3.right, cube.Rotation * Vector3.forward, 1e-5);
        }

        public static void ABodyUnderAnotherStaysWhereItIsUntilTheParentIsTeleported()
        {
            DolmenBody parent = Cube(0, 0), child = Cube(5, 0, 0, parent), grandchild = Cube(9, 0, 0, child);
            child.GravityScale = grandchild.GravityScale = 0;
            parent.AngularVelocity = Vector3.up;
            Play(2);
            Assert.That(parent.transform.position.y < -15 && !child.IsAwake);
            Near(new Vector3(5, 0, 0), child.transform.position, 1e-4);
            Near(new Vector3(9, 0, 0), grandchild.transform.position, 1e-4);
            parent.transform.position += new Vector3(0, 0, 20);
            Play(Step);
            Near(new Vector3(9, 0, 20), grandchild.Position, 1e-3);
        }

        public static void ABodyHasItsOwnMassOrItsCollidersAndTheirCentre()
        {
            DolmenBody body = Cube(0, 0);
            body.GravityScale = 0;
            At(2, 0, 0, body).AddComponent<DolmenBoxCollider>().Density = 3000;
            body.Mass = 8;
            body.AddImpulse(new Vector3(4, 0, 0));
            Assert.Near(0.5, body.Velocity.x, 1e-5);
            MassProperties mass = body.World.Core.GetMass(body.Id);
            Assert.Near(1.5, mass.Center.X, 1e-5);
            Assert.Near(8.0 / 6, Math.Min(mass.Inertia.X, Math.Min(mass.Inertia.Y, mass.Inertia.Z)), 1e-4);
            body.Mass = 0;
            Assert.Near(4000, body.World.Core.GetMass(body.Id).Mass, 0.1);
        }

        public static void EachForceModeMeansWhatItDoesInUnity()
        {
            foreach ((ForceMode mode, float seconds, bool heedsMass) in new[]
            {
                (ForceMode.Force, Step, true),
                (ForceMode.Acceleration, Step, false),
                (ForceMode.Impulse, 1, true),
                (ForceMode.VelocityChange, 1, false),
            })
            {
                DolmenBody body = Cube(0, 0);
                body.GetComponent<DolmenBoxCollider>().Size = new Vector3(1, 2, 3);
                (body.Mass, body.GravityScale, body.Rotation) = (12, 0, Quaternion.AngleAxis(90, Vector3.up));
                // Its own z lies along the world's x, and its inertia about that is 12 (1 + 4) / 12.
                body.AddRelativeForce(Vector3.forward * 6, mode);
                body.AddTorque(Vector3.right * 2, mode);
                Play(Step);
                Near(Vector3.right * (6 * seconds / (heedsMass ? 12 : 1)), body.Velocity, 1e-4);
                Near(Vector3.right * (2 * seconds / (heedsMass ? 5 : 1)), body.AngularVelocity, 1e-4);
                UnityEngine.Object.Destroy(body.gameObject);
            }
        }

        public static void ABodyTurnsAboutTheCentreOfMassThatItIsGiven()
        {
            DolmenBody body = Cube(0, 0);
            (body.GravityScale, body.CenterOfMass) = (0, Vector3.right * 2);
            body.AddForceAtPosition(Vector3.up, Vector3.right * 2, ForceMode.Impulse);
            Near(Vector3.zero, body.AngularVelocity, 1e-5);
            (body.Velocity, body.AngularVelocity) = (Vector3.zero, Vector3.up * MathF.PI);
            Play(1);
            Near(Vector3.right * 2, body.WorldCenterOfMass, 1e-3);
            Near(Vector3.right * 4, body.Position, 0.01);
            body.AutomaticCenterOfMass = true;
            Near(Vector3.zero, body.CenterOfMass, 1e-5);
        }

        public static void AKinematicBodyCarriesALoadByItsTransformOrByMoveTo()
        {
            foreach (bool follows in new[] { true, false })
            {
                DolmenBody lift = Cube(follows ? 0 : 9, 0), load = Cube(follows ? 0 : 9, 1);
                lift.Kind = BodyKind.Kinematic;
                lift.FollowsTransform = follows;
                lift.MoveTo(lift.Position, Quaternion.identity);
                for (int step = 1; step <= 64; step++)
                {
                    lift.MoveTo(new Vector3(follows ? 0 : 9, step * Step / 2, 0), Quaternion.identity);
                    Play(Step);
                }
                Play(1);
                Assert.Near(0.5, lift.transform.position.y, 1e-4);
                Assert.Near(1.5, load.Position.y, 0.01);
            }
        }

        public static void CollidersPassToAndFromABodyAsItIsEnabled()
        {
            DolmenBody body = Cube(0, 5);
            DolmenSphereCollider ball = At(3, 5, 0, body).AddComponent<DolmenSphereCollider>();
            Assert.That(ball.Actor == body);
            body.enabled = false;
            Play(1);
            Assert.That(ball.Actor == null);
            Assert.Near(5.5, HeightAt(3, 0), 1e-4);
            body.enabled = true;
            Play(1);
            Assert.That(HeightAt(3, 0) < 1);
            ball.transform.SetParent(null);
            Assert.That(ball.Actor == null);
        }

        public static void ACharacterWalksJumpsAndCarriesATrigger()
        {
            DolmenBoxCollider ground = Ground();
            DolmenCharacter walker = At(0, 0).AddComponent<DolmenCharacter>();
            DolmenSphereCollider aura = At(0, 3, 0, walker).AddComponent<DolmenSphereCollider>();
            aura.IsTrigger = true;
            walker.WalkVelocity = new Vector3(2, 0, 0);
            Play(1);
            Assert.Near(2, walker.Position.x, 0.07);
            Assert.That(walker.IsGrounded && walker.Ground.Collider == ground && aura.Actor == walker);
            walker.Jump(G / 2);
            walker.WalkVelocity = Vector3.zero;
            Play(0.5f);
            Assert.Near(G / 8, walker.Position.y, 0.05);
            Assert.That(DolmenWorld.Main.Raycast(walker.Position + (Vector3.up * 9), Vector3.down, out DolmenHit hit));
            Assert.That(hit.Target.GameObject == walker.gameObject && hit.Target.Collider == null);
            Assert.Near(9 - 1.8, hit.Distance, 0.01);
        }
    }
}
