using UnityEditor;
using UnityEngine;

namespace Dolmen
{
    // Makes our joint for one of Unity's, once the bodies are converted.
    internal static class JointConverter
    {
        internal static string FindObstacle(Joint joint) => joint switch
        {
            _ when joint.connectedArticulationBody != null => "joins an articulation",
            HingeJoint or FixedJoint or SpringJoint or CharacterJoint => null,
            ConfigurableJoint { configuredInWorldSpace: true } or ConfigurableJoint { swapBodies: true } =>
                "is configured in world space, or swaps its bodies",
            ConfigurableJoint free => HasTarget(free) ? "has a target for its drives" : null,
            _ => "has no counterpart",
        };

        internal static void Add(Joint old)
        {
            DolmenJoint joint = Undo.AddComponent<DolmenJoint>(old.gameObject);
            joint.ConnectedBody = old.connectedBody == null ? null : old.connectedBody.GetComponent<DolmenBody>();
            joint.Anchor = old.anchor;
            joint.ConnectedAnchor = old.autoConfigureConnectedAnchor ? null : old.connectedAnchor;
            joint.Axis = old.axis == Vector3.zero ? Vector3.right : old.axis;
            (joint.BreakForce, joint.BreakTorque) = (Bound(old.breakForce), Bound(old.breakTorque));
            joint.CollideConnected = old.enableCollision;
            switch (old)
            {
                case HingeJoint hinge:
                    Convert(hinge, joint);
                    break;
                case SpringJoint spring:
                    Convert(spring, joint);
                    break;
                case CharacterJoint limb:
                    Convert(limb, joint);
                    break;
                case ConfigurableJoint free:
                    Convert(free, joint);
                    break;
                default:
                    joint.Kind = JointKind.Fixed;
                    break;
            }
        }

        private static bool HasTarget(ConfigurableJoint joint) => joint.targetPosition != Vector3.zero
            || joint.targetVelocity != Vector3.zero
            || joint.targetAngularVelocity != Vector3.zero
            || joint.targetRotation != Quaternion.identity;

        // Here 0 stands for no bound, so Unity's 0 becomes a very small one.
        private static float Bound(float force) => force >= Library.MaxMagnitude ? 0 : Mathf.Max(force, 1e-6f);

        private static AxisSettings Limit(JointAxis axis, float lower, float upper, float bounce,
            SoftJointLimitSpring soft) =>
            new()
            {
                Axis = axis,
                HasLimit = true,
                Lower = Mathf.Min(lower, upper),
                Upper = Mathf.Max(lower, upper),
                LimitRestitution = Mathf.Clamp01(bounce),
                LimitStiffness = soft.spring,
                // Without a spring, Unity's limit is hard.
                LimitDamping = soft.spring > 0 ? soft.damper : 0,
                SpringUnits = SpringUnits.Stiffness,
            };

        private static AxisSettings Limit(JointAxis axis, SoftJointLimit either, SoftJointLimitSpring soft) =>
            Limit(axis, -either.limit, either.limit, either.bounciness, soft);

        // All but Unity's hinge measure their twist the other way.
        private static AxisSettings Twist(SoftJointLimit low, SoftJointLimit high, SoftJointLimitSpring soft) =>
            Limit(JointAxis.AngularX, -high.limit, -low.limit, Mathf.Max(low.bounciness, high.bounciness), soft);

        private static void Convert(HingeJoint old, DolmenJoint joint)
        {
            AxisSettings axis =
                Limit(JointAxis.AngularX, old.limits.min, old.limits.max, old.limits.bounciness, default);
            axis.HasLimit = old.useLimits;
            // Unity's motor overrides its spring.
            if (old.useMotor)
            {
                (axis.Drive, axis.TargetSpeed) = (Drive.Speed, old.motor.targetVelocity);
                axis.MaxForce = Bound(old.motor.force);
            }
            else if (old.useSpring)
            {
                (axis.Drive, axis.TargetPosition) = (Drive.Spring, old.spring.targetPosition);
                (axis.Stiffness, axis.Damping) = (old.spring.spring, old.spring.damper);
            }
            joint.Kind = JointKind.Hinge;
            joint.SetAxis(axis);
        }

        private static void Convert(SpringJoint old, DolmenJoint joint)
        {
            SoftJointLimitSpring soft = new() { spring = old.spring, damper = old.damper };
            AxisSettings axis = Limit(JointAxis.Distance, old.minDistance, old.maxDistance, 0, soft);
            axis.HasLimit = old.spring > 0;
            joint.Kind = JointKind.Distance;
            joint.SetAxis(axis);
        }

        private static void Convert(CharacterJoint old, DolmenJoint joint)
        {
            (joint.Kind, joint.SecondaryAxis) = (JointKind.SwingTwist, old.swingAxis);
            joint.SetAxis(Twist(old.lowTwistLimit, old.highTwistLimit, old.twistLimitSpring));
            joint.SetAxis(Limit(JointAxis.AngularY, old.swing1Limit, old.swingLimitSpring));
            joint.SetAxis(Limit(JointAxis.AngularZ, old.swing2Limit, old.swingLimitSpring));
        }

        private static void Convert(ConfigurableJoint old, DolmenJoint joint)
        {
            void Set(ConfigurableJointMotion motion, AxisSettings axis, JointDrive drive)
            {
                if (motion == ConfigurableJointMotion.Locked)
                {
                    joint.LockedAxes |= (Locks)(1 << (int)axis.Axis);
                    return;
                }
                axis.HasLimit = motion == ConfigurableJointMotion.Limited;
                axis.Drive = drive.positionSpring > 0 || drive.positionDamper > 0 ? Drive.Spring : Drive.Off;
                (axis.Stiffness, axis.Damping) = (drive.positionSpring, drive.positionDamper);
                axis.MaxForce = Bound(drive.maximumForce);
                joint.SetAxis(axis);
            }

            (joint.Kind, joint.SecondaryAxis) = (JointKind.SixAxis, old.secondaryAxis);
            Set(old.xMotion, Limit(JointAxis.X, old.linearLimit, old.linearLimitSpring), old.xDrive);
            Set(old.yMotion, Limit(JointAxis.Y, old.linearLimit, old.linearLimitSpring), old.yDrive);
            Set(old.zMotion, Limit(JointAxis.Z, old.linearLimit, old.linearLimitSpring), old.zDrive);
            bool isSlerp = old.rotationDriveMode == RotationDriveMode.Slerp;
            JointDrive twist = isSlerp ? old.slerpDrive : old.angularXDrive;
            JointDrive swing = isSlerp ? old.slerpDrive : old.angularYZDrive;
            Set(old.angularXMotion, Twist(old.lowAngularXLimit, old.highAngularXLimit, old.angularXLimitSpring), twist);
            Set(old.angularYMotion, Limit(JointAxis.AngularY, old.angularYLimit, old.angularYZLimitSpring), swing);
            Set(old.angularZMotion, Limit(JointAxis.AngularZ, old.angularZLimit, old.angularYZLimitSpring), swing);
        }
    }
}
