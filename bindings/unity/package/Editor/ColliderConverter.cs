using System;
using System.Collections.Generic;
using System.IO;
using UnityEditor;
using UnityEngine;
#if !UNITY_6000_0_OR_NEWER
using PhysicsMaterial = UnityEngine.PhysicMaterial;
#endif

namespace Dolmen
{
    // Makes our collider for one of Unity's, and our material asset beside each of Unity's.
    internal sealed class ColliderConverter
    {
        private readonly Dictionary<PhysicsMaterial, DolmenMaterial> materials = new();

        internal static string FindObstacle(Collider collider) => collider switch
        {
            BoxCollider or SphereCollider or CapsuleCollider => null,
            MeshCollider mesh => mesh.sharedMesh == null || !mesh.sharedMesh.isReadable
                ? "needs a mesh with Read/Write enabled"
                : null,
            _ => IsTerrain(collider) ? null : "has no counterpart",
        };

        internal void Add(Collider old)
        {
            DolmenCollider collider = AddShape(old);
            collider.IsTrigger = old.isTrigger;
            collider.enabled = old.enabled;
            collider.Material = old.sharedMaterial == null ? null : Find(old.sharedMaterial);
#if UNITY_2022_2_OR_NEWER
            Rigidbody body = old.GetComponentInParent<Rigidbody>(true);
            collider.CollidesWith = ~(old.excludeLayers.value | (body == null ? 0 : body.excludeLayers.value));
#endif
        }

        // By name, since its type is in a module that a project may have left out.
        private static bool IsTerrain(Collider collider) =>
            collider.GetType().Name == "TerrainCollider" && collider.TryGetComponent(out Terrain _);

        private static DolmenCollider AddShape(Collider old)
        {
            Vector3 scale = old.transform.lossyScale;
            scale = new Vector3(Mathf.Abs(scale.x), Mathf.Abs(scale.y), Mathf.Abs(scale.z));
            switch (old)
            {
                case BoxCollider from:
                    DolmenBoxCollider box = Undo.AddComponent<DolmenBoxCollider>(old.gameObject);
                    Vector3 size = new(Mathf.Abs(from.size.x), Mathf.Abs(from.size.y), Mathf.Abs(from.size.z));
                    (box.Center, box.Size) = (from.center, Shapes.Solid(size));
                    return box;
                case SphereCollider from:
                    DolmenSphereCollider sphere = Undo.AddComponent<DolmenSphereCollider>(old.gameObject);
                    (sphere.Center, sphere.Radius) = (from.center, from.radius);
                    WarnIfStretched(old, scale);
                    return sphere;
                case CapsuleCollider from:
                    DolmenCapsuleCollider capsule = Undo.AddComponent<DolmenCapsuleCollider>(old.gameObject);
                    (capsule.Center, capsule.Radius, capsule.Height) = (from.center, from.radius, from.height);
                    capsule.Direction = (LocalAxis)from.direction;
                    WarnIfStretched(old, scale);
                    return capsule;
                case MeshCollider from:
                    DolmenMeshCollider mesh = Undo.AddComponent<DolmenMeshCollider>(old.gameObject);
                    (mesh.Mesh, mesh.Shape) = (from.sharedMesh, from.convex ? MeshShape.Hull : MeshShape.Triangles);
                    return mesh;
                default:
                    return Undo.AddComponent<DolmenTerrainCollider>(old.gameObject);
            }
        }

        private static void WarnIfStretched(Collider old, Vector3 scale)
        {
            if (Mathf.Abs(scale.x - scale.y) + Mathf.Abs(scale.x - scale.z) > 0.01f * scale.x)
            {
                Debug.LogWarning("This collider now stretches with its uneven scale. Unity kept it round.",
                    old.gameObject);
            }
        }

        // The two have the same names for their modes, in different orders.
        private static Combine ToCombine(Enum mode) => (Combine)Enum.Parse(typeof(Combine), mode.ToString());

        private DolmenMaterial Find(PhysicsMaterial old)
        {
            if (materials.TryGetValue(old, out DolmenMaterial material))
            {
                return material;
            }
            // A material of the scene's own, or of a package, gets one that the scene holds.
            string source = AssetDatabase.GetAssetPath(old);
            string path = source.StartsWith("Assets/", StringComparison.Ordinal)
                ? Path.ChangeExtension(source, null) + " (Dolmen).asset"
                : null;
            material = path == null ? null : AssetDatabase.LoadAssetAtPath<DolmenMaterial>(path);
            if (material == null)
            {
                material = ScriptableObject.CreateInstance<DolmenMaterial>();
                (material.name, material.Restitution) = (old.name, old.bounciness);
                (material.Friction, material.StaticFriction) = (old.dynamicFriction, old.staticFriction);
                material.FrictionCombine = ToCombine(old.frictionCombine);
                material.RestitutionCombine = ToCombine(old.bounceCombine);
                if (path != null)
                {
                    AssetDatabase.CreateAsset(material, AssetDatabase.GenerateUniqueAssetPath(path));
                }
            }
            return materials[old] = material;
        }
    }
}
