using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Threading;
using System.Threading.Tasks;
using static Dolmen.Tests.Fixture;

namespace Dolmen.Tests
{
    public static class CallbackTests
    {
        private delegate IntPtr Allocate(IntPtr context, ulong size, ulong alignment);

        private delegate void Deallocate(IntPtr context, IntPtr block, ulong size, ulong alignment);

        public static void AQueryScopeHidesBodiesAndKeepsWhatItsPredicateThrows()
        {
            using World world = Grounded();
            BodyId top = Cube(world, 0, 9), middle = Cube(world, 0, 6), bottom = Cube(world, 0, 3);
            using (QueryScope scope = new(new[] { top }, (body, _, _) => body != middle))
            {
                GC.Collect();
                Assert.Equal(bottom, world.CastRay(Down(0, 0), scope.Filter).Body);
            }
            QueryScope broken = new(default, (_, _, _) => throw new FormatException());
            Assert.That(world.CastRay(Down(0, 0), broken.Filter).Body.IsNull);
            Assert.Throws<FormatException>(broken.Dispose);
        }

        public static void AContactCallbackOutlivesACollectionAndEditsOrRefuses()
        {
            using World world = Grounded();
            BodyId ghost = Cube(world, -3, 1, ColliderOptions.Callback);
            BodyId carried = Cube(world, 3, 0.5, ColliderOptions.Callback);
            float belt = 1;
            world.SetContactCallback((ref ContactEdit contact) =>
            {
                contact.SurfaceVelocity.Z = belt * contact.Normal.Y;
                return contact.Position.X > 0;
            });
            GC.Collect();
            GC.WaitForPendingFinalizers();
            Run(world, 64);
            Assert.That(world.GetPose(ghost).Position.Y < -3);
            Assert.Near(1, world.GetVelocity(carried).Linear.Z, 0.01);
        }

        public static void ACallbacksExceptionComesOutOfTheStepOnceAndHarmsNothing()
        {
            using World world = Grounded(), plain = Grounded();
            Cube(world, 0, 0.5, ColliderOptions.Callback);
            Cube(plain, 0, 0.5, ColliderOptions.Callback);
            plain.SetContactCallback((ref ContactEdit _) => true);
            world.SetContactCallback((ref ContactEdit _) => throw new FormatException());
            Assert.Throws<FormatException>(() => world.Step(Step));
            world.SetContactCallback((ref ContactEdit _) => true);
            Run(world, 1);
            Run(plain, 2);
            Assert.Equal(plain.GetHash(), world.GetHash());
        }

        public static void EveryKindOfWorkerCallsBackAndGivesTheSameHash()
        {
            using World alone = Crowd(1), builtIn = Crowd(4), hosted = Crowd(4);
            List<Task> jobs = new();
            hosted.SetJobSystem((token, count) =>
            {
                for (int job = 0; job < count; job++)
                {
                    jobs.Add(Task.Run(() => Library.RunWorker(token)));
                }
            });
            foreach (World world in new[] { alone, builtIn, hosted })
            {
                int open = 0, begun = 0;
                world.SetContactCallback((ref ContactEdit _) => true);
                world.SetProfiler(
                    name =>
                    {
                        Interlocked.Increment(ref begun);
                        Interlocked.Increment(ref open);
                        return (ulong)name.Length;
                    },
                    (name, zone) => Interlocked.Add(ref open, zone == (ulong)name.Length ? -1 : 0));
                Run(world, 10);
                Assert.That(begun > 10 && open == 0);
                Assert.Equal(alone.GetHash(), world.GetHash());
            }
            Task.WaitAll(jobs.ToArray());
            Assert.That(jobs.Count > 0);
        }

        public static void TheLogHearsOfFailuresUntilTheLibraryIsDetached()
        {
            List<Status> heard = new();
            Library.SetLogCallback((status, message) =>
            {
                heard.Add(status);
                throw new FormatException(message);
            });
            DolmenException error = Assert.Throws<DolmenException>(() => Geometry.CreateSphere(-1));
            Assert.Equal(error.Message, error.InnerException.Message);
            Library.Detach();
            Assert.That(Assert.Throws<DolmenException>(() => Geometry.CreateSphere(-1)).InnerException == null);
            Assert.That(heard.Count == 1 && heard[0] == Status.OutOfRange);
        }

        public static void AnAllocatorThatRefusesFailsTheCall()
        {
            Allocate refuse = (_, _, _) => IntPtr.Zero;
            Deallocate ignore = (_, _, _, _) => { };
            Library.SetAllocator(
                Marshal.GetFunctionPointerForDelegate(refuse),
                Marshal.GetFunctionPointerForDelegate(ignore),
                IntPtr.Zero);
            Status status = Assert.Throws<DolmenException>(() => World.Create(WorldDef.Default)).Status;
            Library.SetAllocator(IntPtr.Zero, IntPtr.Zero, IntPtr.Zero);
            GC.KeepAlive((refuse, ignore));
            Assert.Equal(Status.OutOfMemory, status);
        }

        private static World Crowd(uint threads)
        {
            World world = Grounded(threads);
            for (int index = 0; index < 1000; index++)
            {
                Cube(world, 2 * index, 0.5, ColliderOptions.Callback);
            }
            return world;
        }
    }
}
