using System;
using System.Collections.Generic;
using UnityEngine;
using static Dolmen.Tests.Scene;

namespace Dolmen.Tests
{
    public static class EventTests
    {
        public static void BothSidesHearOfALandingEachWithItsOwnNormal()
        {
            DolmenBoxCollider ground = Ground();
            DolmenBody cube = Cube(2, 2.5f);
            List<DolmenCollision> landed = new(), struck = new(), felt = new();
            cube.CollisionEntered += landed.Add;
            cube.Struck += struck.Add;
            ground.CollisionEntered += felt.Add;
            Play(2);
            Assert.That(landed.Count == 1 && struck.Count == 1 && felt.Count == 1);
            Assert.That(landed[0].Other.Collider == ground && felt[0].Other.Actor == cube);
            Near(Vector3.up, landed[0].Normal, 1e-3);
            Near(Vector3.up, struck[0].Normal, 1e-3);
            Near(Vector3.down, felt[0].Normal, 1e-3);
            Near(new Vector3(2, 0, 0), landed[0].Point, 0.72);
            Assert.Near(Math.Sqrt(2 * G * 2), struck[0].Speed, 2 * G * Step);
        }

        public static void WhatAHandlerDestroysStillLeavesItsTrigger()
        {
            DolmenBoxCollider zone = At(0, 0).AddComponent<DolmenBoxCollider>();
            zone.IsTrigger = true;
            DolmenBody cube = Cube(0, 2);
            List<DolmenCollision> left = new();
            zone.TriggerEntered += overlap => UnityEngine.Object.Destroy(overlap.Other.GameObject);
            zone.TriggerExited += left.Add;
            Play(2);
            Assert.That(cube == null && left.Count == 1);
            Assert.That(ReferenceEquals(left[0].Other.Actor, cube) && left[0].Other.GameObject is null);
        }

        public static void AHandlerMayThrowOrCloseTheWorldButNotStepIt()
        {
            Ground();
            DolmenBody cube = Cube(0, 1);
            DolmenWorld world = cube.World;
            cube.GetComponent<DolmenCollider>().CollisionEntered += _ => world.Step(Step);
            cube.CollisionEntered += _ => world.enabled = false;
            Play(1);
            Assert.That(TakeError() is InvalidOperationException && cube.World == null);
        }

        public static void AContactStaysOnceAStepWithItsWeightUntilItSleeps()
        {
            DolmenBoxCollider ground = Ground();
            DolmenBody cube = Cube(0, 1);
            (cube.Mass, cube.AllowSleep) = (3, false);
            List<DolmenCollision> stays = new(), felt = new();
            cube.CollisionStayed += stays.Add;
            cube.CollisionEntered += _ => Assert.Equal(0, stays.Count);
            Play(2);
            ground.CollisionStayed += felt.Add;
            stays.Clear();
            Play(1);
            Assert.That(stays.Count == 64 && felt.Count == 64 && stays[63].Other.Collider == ground);
            Assert.Near(3 * G * Step, stays[63].Impulse, 0.01);
            Near(Vector3.up, stays[63].Normal, 1e-3);
            Near(Vector3.down, felt[63].Normal, 1e-3);
            cube.AllowSleep = true;
            Play(2);
            stays.Clear();
            felt.Clear();
            Play(1);
            Assert.Equal(0, stays.Count + felt.Count);
        }

        public static void BothSidesStayInATriggerFromItsEnterToItsExit()
        {
            DolmenBoxCollider zone = At(0, 0).AddComponent<DolmenBoxCollider>();
            zone.IsTrigger = true;
            DolmenBody cube = Cube(-3, 0);
            (cube.GravityScale, cube.Velocity) = (0, Vector3.right * 4);
            int inZone = 0, ofCube = 0;
            zone.TriggerStayed += stay => inZone += stay.Other.Actor == cube ? 1 : 0;
            cube.TriggerStayed += stay => ofCube += stay.Other.Collider == zone ? 1 : 0;
            Play(2);
            // They overlap for 2 m, which is 32 steps.
            Assert.Near(32, inZone, 1);
            Assert.Equal(inZone, ofCube);

            cube.Position = Vector3.zero;
            zone.TriggerEntered += enter => UnityEngine.Object.Destroy(enter.Other.GameObject);
            Play(1);
            Assert.That(ofCube < inZone, "what was destroyed hears no more");
        }

        public static void ListeningLateStillGivesAnExit()
        {
            Ground();
            DolmenBody cube = Cube(0, 0.5f);
            Play(2);
            int exits = 0;
            cube.CollisionExited += _ => exits++;
            Play(Step);
            cube.Velocity = Vector3.up * 9;
            Play(0.5f);
            Assert.Equal(1, exits);
        }
    }
}
