using UnityEngine;

namespace Dolmen
{
    public abstract partial class DolmenActor
    {
        /// <summary>Adds a force in newtons, which acts all through the next step, at a point or else at the centre of
        /// mass.</summary>
        public void AddForce(Vector3 force, Vector3? point = null)
        {
            if (IsReady)
            {
                Core.ApplyForce(Handle, force, point);
            }
        }

        /// <summary>Adds a torque in N m, which acts all through the next step.</summary>
        public void AddTorque(Vector3 torque)
        {
            if (IsReady)
            {
                Core.ApplyTorque(Handle, torque);
            }
        }

        /// <summary>Applies an impulse in N s at once, at a point or else at the centre of mass.</summary>
        public void AddImpulse(Vector3 impulse, Vector3? point = null)
        {
            if (IsReady)
            {
                Core.ApplyImpulse(Handle, impulse, point);
            }
        }

        /// <summary>Applies an angular impulse in N m s at once.</summary>
        public void AddAngularImpulse(Vector3 impulse)
        {
            if (IsReady)
            {
                Core.ApplyAngularImpulse(Handle, impulse);
            }
        }

        /// <summary>Pushes the centre of mass, as <c>Rigidbody.AddForce</c> does.</summary>
        public void AddForce(Vector3 force, ForceMode mode) => Push(force, null, mode);

        /// <summary>Pushes a point, which is given in the world.</summary>
        public void AddForceAtPosition(Vector3 force, Vector3 position, ForceMode mode = ForceMode.Force) =>
            Push(force, position, mode);

        /// <summary>Pushes the centre of mass, in the body's own axes.</summary>
        public void AddRelativeForce(Vector3 force, ForceMode mode = ForceMode.Force) =>
            Push(Rotation * force, null, mode);

        /// <summary>Turns it, as <c>Rigidbody.AddTorque</c> does. The modes that ignore mass are in radians.</summary>
        public void AddTorque(Vector3 torque, ForceMode mode)
        {
            if (IgnoresMass(mode) && IsReady)
            {
                MassProperties mass = Core.GetMass(Handle);
                Quaternion axes = Rotation * (Quaternion)mass.InertiaRotation;
                torque = axes * Vector3.Scale(mass.Inertia, Quaternion.Inverse(axes) * torque);
            }
            if (IsInstant(mode))
            {
                AddAngularImpulse(torque);
            }
            else
            {
                AddTorque(torque);
            }
        }

        /// <summary>Turns it about its own axes.</summary>
        public void AddRelativeTorque(Vector3 torque, ForceMode mode = ForceMode.Force) =>
            AddTorque(Rotation * torque, mode);

        /// <summary>The velocity of the part of it that is at a point in the world, in m/s.</summary>
        public Vector3 GetPointVelocity(Vector3 point) =>
            IsReady ? (Vector3)Core.GetPointVelocity(Handle, point) : Vector3.zero;

        private static bool IgnoresMass(ForceMode mode) => mode is ForceMode.Acceleration or ForceMode.VelocityChange;

        private static bool IsInstant(ForceMode mode) => mode is ForceMode.Impulse or ForceMode.VelocityChange;

        private void Push(Vector3 force, Vector3? point, ForceMode mode)
        {
            if (IgnoresMass(mode) && IsReady)
            {
                force *= Core.GetMass(Handle).Mass;
            }
            if (IsInstant(mode))
            {
                AddImpulse(force, point);
            }
            else
            {
                AddForce(force, point);
            }
        }
    }
}
