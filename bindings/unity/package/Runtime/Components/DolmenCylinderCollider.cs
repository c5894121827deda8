using UnityEngine;

namespace Dolmen
{
    /// <summary>A true cylinder.</summary>
    [AddComponentMenu("Dolmen/Cylinder Collider")]
    public sealed class DolmenCylinderCollider : DolmenCollider
    {
        [SerializeField]
        private Vector3 center;

        [SerializeField, Min(0.0001f)]
        private float radius = 0.5f;

        [SerializeField, Min(0.0001f)]
        private float height = 2;

        [SerializeField]
        private LocalAxis direction = LocalAxis.Y;

        /// <summary>In the object's own space.</summary>
        public Vector3 Center { get => center; set => Reshape(ref center, value); }

        /// <summary>Before the transform's scale.</summary>
        public float Radius { get => radius; set => Reshape(ref radius, value); }

        /// <summary>Before the transform's scale.</summary>
        public float Height { get => height; set => Reshape(ref height, value); }

        /// <summary>The axis that it lies along.</summary>
        public LocalAxis Direction { get => direction; set => Reshape(ref direction, value); }

        private protected override void Fit(Mesh mesh)
        {
            Center = mesh.bounds.center;
            (Direction, Radius, Height) = Shapes.CylinderIn(Shapes.Solid(mesh.bounds.size));
        }

        private protected override Geometry CreateGeometry() => Geometry.CreateCylinder(radius, height / 2);

        private protected override void Place(ref ColliderDef def, in Frame owner, Vector3 scale) =>
            Placement.Shape(ref def, owner, scale, center, direction);
    }
}
