using System;
using System.Numerics;

namespace Dolmen
{
    /// <summary>One of an object's own axes.</summary>
    public enum LocalAxis
    {
        /// <summary>To the right.</summary>
        X,

        /// <summary>Up.</summary>
        Y,

        /// <summary>Forward.</summary>
        Z,
    }

    // Where shapes and joints lie in their bodies. Vectors, rotations and windings mean the same in a left-handed
    // host as in the library, since only the picture is mirrored and not the arithmetic.
    internal static class Placement
    {
        internal static Frame Identity => new(default);

        internal static Frame Round(in WorldPose pose) => new((Vector3)pose.Position, pose.Rotation);

        internal static WorldPose Widen(in Frame frame) => new((Vector3)frame.Position, frame.Rotation);

        // `local`, which is in `parent`, as seen from outside.
        internal static Frame Compose(in Frame parent, in Frame local) => new(
            parent.Position + Vector3.Transform(local.Position, parent.Rotation),
            (Quaternion)parent.Rotation * local.Rotation);

        // A fraction above 1 carries on past `to`.
        internal static Frame Blend(in Frame from, in Frame to, float fraction) => new(
            Vector3.Lerp(from.Position, to.Position, fraction), Quaternion.Slerp(from.Rotation, to.Rotation, fraction));

        // The reverse of `Compose`.
        internal static Frame Within(in Frame parent, in Frame outer)
        {
            Quaternion inverse = Quaternion.Conjugate(parent.Rotation);
            return new Frame(
                Vector3.Transform((Vector3)outer.Position - parent.Position, inverse), inverse * outer.Rotation);
        }

        // The same far from the origin, where positions must be subtracted before they are rounded.
        internal static Frame Within(in WorldPose parent, in WorldPose outer)
        {
            (Point from, Point to) = (parent.Position, outer.Position);
            Vec3 offset = new((float)(to.X - from.X), (float)(to.Y - from.Y), (float)(to.Z - from.Z));
            return Within(new Frame(default, parent.Rotation), new Frame(offset, outer.Rotation));
        }

        // Keeps each factor's sign.
        internal static Vec3 AtLeast(Vec3 scale, float least)
        {
            float Widen(float factor) => MathF.Abs(factor) < least ? (factor < 0 ? -least : least) : factor;
            return new Vec3(Widen(scale.X), Widen(scale.Y), Widen(scale.Z));
        }

        // The frame and scale of a shape whose y lies along `axis` of an object with that pose in its body.
        internal static void Shape(ref ColliderDef def, in Frame owner, Vec3 scale, Vec3 center, LocalAxis axis)
        {
            float half = MathF.Sqrt(0.5f);
            Quat turn;
            (turn, def.Scale) = axis switch
            {
                LocalAxis.X => (new Quat(0, 0, -half, half), new Vec3(scale.Y, scale.X, scale.Z)),
                LocalAxis.Z => (new Quat(half, 0, 0, half), new Vec3(scale.X, scale.Z, scale.Y)),
                _ => (Quat.Identity, scale),
            };
            def.Frame = Compose(owner, new Frame((Vector3)center * scale, turn));
        }

        // Turns x onto `axis`, and y as near to `secondary` as it can be. Any will do if the two are parallel.
        internal static Quat Orient(Vec3 axis, Vec3 secondary)
        {
            if (Vector3.Zero == axis)
            {
                throw new ArgumentException("An axis must not be zero.", nameof(axis));
            }
            Vector3 x = Vector3.Normalize(axis);
            Vector3 z = Vector3.Cross(x, secondary);
            if (z.LengthSquared() <= 1e-8f * ((Vector3)secondary).LengthSquared())
            {
                z = Vector3.Cross(x, MathF.Abs(x.Y) < 0.9f ? Vector3.UnitY : Vector3.UnitZ);
            }
            z = Vector3.Normalize(z);
            Vector3 y = Vector3.Cross(z, x);
            return Quaternion.CreateFromRotationMatrix(
                new Matrix4x4(x.X, x.Y, x.Z, 0, y.X, y.Y, y.Z, 0, z.X, z.Y, z.Z, 0, 0, 0, 0, 1));
        }
    }
}
