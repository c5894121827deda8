using System;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using System.Threading;
using AOT;

namespace Dolmen
{
    /// <summary>Says whether a query sees a collider. It may read worlds, but not change them.</summary>
    public delegate bool QueryPredicate(BodyId body, ColliderId collider, ulong userData);

    /// <summary>Adds a list of ignored bodies and a predicate to query filters. Keep one for as long as its filters are
    /// in use.</summary>
    public sealed unsafe class QueryScope : IDisposable
    {
        // A function pointer does not keep its delegate alive.
        private static readonly Native.QueryCallback onCollider = OnCollider;

        private readonly QueryPredicate predicate;
        private readonly int ignoredCount;
        private GCHandle self;
        private GCHandle ignored;
        private ExceptionDispatchInfo failure;

        /// <summary>It copies the bodies. The predicate may be null.</summary>
        public QueryScope(ReadOnlySpan<BodyId> ignoredBodies, QueryPredicate predicate = null)
        {
            this.predicate = predicate;
            ignoredCount = ignoredBodies.Length;
            ignored = GCHandle.Alloc(Native.Pinnable(ignoredBodies).ToArray(), GCHandleType.Pinned);
            self = GCHandle.Alloc(this);
        }

        /// <summary>The default filter, with this scope's bodies and predicate.</summary>
        public QueryFilter Filter => Extend(QueryFilter.Default);

        /// <summary>A filter, with this scope's bodies and predicate. It must not be used once this is disposed.
        /// </summary>
        public QueryFilter Extend(QueryFilter filter)
        {
            if (!self.IsAllocated)
            {
                throw new ObjectDisposedException(nameof(QueryScope));
            }
            filter.IgnoredBodies = (BodyId*)ignored.AddrOfPinnedObject();
            filter.IgnoredCount = (uint)ignoredCount;
            filter.Callback = Native.Entry(predicate, onCollider);
            filter.Context = (ulong)(long)GCHandle.ToIntPtr(self);
            return filter;
        }

        /// <summary>Throws the first exception of the predicate since the last call, if there was one. A collider for
        /// which it threw was hidden.</summary>
        public void ThrowFailure() => Interlocked.Exchange(ref failure, null)?.Throw();

        /// <summary>Frees the scope, and then does as <see cref="ThrowFailure"/>.</summary>
        public void Dispose()
        {
            if (self.IsAllocated)
            {
                self.Free();
                ignored.Free();
            }
            ThrowFailure();
        }

        // No exception may unwind into the library.
        [MonoPInvokeCallback(typeof(Native.QueryCallback))]
        private static uint OnCollider(ulong context, BodyId body, ColliderId collider, ulong userData)
        {
            var scope = (QueryScope)GCHandle.FromIntPtr((IntPtr)(long)context).Target;
            try
            {
                return scope.predicate(body, collider, userData) ? 1u : 0u;
            }
            catch (Exception exception)
            {
                Interlocked.CompareExchange(ref scope.failure, ExceptionDispatchInfo.Capture(exception), null);
                return 0;
            }
        }
    }
}
