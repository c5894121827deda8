using System;
using System.Collections.Generic;
using System.Numerics;

namespace Dolmen
{
    // Shapes as an editor describes them.
    internal static class Shapes
    {
        internal static Geometry Box(Vec3 size) => Geometry.CreateBox(size.X / 2, size.Y / 2, size.Z / 2);

        // `height` includes the caps, and a capsule is never shorter than its sphere.
        internal static Geometry Capsule(float radius, float height) =>
            Geometry.CreateCapsule(radius, MathF.Max(0, (height / 2) - radius));

        // The scale, up to 1, at which a shape's longest side has this length.
        internal static float ScaleToSpan(Geometry geometry, float length)
        {
            GeometryInfo info = geometry.GetInfo();
            Vector3 size = (Vector3)info.Upper - info.Lower;
            return Math.Clamp(length / MathF.Max(size.X, MathF.Max(size.Y, size.Z)), 2 * (float)Library.MinSize, 1);
        }

        // The axis, radius and height of a capsule that spans a box along its longest side. A tie goes to y.
        internal static (LocalAxis, float, float) CapsuleIn(Vec3 size) =>
            size.Y >= size.X && size.Y >= size.Z ? (LocalAxis.Y, MathF.Max(size.X, size.Z) / 2, size.Y)
            : size.X >= size.Z ? (LocalAxis.X, MathF.Max(size.Y, size.Z) / 2, size.X)
            : (LocalAxis.Z, MathF.Max(size.X, size.Y) / 2, size.Z);

        // The same for a cylinder, whose axis crosses the two sides that are most alike, so that a wheel fits too.
        internal static (LocalAxis, float, float) CylinderIn(Vec3 size)
        {
            float x = MathF.Abs(size.Y - size.Z), y = MathF.Abs(size.X - size.Z), z = MathF.Abs(size.X - size.Y);
            return y <= x && y <= z ? (LocalAxis.Y, MathF.Max(size.X, size.Z) / 2, size.Y)
                : x <= z ? (LocalAxis.X, MathF.Max(size.Y, size.Z) / 2, size.X)
                : (LocalAxis.Z, MathF.Max(size.X, size.Y) / 2, size.Z);
        }

        // A flat mesh gets a millimetre.
        internal static Vec3 Solid(Vec3 size) => Vector3.Max(size, new Vector3(0.001f));

        // Where a shape along y lies when it joins two points.
        internal static Frame Between(Vec3 start, Vec3 end)
        {
            Vector3 along = (Vector3)end - start;
            if (along == Vector3.Zero)
            {
                return new Frame(start);
            }
            Quaternion yOntoX = Quaternion.CreateFromAxisAngle(Vector3.UnitZ, -MathF.PI / 2);
            return new Frame(start + (along / 2), Placement.Orient(along, Vector3.UnitY) * yOntoX);
        }

        // The two ends of each line that outlines a shape, placed and scaled as a def says.
        internal static Vec3[] Outline(Geometry geometry, in ColliderDef place)
        {
            DrawTriangle[] triangles = null;
            List<Vec3> ends = new();
            foreach (ref DrawTriangle triangle in geometry.DrawTriangles(ref triangles))
            {
                for (int side = 0; side < 3; side++)
                {
                    for (int end = 0; end < 2 && (triangle.Outline & (1 << side)) != 0; end++)
                    {
                        Vector3 corner = (Vector3)triangle.GetCorners((side + end) % 3) * place.Scale;
                        ends.Add(Placement.Compose(place.Frame, new Frame(corner)).Position);
                    }
                }
            }
            return ends.ToArray();
        }

        // Keeps the spread that the colliders give. A mass of 0 and a null centre leave those to them too.
        internal static void FitMass(World world, BodyId body, float mass, Vec3? center)
        {
            world.SetMass(body, null);
            if (mass > 0 || center.HasValue)
            {
                MassProperties fitted = world.GetMass(body);
                mass = mass > 0 ? mass : fitted.Mass;
                fitted.Inertia = (Vector3)fitted.Inertia * (mass / fitted.Mass);
                fitted.Mass = mass;
                fitted.Center = center ?? fitted.Center;
                world.SetMass(body, fitted);
            }
        }
    }
}
