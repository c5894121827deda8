using UnityEngine;

namespace Dolmen
{
    /// <summary>A box.</summary>
    [AddComponentMenu("Dolmen/Box Collider")]
    public sealed class DolmenBoxCollider : DolmenCollider
    {
        [SerializeField]
        private Vector3 center;

        [SerializeField]
        private Vector3 size = Vector3.one;

        /// <summary>In the object's own space.</summary>
        public Vector3 Center { get => center; set => Reshape(ref center, value); }

        /// <summary>The whole edge lengths, before the transform's scale.</summary>
        public Vector3 Size { get => size; set => Reshape(ref size, value); }

        private protected override void Fit(Mesh mesh) =>
            (Center, Size) = (mesh.bounds.center, Shapes.Solid(mesh.bounds.size));

        private protected override Geometry CreateGeometry() => Shapes.Box(size);

        private protected override void Place(ref ColliderDef def, in Frame owner, Vector3 scale) =>
            Placement.Shape(ref def, owner, scale, center, LocalAxis.Y);
    }
}
