using System;
using UnityEngine;
using static Dolmen.Tests.Scene;

namespace Dolmen.Tests
{
    public static class FluidTests
    {
        public static void APoolFloatsWhatIsInItAsDeepAsArchimedesSays()
        {
            DolmenFluid water = At(0, -5).AddComponent<DolmenFluid>();
            DolmenBoxCollider pool = water.gameObject.AddComponent<DolmenBoxCollider>();
            (pool.IsTrigger, pool.Size) = (true, Vector3.one * 10);
            DolmenBody raft = Raft(0), outside = Raft(20);
            Play(10);
            Assert.Near(0.25 - (0.5 * 0.3), raft.Position.y, 0.01);
            Assert.That(outside.Position.y < -100);

            pool.enabled = false;
            Play(0.25f);
            Assert.Near(-G / 4, raft.Velocity.y, 0.2);
            pool.enabled = true;
            pool.transform.position += Vector3.up;
            Play(10);
            Assert.Near(1.1, raft.Position.y, 0.01);
        }

        public static void OneFluidWithNoColliderFillsTheWorldAndItsCurrentCarriesBodies()
        {
            DolmenFluid sea = At(0, 2).AddComponent<DolmenFluid>();
            sea.Flow = Vector3.right;
            DolmenBody raft = Raft(500);
            Play(60);
            Assert.Near(2.1, raft.Position.y, 0.01);
            Assert.Near(1, raft.Velocity.x, 0.1);
            At(0, 9).AddComponent<DolmenFluid>();
            Play(Step);
            Assert.That(TakeError() is InvalidOperationException);
            sea.enabled = false;
            Play(1);
            Assert.That(raft.Position.y < -2);
        }

        public static void ABodyRidesAWaveOfItsOwn()
        {
            DolmenBody raft = Raft(100);
            DolmenBuoyancy buoyancy = raft.gameObject.AddComponent<DolmenBuoyancy>();
            buoyancy.WaterLevel = 3;
            Play(12);
            Assert.Near(3.1, raft.Position.y, 0.01);
            raft.LockedAxes = Locks.X | Locks.Z;
            buoyancy.WaterNormal = new Vector3(0.1f, 1, 0);
            Play(12);
            Near(buoyancy.WaterNormal.normalized, raft.Rotation * Vector3.up, 0.02);
            buoyancy.enabled = false;
            Play(1);
            Assert.That(raft.Position.y < -1);
        }

        public static void ABlastStrikesTheAreaThatItSeesOnTheLayersThatItIsGiven()
        {
            DolmenBody struck = Cube(10, 0), spared = Cube(-10, 0);
            (struck.Mass, spared.gameObject.layer) = (100, 3);
            struck.World.Explode(Vector3.zero, 19, 1000, ~(1 << 3));
            // Its face of 1 m² is half way to the radius.
            Near(Vector3.right * 5, struck.Velocity, 0.25);
            Near(Vector3.zero, spared.Velocity, 0);
        }

        // It is 0.5 m thick, and has 0.3 of the density of water.
        private static DolmenBody Raft(float x)
        {
            DolmenBody raft = Cube(x, 1);
            raft.GetComponent<DolmenBoxCollider>().Size = new Vector3(2, 0.5f, 2);
            raft.Mass = 600;
            return raft;
        }
    }
}
