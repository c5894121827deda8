using System;
using UnityEngine;

namespace Dolmen
{
    public sealed partial class DolmenWorld
    {
        // The square of a shorter one loses precision in a float.
        private const float ShortestDirection = 1e-18f;

        private Hit[] found;

        /// <summary>Finds the closest hit along a ray. A ray that starts inside a solid does not hit that solid.
        /// </summary>
        public bool Raycast(
            Vector3 origin,
            Vector3 direction,
            out DolmenHit hit,
            float maxDistance = float.PositiveInfinity,
            int layerMask = Physics.DefaultRaycastLayers,
            bool seesTriggers = false)
        {
            hit = default;
            return Aim(ref direction, ref maxDistance) && Resolve(
                Core.CastRay(new WorldRay(origin, direction, maxDistance), Filter(layerMask, seesTriggers)), out hit);
        }

        /// <summary>Finds where a ray first hits each collider, nearest first, and gives the number that fitted.
        /// </summary>
        public int RaycastAll(
            Vector3 origin,
            Vector3 direction,
            Span<DolmenHit> hits,
            float maxDistance = float.PositiveInfinity,
            int layerMask = Physics.DefaultRaycastLayers,
            bool seesTriggers = false)
        {
            if (!Aim(ref direction, ref maxDistance))
            {
                return 0;
            }
            WorldRay ray = new(origin, direction, maxDistance);
            return Resolve(Core.CastRayAll(ray, ref found, Filter(layerMask, seesTriggers)), hits);
        }

        /// <summary>Finds the first thing that a shape meets as it moves. What it overlaps from the start is a hit at
        /// 0.</summary>
        public bool Cast(
            in DolmenShape shape,
            Vector3 direction,
            out DolmenHit hit,
            float maxDistance = float.PositiveInfinity,
            int layerMask = Physics.DefaultRaycastLayers,
            bool seesTriggers = false)
        {
            hit = default;
            using Geometry geometry = shape.CreateGeometry();
            QueryFilter filter = Filter(layerMask, seesTriggers);
            return Aim(ref direction, ref maxDistance)
                && Resolve(Core.CastShape(geometry, shape.Pose, direction, maxDistance, filter), out hit);
        }

        /// <summary>Finds where a moving shape first meets each collider, nearest first, and gives the number that
        /// fitted.</summary>
        public int CastAll(
            in DolmenShape shape,
            Vector3 direction,
            Span<DolmenHit> hits,
            float maxDistance = float.PositiveInfinity,
            int layerMask = Physics.DefaultRaycastLayers,
            bool seesTriggers = false)
        {
            using Geometry geometry = shape.CreateGeometry();
            QueryFilter filter = Filter(layerMask, seesTriggers);
            return Aim(ref direction, ref maxDistance)
                ? Resolve(Core.CastShapeAll(geometry, shape.Pose, direction, maxDistance, ref found, filter), hits)
                : 0;
        }

        /// <summary>Finds the colliders that a shape touches, deepest first, and gives the number that
        /// fitted.</summary>
        public int Overlap(
            in DolmenShape shape, Span<DolmenHit> hits, int layerMask = Physics.AllLayers, bool seesTriggers = false)
        {
            using Geometry geometry = shape.CreateGeometry();
            return Resolve(Core.Overlap(geometry, shape.Pose, ref found, Filter(layerMask, seesTriggers)), hits);
        }

        /// <summary>Finds the closest point on any collider's surface.</summary>
        public bool FindClosestPoint(
            Vector3 point,
            out DolmenHit hit,
            float maxDistance = float.PositiveInfinity,
            int layerMask = Physics.AllLayers,
            bool seesTriggers = false) =>
            Resolve(Core.FindClosestPoint(point, Reach(maxDistance), Filter(layerMask, seesTriggers)), out hit);

        /// <summary>The components behind a collider that <see cref="Core"/> has named.</summary>
        public DolmenTarget Find(ColliderId collider) => IsOpen ? Router.Find(collider) : default;

        // The library takes no infinity. Floats cannot place anything this far out.
        private static float Reach(float distance) => Math.Min(distance, (float)Library.MaxOffset);

        // As in Unity's own casts, one with no direction finds nothing. `normalized` would lose a short direction too.
        private static bool Aim(ref Vector3 direction, ref float distance)
        {
            float length = direction.magnitude;
            direction = new Vector3(direction.x / length, direction.y / length, direction.z / length);
            distance = Reach(distance);
            return length > ShortestDirection && distance >= 0;
        }

        private static QueryFilter Filter(int layerMask, bool seesTriggers)
        {
            QueryFilter filter = QueryFilter.Default;
            filter.Mask = (uint)layerMask;
            filter.SeesSensors = seesTriggers;
            return filter;
        }

        private bool Resolve(in Hit hit, out DolmenHit resolved)
        {
            resolved = new DolmenHit(Router.Find(hit.Collider), hit);
            return !hit.Body.IsNull;
        }

        private int Resolve(Span<Hit> hits, Span<DolmenHit> resolved)
        {
            int count = Math.Min(hits.Length, resolved.Length);
            for (int index = 0; index < count; index++)
            {
                Resolve(hits[index], out resolved[index]);
            }
            return count;
        }
    }
}
