using System;
using System.Linq;
using StandIn;
using UnityEngine;
using static Dolmen.Tests.Scene;

namespace Dolmen.Tests
{
    public static class ColliderTests
    {
        public static void ShapesTakeTheirObjectsScaleCentreAndDirection()
        {
            foreach (LocalAxis axis in new[] { LocalAxis.X, LocalAxis.Y, LocalAxis.Z })
            {
                GameObject holder = At(0, 0);
                holder.transform.localScale = new Vector3(2, 3, 4);
                DolmenCapsuleCollider capsule = holder.AddComponent<DolmenCapsuleCollider>();
                (capsule.Direction, capsule.Height, capsule.Center) = (axis, 6, new Vector3(0, 1, 0));
                float Reach(Vector3 along)
                {
                    DolmenWorld.Main.Raycast((Vector3.up * 3) + (along * 50), -along, out DolmenHit hit);
                    return 50 - hit.Distance;
                }
                Assert.Near(2 * (axis == LocalAxis.X ? 3 : 0.5), Reach(Vector3.right), 1e-3);
                Assert.Near(3 * (axis == LocalAxis.Y ? 3 : 0.5), Reach(Vector3.up), 1e-3);
                Assert.Near(4 * (axis == LocalAxis.Z ? 3 : 0.5), Reach(Vector3.forward), 1e-3);
                UnityEngine.Object.Destroy(holder);
            }
        }

        public static void AMeshFacesTheWayThatItIsDrawnAndIsCookedOnce()
        {
            // Clockwise from above in left-handed axes, which is the side that Unity draws.
            Mesh mesh = new() { vertices = new Vector3[] { new(0, 0, 0), new(0, 0, 9), new(9, 0, 0) } };
            mesh.triangles = new[] { 0, 1, 2 };
            DolmenMeshCollider low = At(0, 1).AddComponent<DolmenMeshCollider>();
            low.gameObject.AddComponent<MeshFilter>().sharedMesh = mesh;
            At(20, 2).AddComponent<DolmenMeshCollider>().Mesh = mesh;
            Assert.Near(1, HeightAt(1, 1), 1e-5);
            Assert.That(!DolmenWorld.Main.Raycast(new Vector3(1, 0, 1), Vector3.up, out _));
            Library.ListGeometries(default(Span<Geometry>), out int handles);
            Assert.Equal(1, handles);

            mesh.vertices = mesh.vertices.Select(vertex => vertex + (Vector3.up * 5)).ToArray();
            low.Refresh();
            Assert.Near(6, HeightAt(1, 1), 1e-5);
            Assert.Near(2, HeightAt(21, 1), 1e-5);
        }

        public static void ABadColliderIsReportedAndTheRestCarryOn()
        {
            Mesh mesh = new() { vertices = new Vector3[] { new(0, 0, 0), new(0, 0, 1), new(1, 0, 0), new(0, 1, 0) } };
            mesh.triangles = new[] { 0, 1, 1 };
            DolmenMeshCollider bad = At(5, 1).AddComponent<DolmenMeshCollider>();
            bad.Mesh = mesh;
            DolmenBody body = bad.gameObject.AddComponent<DolmenBody>();
            Ground();
            Assert.Near(0, HeightAt(0, 0), 1e-5);
            Assert.Equal(Status.BadGeometry, ((DolmenException)TakeError()).Status);
            bad.Shape = MeshShape.Hull;
            Assert.That(!bad.Id.IsNull);
            Play(2);
            Assert.Near(0, body.Position.y, 0.01);
        }

        public static void ATerrainHasItsHeightsHolesAndEdits()
        {
            TerrainData data = new() { size = new Vector3(32, 10, 64) };
            data.SetHeights(3, 5, new[,] { { 0.4f } });
            data.SetHoles(20, 1, new[,] { { false } });
            GameObject land = At(100, 1, 200);
            land.transform.rotation = Quaternion.AngleAxis(30, Vector3.up);
            land.AddComponent<Terrain>().terrainData = data;
            land.AddComponent<DolmenTerrainCollider>();
            Assert.Near(5, HeightAt(103, 210), 0.01);
            Assert.Near(-1, HeightAt(120.5f, 203), 0);
            // The middles of two cells: the peak is on the diagonal of the first, and off that of the second.
            Assert.Near(3, HeightAt(103.5f, 211), 0.01);
            Assert.Near(1, HeightAt(102.5f, 211), 0.01);

            data.SetHeights(10, 20, new[,] { { 0.1f, 0.2f, 0.3f }, { 0.5f, 0.6f, 0.7f } });
            Assert.Near(4, HeightAt(112, 240), 0.01);
            Assert.Near(6, HeightAt(110, 242), 0.01);
            Assert.Near(-1, HeightAt(120.5f, 203), 0);
        }

        public static void LayersAndIgnoredPairsLetBodiesThrough()
        {
            DolmenBoxCollider ground = Ground();
            ground.gameObject.layer = 31;
            DolmenBody stopped = Cube(0, 1), masked = Cube(3, 1), ignored = Cube(6, 1);
            masked.GetComponent<DolmenCollider>().CollidesWith = ~(1 << 31);
            ignored.GetComponent<DolmenCollider>().Ignore(ground);
            Play(1);
            Assert.That(stopped.Position.y > 0 && masked.Position.y < -3 && ignored.Position.y < -3);
            Assert.That(DolmenWorld.Main.Raycast(Vector3.up * 5, Vector3.down, out DolmenHit hit, layerMask: 1 << 31));
            Assert.That(hit.Target.Collider == ground);
        }

        public static void QueriesFindTheComponentsInOrder()
        {
            DolmenCollider near = At(5, 0).AddComponent<DolmenBoxCollider>();
            DolmenCollider far = At(9, 0).AddComponent<DolmenCylinderCollider>();
            At(2, 0).AddComponent<DolmenSphereCollider>().IsTrigger = true;
            DolmenWorld world = DolmenWorld.Main;
            DolmenHit[] hits = new DolmenHit[4];
            Assert.Equal(2, world.RaycastAll(Vector3.zero, Vector3.right * 7, hits));
            Assert.That(hits[0].Target.Collider == near && hits[1].Target.Collider == far);
            Assert.Equal(3, world.RaycastAll(Vector3.zero, Vector3.right, hits, seesTriggers: true));
            Assert.Equal(1, world.RaycastAll(Vector3.zero, Vector3.right, hits.AsSpan(0, 1)));

            DolmenShape capsule = DolmenShape.Capsule(-Vector3.right, Vector3.right, 0.25f);
            Assert.That(world.Cast(capsule, Vector3.right, out DolmenHit hit));
            Assert.Near(4.5 - 1.25, hit.Distance, 1e-3);
            Near(-Vector3.right, hit.Normal, 1e-3);
            Assert.Equal(2, world.CastAll(DolmenShape.Sphere(Vector3.zero, 0.25f), Vector3.right, hits));
            Assert.Equal(2,
                world.Overlap(DolmenShape.Box(new Vector3(7, 0, 0), new Vector3(2, 1, 1), Quaternion.identity), hits));
            Assert.That(world.FindClosestPoint(new Vector3(5, 3, 0), out hit));
            Near(new Vector3(5, 0.5f, 0), hit.Point, 1e-4);
        }

        public static void GizmosOutlineTheShapes()
        {
            DolmenBoxCollider box = At(0, 0).AddComponent<DolmenBoxCollider>();
            box.Size = new Vector3(1, 2, 4);
            Player.Send(box, "OnDrawGizmosSelected");
            Assert.Equal(4, Player.Lines.Distinct().Max(line => (line.Item1 - line.Item2).magnitude));
            Player.Lines.Clear();
            // As the inspector's "Everything" sets it.
            box.World.Gizmos = (DrawOptions)~0;
            Player.Send(box.World, "OnDrawGizmos");
            box.World.Gizmos = DrawOptions.Shapes;
            Player.Lines.Clear();
            Player.Send(box.World, "OnDrawGizmos");
            Assert.Near(4 * (1 + 2 + 4), Player.Lines.Sum(line => (line.Item1 - line.Item2).magnitude), 1e-4);
        }
    }
}
