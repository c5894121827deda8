using System;
using UnityEngine;

namespace Dolmen
{
    /// <summary>A wheel of the nearest <see cref="DolmenVehicle"/> above. Its transform marks the hub at the top of
    /// the suspension's travel.</summary>
    [AddComponentMenu("Dolmen/Wheel")]
    [DisallowMultipleComponent]
    public sealed class DolmenWheel : MonoBehaviour
    {
        [SerializeField, Tooltip("Another object, which is moved, steered and spun with the wheel.")]
        private Transform visual;

        [SerializeField, Min(0.01f), Tooltip("In metres. The transform's scale is ignored.")]
        private float radius = 0.33f;

        [SerializeField, Min(0.01f), Tooltip("In metres.")]
        private float width = 0.22f;

        [SerializeField, Min(0.001f), Tooltip("How far the hub can hang below this object, in metres.")]
        private float travel = 0.25f;

        [SerializeField, Min(0.01f), Tooltip("Of the spring, under an equal share of the chassis's mass, in Hz.")]
        private float frequency = 1.5f;

        [SerializeField, Min(0), Tooltip("Of the damper. At 1 the chassis does not bounce.")]
        private float dampingRatio = 0.5f;

        [SerializeField, Min(0), Tooltip("The stiffness of the bar to the opposite wheel, as a share of the spring's.")]
        private float antiRoll = 0.5f;

        [SerializeField, Range(-80, 80), Tooltip("The angle at full steering, in degrees.")]
        private float maxSteer;

        [SerializeField, Min(0), Tooltip("Its part of the engine's torque, in proportion to the other wheels'.")]
        private float driveShare = 1;

        [SerializeField, Min(0), Tooltip("In N m.")]
        private float brakeTorque = 2500;

        [SerializeField, Min(0), Tooltip("In N m. Give the front wheels 0 for hand-brake turns.")]
        private float handBrakeTorque = 2500;

        [SerializeField, Min(0), Tooltip("The greatest grip is the geometric mean of this and the ground's.")]
        private float friction = 1.7f;

        [NonSerialized]
        private DolmenVehicle vehicle;

        // The visual whose rotation in the chassis was noted before it first turned.
        private Transform shown;
        private Quaternion shownRotation;

        /// <summary>Another object, which is moved, steered and spun with the wheel. It may be null.</summary>
        public Transform Visual { get => visual; set => Change(ref visual, value); }

        /// <summary>In metres. The transform's scale is ignored.</summary>
        public float Radius { get => radius; set => Change(ref radius, value); }

        /// <summary>In metres.</summary>
        public float Width { get => width; set => Change(ref width, value); }

        /// <summary>How far the hub can hang below this object, in metres.</summary>
        public float Travel { get => travel; set => Change(ref travel, value); }

        /// <summary>Of the spring, under an equal share of the chassis's mass, in Hz.</summary>
        public float Frequency { get => frequency; set => Change(ref frequency, value); }

        /// <summary>Of the damper. At 1 the chassis does not bounce.</summary>
        public float DampingRatio { get => dampingRatio; set => Change(ref dampingRatio, value); }

        /// <summary>The stiffness of the bar to the opposite wheel, as a share of the spring's.</summary>
        public float AntiRoll { get => antiRoll; set => Change(ref antiRoll, value); }

        /// <summary>The angle at full steering, in degrees.</summary>
        public float MaxSteer { get => maxSteer; set => Change(ref maxSteer, value); }

        /// <summary>Its part of the engine's torque, in proportion to the other wheels'.</summary>
        public float DriveShare { get => driveShare; set => Change(ref driveShare, value); }

        /// <summary>In N m.</summary>
        public float BrakeTorque { get => brakeTorque; set => Change(ref brakeTorque, value); }

        /// <summary>In N m. Give the front wheels 0 for hand-brake turns.</summary>
        public float HandBrakeTorque { get => handBrakeTorque; set => Change(ref handBrakeTorque, value); }

        /// <summary>The greatest grip is the geometric mean of this and the ground's.</summary>
        public float Friction { get => friction; set => Change(ref friction, value); }

        /// <summary>Its pose, load and slip, as the last step left them.</summary>
        public WheelState State => FindVehicle() is { } above ? above.StateOf(this) : default;

        /// <summary>Whether it stands on something.</summary>
        public bool IsGrounded => !State.GroundCollider.IsNull;

        /// <summary>What it stands on.</summary>
        public DolmenTarget Ground => IsGrounded ? vehicle.Home.Find(State.GroundCollider) : default;

        internal bool IsLive { get; private set; }

        internal DolmenVehicle FindVehicle()
        {
            for (Transform link = transform; link != null; link = link.parent)
            {
                if (link.TryGetComponent(out DolmenVehicle above))
                {
                    return above;
                }
            }
            return null;
        }

        internal void Describe(ref WheelDef def, DolmenVehicle owner)
        {
            if (visual != null && transform.IsChildOf(visual))
            {
                throw new InvalidOperationException("A wheel's visual would carry the wheel along. Use a child.");
            }
            vehicle = owner;
            if (visual != null && visual != shown)
            {
                (shown, shownRotation) = (visual, Quaternion.Inverse(owner.transform.rotation) * visual.rotation);
            }
            def.Position = Placement.Within(Frame.Of(owner.transform), Frame.Of(transform)).Position;
            (def.Radius, def.Width, def.Travel) = (radius, width, travel);
            (def.Frequency, def.DampingRatio, def.AntiRoll) = (frequency, dampingRatio, antiRoll);
            (def.MaxSteer, def.DriveShare, def.Friction) = (maxSteer * Mathf.Deg2Rad, driveShare, friction);
            (def.BrakeTorque, def.HandBrakeTorque) = (brakeTorque, handBrakeTorque);
        }

        internal void Show(in Frame hub)
        {
            if (visual != null && visual == shown)
            {
                visual.SetPositionAndRotation(hub.Position, (Quaternion)hub.Rotation * shownRotation);
            }
        }

        private void Change<T>(ref T field, T value)
        {
            field = value;
            MarkChanged();
        }

        // It may be passing from one vehicle to another.
        private void MarkChanged()
        {
            if (vehicle != null)
            {
                vehicle.MarkChanged();
            }
            FindVehicle()?.MarkChanged();
        }

        private void OnEnable()
        {
            IsLive = true;
            MarkChanged();
        }

        private void OnDisable()
        {
            IsLive = false;
            MarkChanged();
        }

        private void OnValidate() => MarkChanged();

        private void OnTransformParentChanged() => MarkChanged();

        // Where it hangs with no load.
        private void OnDrawGizmosSelected()
        {
            ColliderDef place = ColliderDef.Default;
            Placement.Shape(ref place, Placement.Identity, Vector3.one, Vector3.down * travel, LocalAxis.X);
            using Geometry geometry = Geometry.CreateCylinder(radius, width / 2);
            Quaternion rotation = FindVehicle() is { } above ? above.transform.rotation : transform.rotation;
            Outlines.Draw(Shapes.Outline(geometry, place), Matrix4x4.TRS(transform.position, rotation, Vector3.one));
        }
    }
}
