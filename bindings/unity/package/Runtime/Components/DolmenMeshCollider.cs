using System;
using System.Runtime.InteropServices;
using UnityEngine;

namespace Dolmen
{
    /// <summary>What a mesh collider makes of its mesh.</summary>
    public enum MeshShape
    {
        /// <summary>The front of each triangle. On a dynamic body, hulls are cheaper.</summary>
        Triangles,

        /// <summary>The same, with both sides.</summary>
        TwoSidedTriangles,

        /// <summary>The convex hull.</summary>
        Hull,

        /// <summary>Up to 32 hulls that fill a closed mesh. Finding them can take seconds.</summary>
        Hulls,
    }

    /// <summary>A shape from a mesh, which must have Read/Write enabled. Colliders with one mesh share the shape.
    /// </summary>
    [AddComponentMenu("Dolmen/Mesh Collider")]
    public sealed class DolmenMeshCollider : DolmenCollider
    {
        private static readonly SharedShapes<(Mesh, MeshShape)> shared = new(key => Cook(key.Item1, key.Item2));

        [SerializeField, Tooltip("It must have Read/Write enabled. If empty, the Mesh Filter's is used.")]
        private Mesh mesh;

        [SerializeField, Tooltip("Hull or Hulls is cheaper on a dynamic body.")]
        private MeshShape shape;

        private SharedShapes<(Mesh, MeshShape)>.Share share;

        // The filter's mesh from before a script batched it.
        private Mesh beforeBatching;

        /// <summary>If null, the mesh of the object's <c>MeshFilter</c> is used. After changing the mesh itself, call
        /// <see cref="Refresh"/>.</summary>
        public Mesh Mesh { get => mesh; set => Reshape(ref mesh, value); }

        /// <summary>What to make of the mesh.</summary>
        public MeshShape Shape { get => shape; set => Reshape(ref shape, value); }

        private Mesh Source => mesh != null ? mesh : IsBatched ? beforeBatching : UnbatchedMesh;

        /// <inheritdoc/>
        public override void Refresh()
        {
            if (share != null)
            {
                shared.Forget(share);
            }
            base.Refresh();
        }

        // Before the editor batches a scene.
        internal void KeepFilterMesh() => mesh = Source;

        private protected override void Fit(Mesh source) => Mesh = source;

        private protected override void Enabled() => beforeBatching = IsBatched ? beforeBatching : UnbatchedMesh;

        private protected override Geometry CreateGeometry() => Cook(Source, shape);

        private protected override Geometry AcquireGeometry()
        {
            Enabled();
            if (Source == null && IsBatched)
            {
                throw new InvalidOperationException("Static batching has replaced the filter's mesh. Set Mesh.");
            }
            SharedShapes<(Mesh, MeshShape)>.Share next = shared.Acquire((Source, shape));
            Disabled();
            share = next;
            return share.Geometry;
        }

        private protected override void ReleaseGeometry(Geometry geometry)
        {
        }

        private protected override void Disabled()
        {
            if (share != null)
            {
                shared.Release(share);
                share = null;
            }
        }

        private protected override void Place(ref ColliderDef def, in Frame owner, Vector3 scale) =>
            Placement.Shape(ref def, owner, scale, default, LocalAxis.Y);

        private protected override void DrawOutline()
        {
            if (Source != null)
            {
                base.DrawOutline();
            }
        }

        private static Geometry Cook(Mesh mesh, MeshShape shape)
        {
            if (mesh == null || (!mesh.isReadable && Application.isPlaying))
            {
                throw new InvalidOperationException("A mesh collider needs a mesh with Read/Write enabled.");
            }
            ReadOnlySpan<Vec3> points = MemoryMarshal.Cast<Vector3, Vec3>(mesh.vertices.AsSpan());
            return shape switch
            {
                MeshShape.Hull => Geometry.CreateHull(points),
                MeshShape.Hulls => Geometry.CreateDecomposition(points, mesh.triangles, 32, 0.01f),
                MeshShape.TwoSidedTriangles => Geometry.CreateMesh(points, mesh.triangles, MeshOptions.TwoSided),
                _ => Geometry.CreateMesh(points, mesh.triangles),
            };
        }
    }
}
