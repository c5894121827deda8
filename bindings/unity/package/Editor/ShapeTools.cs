using UnityEditor;
using UnityEditor.EditorTools;
using UnityEditor.IMGUI.Controls;
using UnityEngine;

namespace Dolmen
{
    // Handles in the Scene view, which offers the tool while such a component is selected.
    internal abstract class ShapeTool<T> : EditorTool where T : DolmenPart
    {
        public override GUIContent toolbarIcon => EditorGUIUtility.IconContent("EditCollider");

        public override void OnToolGUI(EditorWindow window)
        {
            foreach (Object selected in targets)
            {
                if (selected is not T part)
                {
                    continue;
                }
                // Colliders take their scale exactly, so their handles can work in the object's own space.
                Transform space = part.transform;
                Vector3 scale = space.lossyScale;
                if (scale.x * scale.y * scale.z == 0)
                {
                    continue;
                }
                using (new Handles.DrawingScope(Outlines.Color, Matrix4x4.TRS(space.position, space.rotation, scale)))
                {
                    EditorGUI.BeginChangeCheck();
                    Draw(part);
                    if (EditorGUI.EndChangeCheck())
                    {
                        Undo.RecordObject(part, "Edit " + typeof(T).Name);
                        Apply(part);
                        PrefabUtility.RecordPrefabInstancePropertyModifications(part);
                    }
                }
            }
        }

        protected abstract void Draw(T part);

        protected abstract void Apply(T part);
    }

    [EditorTool("Edit Dolmen Box", typeof(DolmenBoxCollider))]
    internal sealed class BoxTool : ShapeTool<DolmenBoxCollider>
    {
        private readonly BoxBoundsHandle handle = new();

        protected override void Draw(DolmenBoxCollider part)
        {
            (handle.center, handle.size) = (part.Center, part.Size);
            handle.DrawHandle();
        }

        protected override void Apply(DolmenBoxCollider part) =>
            (part.Center, part.Size) = (handle.center, Shapes.Solid(handle.size));
    }

    [EditorTool("Edit Dolmen Sphere", typeof(DolmenSphereCollider))]
    internal sealed class SphereTool : ShapeTool<DolmenSphereCollider>
    {
        private readonly SphereBoundsHandle handle = new();

        protected override void Draw(DolmenSphereCollider part)
        {
            (handle.center, handle.radius) = (part.Center, part.Radius);
            handle.DrawHandle();
        }

        protected override void Apply(DolmenSphereCollider part) =>
            (part.Center, part.Radius) = (handle.center, Mathf.Max(handle.radius, 0.001f));
    }

    [EditorTool("Edit Dolmen Capsule", typeof(DolmenCapsuleCollider))]
    internal sealed class CapsuleTool : ShapeTool<DolmenCapsuleCollider>
    {
        private readonly CapsuleBoundsHandle handle = new();

        protected override void Draw(DolmenCapsuleCollider part)
        {
            // The handle keeps the height above the diameter, so the radius comes first.
            handle.heightAxis = (CapsuleBoundsHandle.HeightAxis)part.Direction;
            (handle.center, handle.radius, handle.height) = (part.Center, part.Radius, part.Height);
            handle.DrawHandle();
        }

        protected override void Apply(DolmenCapsuleCollider part) =>
            (part.Center, part.Radius, part.Height) = (handle.center, Mathf.Max(handle.radius, 0.001f), handle.height);
    }

    // Unity has no handle for a cylinder, so this is the box around it.
    [EditorTool("Edit Dolmen Cylinder", typeof(DolmenCylinderCollider))]
    internal sealed class CylinderTool : ShapeTool<DolmenCylinderCollider>
    {
        private readonly BoxBoundsHandle handle = new();

        protected override void Draw(DolmenCylinderCollider part)
        {
            Vector3 size = Vector3.one * (2 * part.Radius);
            size[(int)part.Direction] = part.Height;
            (handle.center, handle.size) = (part.Center, size);
            handle.DrawHandle();
        }

        protected override void Apply(DolmenCylinderCollider part)
        {
            Vector3 size = Shapes.Solid(handle.size);
            int axis = (int)part.Direction;
            float first = size[(axis + 1) % 3] / 2, second = size[(axis + 2) % 3] / 2;
            bool isFirstDragged = Mathf.Abs(first - part.Radius) > Mathf.Abs(second - part.Radius);
            (part.Center, part.Radius, part.Height) = (handle.center, isFirstDragged ? first : second, size[axis]);
        }
    }

    [EditorTool("Edit Dolmen Joint", typeof(DolmenJoint))]
    internal sealed class AnchorTool : ShapeTool<DolmenJoint>
    {
        private Vector3 anchor;

        protected override void Draw(DolmenJoint part) =>
            anchor = Handles.PositionHandle(part.Anchor, Quaternion.identity);

        protected override void Apply(DolmenJoint part) => part.Anchor = anchor;
    }
}
