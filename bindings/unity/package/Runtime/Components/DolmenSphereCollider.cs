using UnityEngine;

namespace Dolmen
{
    /// <summary>A ball.</summary>
    [AddComponentMenu("Dolmen/Sphere Collider")]
    public sealed class DolmenSphereCollider : DolmenCollider
    {
        [SerializeField]
        private Vector3 center;

        [SerializeField, Min(0.0001f)]
        private float radius = 0.5f;

        /// <summary>In the object's own space.</summary>
        public Vector3 Center { get => center; set => Reshape(ref center, value); }

        /// <summary>Before the transform's scale.</summary>
        public float Radius { get => radius; set => Reshape(ref radius, value); }

        private protected override void Fit(Mesh mesh)
        {
            Vector3 size = Shapes.Solid(mesh.bounds.size);
            (Center, Radius) = (mesh.bounds.center, Mathf.Max(size.x, Mathf.Max(size.y, size.z)) / 2);
        }

        private protected override Geometry CreateGeometry() => Geometry.CreateSphere(radius);

        private protected override void Place(ref ColliderDef def, in Frame owner, Vector3 scale) =>
            Placement.Shape(ref def, owner, scale, center, LocalAxis.Y);
    }
}
