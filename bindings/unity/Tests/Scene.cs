using System;
using StandIn;
using UnityEngine;

namespace Dolmen.Tests
{
    internal static class Scene
    {
        internal const float Step = 1f / 64;
        internal const float G = 9.81f;

        internal static int Main(string[] arguments)
        {
            if (arguments.Length == 1 && arguments[0] == "--surface")
            {
                Console.WriteLine(string.Join("\n", Surface.Of(typeof(DolmenWorld).Assembly)));
                return 0;
            }
            return Harness.Run(arguments, CleanUp);
        }

        internal static void Play(float seconds)
        {
            for (int step = 0; step < Math.Round(seconds / Step); step++)
            {
                Player.Frame(Step);
            }
        }

        internal static GameObject At(float x, float y, float z = 0, Component parent = null)
        {
            GameObject made = new("object");
            made.transform.position = new Vector3(x, y, z);
            made.transform.SetParent(parent?.transform);
            return made;
        }

        // Its top is at 0.
        internal static DolmenBoxCollider Ground()
        {
            GameObject ground = At(0, -0.5f);
            ground.transform.localScale = new Vector3(100, 1, 100);
            return ground.AddComponent<DolmenBoxCollider>();
        }

        internal static DolmenBody Cube(float x, float y, float z = 0, Component parent = null)
        {
            DolmenBody body =
                At(x, y, z, parent).AddComponent<DolmenBoxCollider>().gameObject.AddComponent<DolmenBody>();
            body.AngularDamping = 0;
            return body;
        }

        internal static float HeightAt(float x, float z) =>
            DolmenWorld.Main.Raycast(new Vector3(x, 50, z), Vector3.down, out DolmenHit hit) ? hit.Point.y : -1;

        internal static void Near(Vector3 expected, Vector3 found, double tolerance) =>
            Assert.That((expected - found).magnitude <= tolerance, $"expected {(Vec3)expected}, found {(Vec3)found}");

        internal static Exception TakeError()
        {
            Assert.Equal(1, Player.Errors.Count);
            Exception error = Player.Errors[0];
            Player.Errors.Clear();
            return error;
        }

        // Every test must also log no error, and leave nothing behind.
        private static void CleanUp()
        {
            Player.Unload();
            Lifetime.Begin();
            Exception[] errors = Player.Errors.ToArray();
            Player.Errors.Clear();
            Assert.That(errors.Length == 0, string.Join("\n", (object[])errors));
            Assert.Equal(0, Player.NativeArrays);
        }
    }
}
