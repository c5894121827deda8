using System;
using N = System.Numerics;

namespace UnityEngine
{
    public struct Vector3 : IEquatable<Vector3>
    {
        public float x, y, z;

        public Vector3(float x, float y, float z) => (this.x, this.y, this.z) = (x, y, z);

        internal Vector3(N.Vector3 value) : this(value.X, value.Y, value.Z) { }

        public static Vector3 zero => default;
        public static Vector3 one => new(1, 1, 1);
        public static Vector3 right => new(1, 0, 0);
        public static Vector3 up => new(0, 1, 0);
        public static Vector3 down => new(0, -1, 0);
        public static Vector3 forward => new(0, 0, 1);
        public float magnitude => Value.Length();
        public Vector3 normalized => magnitude > 1e-5f ? this * (1 / magnitude) : zero;
        internal N.Vector3 Value => new(x, y, z);

        public float this[int index]
        {
            get => index == 0 ? x : index == 1 ? y : z;
            set => (x, y, z) = (index == 0 ? value : x, index == 1 ? value : y, index == 2 ? value : z);
        }

        public static Vector3 operator +(Vector3 a, Vector3 b) => new(a.Value + b.Value);
        public static Vector3 operator -(Vector3 a, Vector3 b) => new(a.Value - b.Value);
        public static Vector3 operator -(Vector3 a) => new(-a.Value);
        public static Vector3 operator *(Vector3 a, float factor) => new(a.Value * factor);
        public static bool operator ==(Vector3 a, Vector3 b) => (a - b).magnitude < 1e-5f;
        public static bool operator !=(Vector3 a, Vector3 b) => !(a == b);
        public static Vector3 Scale(Vector3 a, Vector3 b) => new(a.Value * b.Value);
        public bool Equals(Vector3 other) => Value == other.Value;
        public override bool Equals(object other) => other is Vector3 vector && Equals(vector);
        public override int GetHashCode() => Value.GetHashCode();
    }

    public struct Quaternion : IEquatable<Quaternion>
    {
        public float x, y, z, w;

        public Quaternion(float x, float y, float z, float w) => (this.x, this.y, this.z, this.w) = (x, y, z, w);

        internal Quaternion(N.Quaternion value) : this(value.X, value.Y, value.Z, value.W) { }

        public static Quaternion identity => new(0, 0, 0, 1);
        internal N.Quaternion Value => new(x, y, z, w);

        public static Quaternion operator *(Quaternion a, Quaternion b) => new(a.Value * b.Value);
        public static Vector3 operator *(Quaternion a, Vector3 b) => new(N.Vector3.Transform(b.Value, a.Value));
        public static Quaternion Inverse(Quaternion rotation) => new(N.Quaternion.Conjugate(rotation.Value));
        public static Quaternion AngleAxis(float angle, Vector3 axis) =>
            new(N.Quaternion.CreateFromAxisAngle(axis.normalized.Value, angle * Mathf.Deg2Rad));
        public static bool operator ==(Quaternion a, Quaternion b) => N.Quaternion.Dot(a.Value, b.Value) > 0.999999f;
        public static bool operator !=(Quaternion a, Quaternion b) => !(a == b);
        public bool Equals(Quaternion other) => Value == other.Value;
        public override bool Equals(object other) => other is Quaternion rotation && Equals(rotation);
        public override int GetHashCode() => Value.GetHashCode();
    }

    public struct Bounds
    {
        public Vector3 center { get; set; }
        public Vector3 size { get; set; }
    }

    public struct Matrix4x4
    {
        public static Matrix4x4 identity => default;
        public static Matrix4x4 TRS(Vector3 pos, Quaternion q, Vector3 s) => default;
    }

    public struct Color
    {
        public static Color red => default;
        public static Color green => default;
        public static Color yellow => default;
    }

    public struct Color32
    {
        public Color32(byte r, byte g, byte b, byte a) { }

        public static implicit operator Color(Color32 c) => default;
    }

    public struct LayerMask
    {
        public int value { get; set; }

        public static implicit operator LayerMask(int intVal) => new() { value = intVal };
    }

    public struct RectInt
    {
        public int x { get; set; }
        public int y { get; set; }
        public int width { get; set; }
        public int height { get; set; }
    }

    public struct Mathf
    {
        public const float Deg2Rad = MathF.PI / 180;

        public static float Abs(float f) => Math.Abs(f);
        public static float Min(float a, float b) => Math.Min(a, b);
        public static float Max(float a, float b) => Math.Max(a, b);
        public static float Clamp(float value, float min, float max) => Min(Max(value, min), max);
        public static float Clamp01(float value) => Clamp(value, 0, 1);
    }

    // Unused, but a name of ours that clashed with one of these would break scripts that use both namespaces.
    public struct Pose { }
    public struct Ray { }
    public struct ContactPoint { }
    public class Event { }
}
