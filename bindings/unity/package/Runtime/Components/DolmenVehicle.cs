using System;
using System.Collections.Generic;
using UnityEngine;

namespace Dolmen
{
    /// <summary>Makes its body a chassis, which drives along its z on the <see cref="DolmenWheel"/>s below it. The
    /// controls hold until they are changed.</summary>
    [AddComponentMenu("Dolmen/Vehicle")]
    [DisallowMultipleComponent]
    [RequireComponent(typeof(DolmenBody))]
    public sealed class DolmenVehicle : DolmenPart
    {
        private static readonly List<DolmenWheel> found = new();

        // In the library's order.
        private readonly List<DolmenWheel> wheels = new();

        [SerializeField]
        private Drivetrain drivetrain = Drivetrain.Default;

        [SerializeField, Tooltip("The layers that the wheels stand on.")]
        private LayerMask drivesOn = ~0;

        [NonSerialized]
        private DolmenBody chassis;
        private float throttle;
        private float brake;
        private float handBrake;
        private float steering;
        private int gear = 1;

        /// <summary>The engine and the gearbox.</summary>
        public Drivetrain Drivetrain { get => drivetrain; set => Change(ref drivetrain, value); }

        /// <summary>The layers that the wheels stand on.</summary>
        public LayerMask DrivesOn { get => drivesOn; set => Change(ref drivesOn, value); }

        /// <summary>From -1 to 1. An automatic gearbox reverses when it is negative.</summary>
        public float Throttle { get => throttle; set => Control(ref throttle, Mathf.Clamp(value, -1, 1)); }

        /// <summary>From 0 to 1.</summary>
        public float Brake { get => brake; set => Control(ref brake, Mathf.Clamp01(value)); }

        /// <summary>From 0 to 1.</summary>
        public float HandBrake { get => handBrake; set => Control(ref handBrake, Mathf.Clamp01(value)); }

        /// <summary>From -1, which is full left, to 1.</summary>
        public float Steering { get => steering; set => Control(ref steering, Mathf.Clamp(value, -1, 1)); }

        /// <summary>-1 for reverse, 0 for neutral and 1 for first. Setting it shifts a manual gearbox.</summary>
        public int Gear { get => State.Gear; set => Control(ref gear, value); }

        /// <summary>Forward, in m/s.</summary>
        public float Speed => State.Speed;

        /// <summary>Of the engine.</summary>
        public float Rpm => State.EngineSpeed / Drivetrain.RadiansPerRpm;

        private protected override Stage Stage => Stage.Joint;

        private VehicleState State => IsReady ? Core.GetVehicleState(chassis.Handle) : default;

        internal WheelState StateOf(DolmenWheel wheel) => IsReady && wheels.Contains(wheel)
            ? Core.GetWheelState(chassis.Handle, (uint)wheels.IndexOf(wheel))
            : default;

        private protected override bool Synchronize()
        {
            if (!TryGetComponent(out DolmenBody body) || body.Home is null)
            {
                return false;
            }
            if (FindWheels())
            {
                Leave();
            }
            VehicleDef def = Home is null ? VehicleDef.Default : Core.GetVehicleDef(body.Handle);
            drivetrain.Describe(ref def);
            def.Mask = (uint)drivesOn.value & body.Home.Layers.Row(gameObject.layer);
            body.Home.Handle.SetVehicle(body.Handle, def);
            if (Home is null)
            {
                chassis = body;
                chassis.Dependents.Add(this);
                Joined(body.Home);
            }
            SendWheels();
            SendControls();
            return true;
        }

        private protected override void Remove()
        {
            chassis.Dependents.Remove(this);
            Core.RemoveVehicle(chassis.Handle);
            wheels.Clear();
        }

        // Says whether one has gone or moved in the order. The library cannot take a single wheel off.
        private bool FindWheels()
        {
            GetComponentsInChildren(found);
            for (int index = found.Count - 1; index >= 0; index--)
            {
                if (!found[index].IsLive || found[index].FindVehicle() != this)
                {
                    found.RemoveAt(index);
                }
            }
            bool isKept = wheels.Count <= found.Count;
            for (int index = 0; isKept && index < wheels.Count; index++)
            {
                isKept = ReferenceEquals(wheels[index], found[index]);
            }
            return !isKept;
        }

        private void SendWheels()
        {
            for (int index = 0; index < found.Count; index++)
            {
                bool isNew = index == wheels.Count;
                WheelDef def = isNew ? WheelDef.Default : Core.GetWheelDef(chassis.Handle, (uint)index);
                found[index].Describe(ref def, this);
                if (isNew)
                {
                    Core.AddWheel(chassis.Handle, def);
                    wheels.Add(found[index]);
                }
                else
                {
                    Core.SetWheelDef(chassis.Handle, (uint)index, def);
                }
            }
            found.Clear();
        }

        private void Control<T>(ref T field, T value)
        {
            field = value;
            if (Home is not null)
            {
                SendControls();
            }
        }

        private void SendControls()
        {
            VehicleInput input = Core.GetVehicleInput(chassis.Handle);
            (input.Throttle, input.Brake, input.HandBrake, input.Steering) = (throttle, brake, handBrake, steering);
            input.Gear = Math.Clamp(gear, -1, (int)Core.GetVehicleDef(chassis.Handle).GearCount);
            Core.SetVehicleInput(chassis.Handle, input);
        }

        // The wheels keep their places on the chassis as it is shown, which may be between two steps.
        private void LateUpdate()
        {
            if (!IsReady)
            {
                return;
            }
            WorldPose simulated = Core.GetPose(chassis.Handle);
            for (int index = 0; index < wheels.Count; index++)
            {
                Frame hub = Placement.Within(simulated, Core.GetWheelState(chassis.Handle, (uint)index).Pose);
                wheels[index].Show(Placement.Compose(Frame.Of(transform), hub));
            }
        }
    }
}
