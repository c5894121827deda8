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

        public static void ABatchedObjectKeepsItsOwnMesh()
        {
            Mesh mesh = new() { vertices = new Vector3[] { new(0, 0, 0), new(0, 0, 2), new(2, 0, 0) } };
            mesh.triangles = new[] { 0, 1, 2 };
            GameObject level = At(0, 0);
            DolmenMeshCollider Tile(float x, bool isActive)
            {
                GameObject tile = At(x, 1, 0, level.transform).AddComponent<Renderer>().gameObject;
                tile.AddComponent<MeshFilter>().sharedMesh = mesh;
                tile.SetActive(isActive);
                return tile.AddComponent<DolmenMeshCollider>();
            }
            // One is batched by a script after it was enabled, one by a build, and one before it had a collider.
            Tile(10, true);
            DolmenMeshCollider built = Tile(20, false), late = Tile(30, false);
            built.enabled = late.enabled = false;
            built.gameObject.isStatic = true;
            new StaticMeshes().OnProcessScene(level.scene, null);
            built.gameObject.SetActive(true);
            late.gameObject.SetActive(true);
            StaticBatchingUtility.Combine(level);
            built.enabled = late.enabled = true;
            Assert.Near(1, HeightAt(10.5f, 0.5f), 1e-5);
            Assert.Near(1, HeightAt(20.5f, 0.5f), 1e-5);
            Assert.Near(-1, HeightAt(40.5f, 0.5f), 0);
            Assert.That(TakeError().Message.Contains("batching"));
        }

        public static void ACastWithNoDirectionFindsNothingAndAShortOneStillAims()
        {
            DolmenWorld world = Ground().World;
            DolmenHit[] hits = new DolmenHit[1];
            DolmenShape ball = DolmenShape.Sphere(Vector3.up, 0.5f);
            Assert.That(!world.Raycast(Vector3.up, Vector3.zero, out _) && !world.Cast(ball, Vector3.zero, out _));
            Assert.Equal(0, world.RaycastAll(Vector3.up, Vector3.zero, hits) + world.CastAll(ball, Vector3.zero, hits));
            Assert.That(!world.Raycast(Vector3.up, Vector3.down, out _, -1));
            Assert.That(world.Raycast(Vector3.up, Vector3.down * 1e-7f, out _));
        }

        public static void OnlyCastsSkipIgnoreRaycastAndOnlyByDefault()
        {
            DolmenBoxCollider ground = Ground();
            ground.gameObject.layer = 2;
            DolmenShape ball = DolmenShape.Sphere(Vector3.up, 2);
            Assert.That(!ground.World.Raycast(Vector3.up, Vector3.down, out _));
            Assert.That(!ground.World.Cast(ball, Vector3.down, out _));
            Assert.That(ground.World.Raycast(Vector3.up, Vector3.down, out _, layerMask: ~0));
            Assert.Equal(1, ground.World.Overlap(ball, new DolmenHit[1]));
        }

        public static void ABodyThatGrowsFromNothingHasItsCollider()
        {
            Ground();
            DolmenBody cube = Cube(0, 1);
            for (int step = 0; step <= 32; step++)
            {
                cube.transform.localScale = Vector3.one * (step / 16f);
                Play(Step);
            }
            Play(2);
            Assert.Near(1, cube.Position.y, 0.01);
            Assert.Near(2, HeightAt(cube.Position.x, cube.Position.z), 0.01);
        }

        public static void AColliderFollowsItsTransformAndThoseAbove()
        {
            GameObject holder = At(0, 0);
            DolmenBoxCollider box = At(0, 1, 0, holder.transform).AddComponent<DolmenBoxCollider>();
            DolmenBody sleeper = Cube(0, 2);
            Play(2);
            Assert.That(!sleeper.IsAwake);
            holder.transform.position = new Vector3(10, 0, 0);
            holder.transform.localScale = new Vector3(1, 4, 1);
            Play(1);
            Assert.Near(6, HeightAt(10, 0), 1e-4);
            Assert.That(sleeper.Position.y < 0, "what lay on it falls");

            box.transform.localPosition = new Vector3(5, 1, 0);
            box.World.SyncTransforms();
            Assert.Near(6, HeightAt(15, 0), 1e-4);
            box.World.WatchTransforms = false;
            box.transform.localPosition = Vector3.zero;
            Play(Step);
            Assert.Near(6, HeightAt(15, 0), 1e-4);
        }

        public static void AColliderMovesWithinItsBodyAndLetsItSleep()
        {
            Ground();
            DolmenBody body = Cube(0, 3);
            DolmenBoxCollider arm = At(1, 3, 0, body).AddComponent<DolmenBoxCollider>();
            Play(3);
            Assert.That(!body.IsAwake);
            arm.transform.localPosition = new Vector3(4, 0, 0);
            Play(Step);
            Near(new Vector3(2, 0, 0), body.CenterOfMass, 1e-3);
        }

        public static void EachOfManyCollidersIsWatchedAsOthersComeAndGo()
        {
            GameObject[] boxes = Enumerable.Range(0, 150).Select(index => At(2 * index, 0)).ToArray();
            Array.ForEach(boxes, box => box.AddComponent<DolmenBoxCollider>());
            Play(Step);
            for (int index = 0; index < boxes.Length; index++)
            {
                boxes[index].SetActive(index % 3 != 0);
                boxes[index].transform.position += Vector3.up * (index / 10f);
            }
            Play(Step);
            for (int index = 0; index < boxes.Length; index++)
            {
                Assert.Near(index % 3 == 0 ? -1 : 0.5 + (index / 10.0), HeightAt(2 * index, 0), 1e-4);
            }
        }

        public static void TheLayerMatrixAppliesAndMayChangeInPlay()
        {
            Ground().gameObject.layer = 8;
            DolmenBody ghost = Cube(0, 0.5f), solid = Cube(3, 0.5f);
            DolmenCharacter walker = At(6, 0).AddComponent<DolmenCharacter>();
            ghost.gameObject.layer = walker.gameObject.layer = 31;
            ghost.World.UsesLayerMatrix = false;
            Physics.IgnoreLayerCollision(8, 31);
            Play(2);
            Assert.That(ghost.Position.y > 0 && walker.IsGrounded);
            ghost.World.UsesLayerMatrix = true;
            Play(1);
            Assert.That(ghost.Position.y < -3 && walker.Position.y < -3 && solid.Position.y > 0);
            Physics.IgnoreLayerCollision(0, 8);
            Play(1);
            Assert.That(solid.Position.y < -3);
        }

        public static void AMaterialIsSharedAndItsEditsReachItsColliders()
        {
            DolmenMaterial ice = ScriptableObject.CreateInstance<DolmenMaterial>();
            (ice.Friction, ice.FrictionCombine) = (0.1f, Combine.Minimum);
            DolmenBoxCollider ground = Ground();
            DolmenBody cube = Cube(0, 0.5f);
            double Slowing()
            {
                cube.Velocity = Vector3.right * 8;
                Play(0.5f);
                return (8 - cube.Velocity.x) / (0.5 * G);
            }
            ground.Material = cube.GetComponent<DolmenCollider>().Material = ice;
            Assert.Near(0.1, Slowing(), 0.01);
            ice.Friction = 0.3f;
            cube.GetComponent<DolmenCollider>().Material = null;
            Assert.Near(0.3, Slowing(), 0.01);
            uint number = ground.World.Core.GetDef(ground.Id).Material;
            ground.Material = null;
            Assert.Near(0.6, Slowing(), 0.02);
            ground.World.Core.GetMaterial(number, out bool isDefined);
            Assert.That(!isDefined);
        }

        public static void ANumberedMaterialFromAScriptIsLeftAlone()
        {
            DolmenBoxCollider ground = Ground();
            ColliderDef def = ground.World.Core.GetDef(ground.Id);
            def.Material = 7;
            ground.World.Core.SetDef(ground.Id, def);
            ground.Density = 5;
            Assert.Equal(7u, ground.World.Core.GetDef(ground.Id).Material);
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
