// Unity 2021.3's own physics, as data. Nothing simulates it.
namespace UnityEngine
{
    public enum ForceMode { Force = 0, Impulse = 1, VelocityChange = 2, Acceleration = 5 }
    public enum RigidbodyConstraints { None = 0, FreezePositionY = 0x04, FreezeRotationZ = 0x40 }
    public enum RigidbodyInterpolation { None, Interpolate }
    public enum CollisionDetectionMode { Discrete, Continuous, ContinuousDynamic, ContinuousSpeculative }
    public enum PhysicMaterialCombine { Average = 0, Multiply = 1, Minimum = 2, Maximum = 3 }
    public enum ConfigurableJointMotion { Locked, Limited, Free }
    public enum RotationDriveMode { XYAndZ, Slerp }

    public static class Physics
    {
        public const int DefaultRaycastLayers = ~(1 << 2);
        public const int AllLayers = ~0;

        internal static readonly bool[,] Ignored = new bool[32, 32];

        public static bool GetIgnoreLayerCollision(int layer1, int layer2) => Ignored[layer1, layer2];

        public static void IgnoreLayerCollision(int layer1, int layer2, bool ignore = true) =>
            Ignored[layer1, layer2] = Ignored[layer2, layer1] = ignore;
    }

    public class PhysicMaterial : Object
    {
        public float dynamicFriction, staticFriction, bounciness;
        public PhysicMaterialCombine frictionCombine, bounceCombine;
    }

    public class Rigidbody : Component
    {
        public float mass = 1, drag, angularDrag;
        public bool useGravity = true, isKinematic;
        public RigidbodyConstraints constraints;
        public RigidbodyInterpolation interpolation;
        public CollisionDetectionMode collisionDetectionMode;
    }

    public class ArticulationBody : Behaviour { }

    [RequireComponent(typeof(Rigidbody))]
    public class ConstantForce : Behaviour { }

    public class Collider : Component
    {
        public bool enabled = true, isTrigger;
        public PhysicMaterial sharedMaterial;
    }

    public class BoxCollider : Collider { public Vector3 center, size = Vector3.one; }
    public class SphereCollider : Collider { public Vector3 center; public float radius = 0.5f; }

    public class CapsuleCollider : Collider
    {
        public Vector3 center;
        public float radius, height;
        public int direction;
    }

    public class MeshCollider : Collider { public Mesh sharedMesh; public bool convex; }
    public class WheelCollider : Collider { }

    public struct JointLimits { public float min, max, bounciness; }
    public struct JointMotor { public float targetVelocity, force; }
    public struct JointSpring { public float spring, damper, targetPosition; }
    public struct JointDrive { public float positionSpring, positionDamper, maximumForce; }
    public struct SoftJointLimit { public float limit, bounciness; }
    public struct SoftJointLimitSpring { public float spring, damper; }

    [RequireComponent(typeof(Rigidbody))]
    public class Joint : Component
    {
        public Rigidbody connectedBody;
        public ArticulationBody connectedArticulationBody;
        public Vector3 anchor, connectedAnchor, axis = Vector3.right;
        public bool autoConfigureConnectedAnchor = true, enableCollision;
        public float breakForce = float.PositiveInfinity, breakTorque = float.PositiveInfinity;
    }

    public class FixedJoint : Joint { }
    public class SpringJoint : Joint { public float spring, damper, minDistance, maxDistance; }

    public class HingeJoint : Joint
    {
        public bool useLimits, useMotor, useSpring;
        public JointLimits limits;
        public JointMotor motor;
        public JointSpring spring;
    }

    public class CharacterJoint : Joint
    {
        public Vector3 swingAxis = Vector3.up;
        public SoftJointLimit lowTwistLimit, highTwistLimit, swing1Limit, swing2Limit;
        public SoftJointLimitSpring twistLimitSpring, swingLimitSpring;
    }

    public class ConfigurableJoint : Joint
    {
        public Vector3 secondaryAxis = Vector3.up, targetPosition, targetVelocity, targetAngularVelocity;
        public Quaternion targetRotation = Quaternion.identity;
        public ConfigurableJointMotion xMotion, yMotion, zMotion, angularXMotion, angularYMotion, angularZMotion;
        public SoftJointLimit linearLimit, lowAngularXLimit, highAngularXLimit, angularYLimit, angularZLimit;
        public SoftJointLimitSpring linearLimitSpring, angularXLimitSpring, angularYZLimitSpring;
        public JointDrive xDrive, yDrive, zDrive, angularXDrive, angularYZDrive, slerpDrive;
        public RotationDriveMode rotationDriveMode;
        public bool configuredInWorldSpace, swapBodies;
    }
}
