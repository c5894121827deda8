using System;
using StandIn;
using UnityEngine;
using static Dolmen.Tests.Scene;

namespace Dolmen.Tests
{
    public static class VehicleTests
    {
        private const float Wheelbase = 2.6f;

        public static void ItsWheelsCarryItsWeightAndShowWhereTheyStand()
        {
            DolmenBoxCollider ground = Ground();
            DolmenVehicle car = Car(0);
            DolmenWheel[] wheels = car.gameObject.GetComponentsInChildren<DolmenWheel>(false);
            Play(3);
            foreach (DolmenWheel wheel in wheels)
            {
                Assert.Near(1500 * G / 4, wheel.State.Load, 40);
                Assert.Near(wheel.Radius, wheel.Visual.position.y, 0.005);
                Near(Vector3.right, wheel.Visual.rotation * Vector3.up, 0.01);
                Assert.That(wheel.Ground.Collider == ground);
            }
            wheels[0].enabled = false;
            Play(Step);
            Assert.That(!wheels[0].IsGrounded && wheels[3].IsGrounded);
            Assert.Equal(3u, car.World.Core.GetVehicleState(car.GetComponent<DolmenBody>().Id).WheelCount);
            car.DrivesOn = 0;
            Play(2);
            Assert.Near(0.25, car.transform.position.y, 0.01);
        }

        public static void ItDrivesAlongZAndSteersRightOnTheCircleOfItsGeometry()
        {
            Ground();
            DolmenVehicle car = Car(0);
            DolmenBody body = car.GetComponent<DolmenBody>();
            car.Throttle = 0.3f;
            Play(2);
            Assert.That(body.Position.z > 1 && car.Gear == 1 && car.Rpm > 900);
            Assert.Near(body.Velocity.z, car.Speed, 0.05);
            (car.Throttle, car.Steering) = (0.05f, 0.5f);
            Play(2);
            Assert.Near(Math.Tan(15 * Mathf.Deg2Rad) / Wheelbase, body.AngularVelocity.y / car.Speed, 0.01);
            (car.Throttle, car.Brake) = (0, 1);
            Play(2);
            Assert.Near(0, car.Speed, 0.01);
        }

        public static void ItKeepsItsControlsWhileItsBodyIsAwayAndReportsABadGearbox()
        {
            Ground();
            DolmenVehicle car = Car(0);
            car.Throttle = -1;
            Play(Step);
            car.GetComponent<DolmenBody>().enabled = false;
            Play(Step);
            car.GetComponent<DolmenBody>().enabled = true;
            Play(2);
            Assert.That(car.Speed < -1 && car.Gear == -1 && Player.Errors.Count == 0);
            car.Drivetrain = default;
            Play(Step);
            Assert.That(TakeError() is ArgumentException);
        }

        internal static DolmenVehicle Car(float x)
        {
            DolmenBody body = Cube(x, 0.7f);
            body.GetComponent<DolmenBoxCollider>().Size = new Vector3(1.8f, 0.5f, 4);
            body.Mass = 1500;
            for (int index = 0; index < 4; index++)
            {
                float side = index % 2 == 0 ? -0.8f : 0.8f, along = index < 2 ? 0.5f : -0.5f;
                DolmenWheel wheel = At(x + side, 0.5f, along * Wheelbase, body).AddComponent<DolmenWheel>();
                wheel.MaxSteer = index < 2 ? 30 : 0;
                // A cylinder's mesh lies along y.
                wheel.Visual = At(x, 0, 0, wheel).transform;
                wheel.Visual.rotation = Quaternion.AngleAxis(-90, Vector3.forward);
            }
            return body.gameObject.AddComponent<DolmenVehicle>();
        }
    }
}
