using System.Linq;
using N = System.Numerics;

namespace UnityEngine
{
    public sealed class Mesh : Object
    {
        public Vector3[] vertices { get; set; }
        public int[] triangles { get; set; }
        public bool isReadable => true;

        public Bounds bounds
        {
            get
            {
                N.Vector3 low = vertices.Select(vertex => vertex.Value).Aggregate(N.Vector3.Min);
                N.Vector3 high = vertices.Select(vertex => vertex.Value).Aggregate(N.Vector3.Max);
                return new Bounds { center = new((low + high) / 2), size = new(high - low) };
            }
        }
    }

    public class ScriptableObject : Object
    {
        public static T CreateInstance<T>() where T : ScriptableObject => System.Activator.CreateInstance<T>();
    }

    public class Renderer : Component
    {
        public bool isPartOfStaticBatch { get; internal set; }
    }

    public static class StaticBatchingUtility
    {
        // As Unity does, it gives every filter one mesh of them all, in the world's space.
        public static void Combine(GameObject staticBatchRoot)
        {
            MeshFilter[] filters = staticBatchRoot.GetComponentsInChildren<MeshFilter>(false);
            Vector3[] corners = filters.SelectMany(filter => filter.sharedMesh.triangles.Select(
                index => filter.transform.TransformPoint(filter.sharedMesh.vertices[index]))).ToArray();
            Mesh combined = new() { vertices = corners, triangles = Enumerable.Range(0, corners.Length).ToArray() };
            foreach (MeshFilter filter in filters)
            {
                filter.sharedMesh = combined;
                filter.GetComponent<Renderer>().isPartOfStaticBatch = true;
            }
        }
    }

    public sealed class MeshFilter : Component
    {
        public Mesh sharedMesh { get; set; }
    }

    public sealed class Terrain : Behaviour
    {
        public TerrainData terrainData { get; set; }
    }

    public static class TerrainCallbacks
    {
        public delegate void HeightmapChangedCallback(Terrain terrain, RectInt heightRegion, bool synched);

        public static event HeightmapChangedCallback heightmapChanged;

        internal static void Announce(TerrainData data, RectInt region)
        {
            foreach (GameObject candidate in StandIn.Player.Objects)
            {
                if (candidate.TryGetComponent(out Terrain terrain) && terrain.terrainData == data)
                {
                    heightmapChanged?.Invoke(terrain, region, true);
                }
            }
        }
    }

    public sealed class TerrainData : Object
    {
        private readonly float[,] samples = new float[33, 33];
        private readonly bool[,] cells = Copy(new bool[32, 32], (z, x) => true);

        public int heightmapResolution => 33;
        public Vector3 size { get; set; }

        public float[,] GetHeights(int xBase, int yBase, int width, int height) =>
            Copy(new float[height, width], (z, x) => samples[yBase + z, xBase + x]);

        public bool[,] GetHoles(int xBase, int yBase, int width, int height) =>
            Copy(new bool[height, width], (z, x) => cells[yBase + z, xBase + x]);

        public void SetHeights(int xBase, int yBase, float[,] heights)
        {
            Copy(heights, (z, x) => samples[yBase + z, xBase + x] = heights[z, x]);
            RectInt area = new() { x = xBase, y = yBase, width = heights.GetLength(1), height = heights.GetLength(0) };
            TerrainCallbacks.Announce(this, area);
        }

        public void SetHoles(int xBase, int yBase, bool[,] holes) =>
            Copy(holes, (z, x) => cells[yBase + z, xBase + x] = holes[z, x]);

        private static T[,] Copy<T>(T[,] grid, System.Func<int, int, T> source)
        {
            for (int index = 0, width = grid.GetLength(1); index < grid.Length; index++)
            {
                grid[index / width, index % width] = source(index / width, index % width);
            }
            return grid;
        }
    }
}
