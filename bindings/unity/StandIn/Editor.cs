using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine;

namespace UnityEngine
{
    public class GUIContent
    {
        public GUIContent(string text) { }

        public GUIContent(string text, string tooltip) { }
    }

    public static class GUILayout
    {
        public static bool Button(string text) => false;
    }
}

// The inspector is only compiled against. Handles, menus and assets do just enough for the tests.
namespace UnityEditor
{
    public class InitializeOnLoadMethodAttribute : Attribute { }
    public class CustomEditor : Attribute { public CustomEditor(Type inspectedType) { } }

    public class Editor
    {
        public UnityEngine.Object target { get; set; }

        public virtual void OnInspectorGUI() { }
        public bool DrawDefaultInspector() => false;
    }

    public static class AssemblyReloadEvents
    {
        public delegate void AssemblyReloadCallback();

        public static event AssemblyReloadCallback beforeAssemblyReload { add { } remove { } }
    }

    public static class EditorGUI
    {
        public static int indentLevel { get; set; }
        internal static bool HasChanged;

        public static void BeginChangeCheck() => HasChanged = false;
        public static bool EndChangeCheck() => HasChanged;
    }

    public static class EditorGUILayout
    {
        public static Enum EnumPopup(GUIContent label, Enum selected) => selected;
        public static bool Toggle(GUIContent label, bool value) => value;
        public static double DelayedDoubleField(GUIContent label, double value) => value;
        public static bool Foldout(bool foldout, string content, bool toggleOnLabelClick) => foldout;
    }

    public static class ObjectNames
    {
        public static string NicifyVariableName(string name) => name;
    }

    public static class Undo
    {
        public static void RecordObject(UnityEngine.Object objectToUndo, string name) =>
            StandIn.Player.Messages.Add("undo " + name);

        public static void IncrementCurrentGroup() { }
        public static void SetCurrentGroupName(string name) { }
        public static void DestroyObjectImmediate(UnityEngine.Object objectToUndo) =>
            UnityEngine.Object.Destroy(objectToUndo);

        public static T AddComponent<T>(GameObject gameObject) where T : Component
        {
            T component = gameObject.AddComponent<T>();
            StandIn.Player.Send(component as MonoBehaviour, "Reset");
            return component;
        }
    }

    [AttributeUsage(AttributeTargets.Method, AllowMultiple = true)]
    public sealed class MenuItem : Attribute { public MenuItem(string itemName) { } }
    public sealed class MenuCommand { public UnityEngine.Object context; }
    public class EditorWindow { }
    public static class Selection { public static GameObject[] gameObjects { get; set; } }
    public static class EditorGUIUtility { public static GUIContent IconContent(string name) => new(name); }

    public static class EditorUtility
    {
        public static bool DisplayDialog(string title, string message, string ok)
        {
            Debug.Log(message);
            return true;
        }
    }

    public static class AssetDatabase
    {
        internal static readonly Dictionary<string, UnityEngine.Object> Assets = new();

        public static void CreateAsset(UnityEngine.Object asset, string path) => Assets.Add(path, asset);
        public static string GenerateUniqueAssetPath(string path) => path;
        public static T LoadAssetAtPath<T>(string assetPath) where T : UnityEngine.Object =>
            Assets.GetValueOrDefault(assetPath) as T;

        public static string GetAssetPath(UnityEngine.Object assetObject) =>
            Assets.FirstOrDefault(pair => pair.Value == assetObject).Key ?? "";
    }

    public static class Handles
    {
        // What the mouse does to a handle: it moves the face on the positive side of each axis, or the whole.
        public static Vector3 Drag { get; set; }

        public static Vector3 PositionHandle(Vector3 position, Quaternion rotation) => position + TakeDrag();

        internal static Vector3 TakeDrag()
        {
            EditorGUI.HasChanged |= Drag != Vector3.zero;
            return Drag;
        }

        public struct DrawingScope : IDisposable
        {
            public DrawingScope(Color color, Matrix4x4 matrix) { }

            public void Dispose() { }
        }
    }

    public static class PrefabUtility
    {
        public static void RecordPrefabInstancePropertyModifications(UnityEngine.Object targetObject) { }
    }
}

namespace UnityEditor.EditorTools
{
    public sealed class EditorToolAttribute : Attribute
    {
        public EditorToolAttribute(string displayName, Type componentToolTarget) { }
    }

    public abstract class EditorTool : ScriptableObject
    {
        public IEnumerable<UnityEngine.Object> targets { get; set; }
        public virtual GUIContent toolbarIcon => null;

        public virtual void OnToolGUI(EditorWindow window) { }
    }
}

namespace UnityEditor.IMGUI.Controls
{
    public abstract class PrimitiveBoundsHandle
    {
        internal Vector3 Size;

        public Vector3 center { get; set; }

        public void DrawHandle() => (center, Size) = (center + (Handles.TakeDrag() * 0.5f), Size + Handles.Drag);
    }

    public class BoxBoundsHandle : PrimitiveBoundsHandle
    {
        public Vector3 size { get => Size; set => Size = value; }
    }

    public class SphereBoundsHandle : PrimitiveBoundsHandle
    {
        public float radius { get => Size.x / 2; set => Size = Vector3.one * (2 * value); }
    }

    public class CapsuleBoundsHandle : PrimitiveBoundsHandle
    {
        public enum HeightAxis { X, Y, Z }

        public HeightAxis heightAxis { get; set; }

        public float height
        {
            get => Size[(int)heightAxis];
            set => Size[(int)heightAxis] = Mathf.Max(value, 2 * radius);
        }

        public float radius { get => Size[((int)heightAxis + 1) % 3] / 2; set => Size = Vector3.one * (2 * value); }
    }
}

namespace UnityEditor.Build
{
    public interface IProcessSceneWithReport
    {
        int callbackOrder { get; }

        void OnProcessScene(UnityEngine.SceneManagement.Scene scene, Reporting.BuildReport report);
    }
}

namespace UnityEditor.Build.Reporting
{
    public sealed class BuildReport { }
}
