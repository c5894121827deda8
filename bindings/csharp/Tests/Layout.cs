using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;
using System.Text.RegularExpressions;

namespace Dolmen.Tests
{
    // Writes how this runtime lays out each struct, as assertions for a C compiler to hold against the header.
    internal static class Layout
    {
        private static readonly Dictionary<string, string> cNames = new()
        {
            ["BodyId"] = "Body",
            ["ColliderId"] = "Collider",
            ["JointId"] = "Joint",
            ["WorldPose"] = "Pose",
            ["WorldRay"] = "Ray",
            ["WorldEvent"] = "Event",
            ["BodyContact"] = "ContactPoint",
            ["MassProperties"] = "Mass",
            ["WorldBounds"] = "Bounds",
            ["BodyName"] = "Name",
            ["ReplayProgress"] = "Replay",
        };

        internal static IEnumerable<string> Assertions()
        {
            yield return "#include <dolmen.h>\n#include <stddef.h>";
            foreach (Type type in typeof(World).Assembly.GetTypes()
                .Where(type => type.IsLayoutSequential && !type.IsNested))
            {
                string name = "Dolmen" + cNames.GetValueOrDefault(type.Name, type.Name);
                yield return Assertion($"sizeof({name}) == {SizeOf(type)} && sizeof({name}) == {Marshal.SizeOf(type)}");
                foreach (FieldInfo field in type.GetFields(
                    BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic))
                {
                    string member = Regex.Replace(field.Name, @"_(\d+)$", "[$1]");
                    member = Regex.Replace(member, "(?<=.)[A-Z]", "_$0").ToLowerInvariant();
                    yield return Assertion($"offsetof({name}, {member}) == {Marshal.OffsetOf(type, field.Name)}");
                    yield return Assertion($"sizeof((({name} *)0)->{member}) == {SizeOf(field.FieldType)}");
                    if (field.FieldType == typeof(float) || field.FieldType == typeof(double))
                    {
                        yield return Assertion($"_Generic((({name} *)0)->{member}, float: 1, double: 1, default: 0)");
                    }
                }
            }
        }

        private static string Assertion(string condition) => $"_Static_assert({condition}, \"C# differs\");";

        // In managed memory, which is what the library is given.
        private static int SizeOf(Type type) => type.IsPointer ? IntPtr.Size : (int)typeof(Layout)
            .GetMethod(nameof(Measure), BindingFlags.Static | BindingFlags.NonPublic).MakeGenericMethod(type)
                .Invoke(null, null);

        private static unsafe int Measure<T>() where T : unmanaged => sizeof(T);
    }
}
