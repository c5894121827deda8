using UnityEngine;

namespace Dolmen
{
    internal static class Outlines
    {
        internal static Color Color => new Color32(255, 170, 60, 255);

        internal static void Draw(Vec3[] ends, Matrix4x4 matrix)
        {
            Gizmos.color = Color;
            Gizmos.matrix = matrix;
            for (int index = 0; index < ends.Length; index += 2)
            {
                Gizmos.DrawLine(ends[index], ends[index + 1]);
            }
            Gizmos.matrix = Matrix4x4.identity;
        }
    }
}
