using System.Collections.Generic;
using System.Linq;
using StandIn;

namespace UnityEngine
{
    public enum HideFlags { None, HideInInspector }
    public enum PrimitiveType { Sphere, Capsule, Cube }

    public class Object
    {
        public string name { get; set; }
        public HideFlags hideFlags { get; set; }
        internal bool IsDestroyed { get; set; }

        // A destroyed object equals null.
        public static bool operator ==(Object x, Object y) =>
            ReferenceEquals(x, y) || (x is null && y.IsDestroyed) || (y is null && x.IsDestroyed);
        public static bool operator !=(Object x, Object y) => !(x == y);
        public override bool Equals(object other) => ReferenceEquals(this, other);
        public override int GetHashCode() => base.GetHashCode();

        // The stand-in has one scene, which is never unloaded.
        public static void DontDestroyOnLoad(Object target)
        {
        }

        public static void Destroy(Object obj)
        {
            if (obj is GameObject gameObject)
            {
                gameObject.SetActive(false);
                gameObject.Below<Component>().ForEach(Destroy);
                gameObject.transform.SetParent(null);
            }
            else if (obj is MonoBehaviour script && !script.IsDestroyed)
            {
                script.enabled = false;
                Player.Send(script, "OnDestroy");
            }
            if (obj is not null)
            {
                obj.IsDestroyed = true;
            }
        }
    }

    public class Component : Object
    {
        internal GameObject Owner;

        public GameObject gameObject => IsDestroyed ? throw new System.InvalidOperationException("destroyed") : Owner;
        public Transform transform => gameObject.transform;

        public bool TryGetComponent<T>(out T component) => gameObject.TryGetComponent(out component);
        public T GetComponent<T>() => gameObject.GetComponent<T>();

        public void GetComponents<T>(List<T> results) => gameObject.GetComponents(results);

        public T GetComponentInParent<T>(bool includeInactive) =>
            TryGetComponent(out T found) || transform.parent is null
                ? found
                : transform.parent.GetComponentInParent<T>(includeInactive);

        public void GetComponentsInChildren<T>(List<T> results)
        {
            results.Clear();
            results.AddRange(gameObject.Below<T>().Where(found => (found as Component).Owner.activeInHierarchy));
        }
    }

    public class Behaviour : Component
    {
        private bool isEnabled = true;

        public bool enabled
        {
            get => isEnabled;
            set
            {
                isEnabled = value;
                Player.Notice(this as MonoBehaviour);
            }
        }
    }

    public class MonoBehaviour : Behaviour { }

    public sealed class GameObject : Object
    {
        private readonly List<Component> components = new();

        public GameObject(string name)
        {
            this.name = name;
            transform = AddComponent<Transform>();
            Player.Objects.Add(this);
        }

        public Transform transform { get; }
        public int layer { get; set; }
        public bool isStatic { get; set; }
        public SceneManagement.Scene scene => default;
        public bool activeSelf { get; private set; } = true;
        public bool activeInHierarchy =>
            activeSelf && (transform.parent is null || transform.parent.Owner.activeInHierarchy);

        public static GameObject CreatePrimitive(PrimitiveType type) =>
            new GameObject(type.ToString()).AddComponent<Collider>().gameObject;

        public T AddComponent<T>() where T : Component
        {
            T component = (T)System.Activator.CreateInstance(typeof(T), true);
            component.Owner = this;
            components.Add(component);
            Player.Notice(component as MonoBehaviour);
            return component;
        }

        public T GetComponent<T>() => TryGetComponent(out T component) ? component : default;

        public void GetComponents<T>(List<T> results)
        {
            results.Clear();
            results.AddRange(components.Where(component => !component.IsDestroyed).OfType<T>());
        }

        public T[] GetComponentsInChildren<T>(bool includeInactive) =>
            Below<T>().Where(found => includeInactive || (found as Component).Owner.activeInHierarchy).ToArray();

        public bool TryGetComponent<T>(out T component)
        {
            foreach (Component candidate in components)
            {
                if (candidate is T found && !candidate.IsDestroyed)
                {
                    component = found;
                    return true;
                }
            }
            component = default;
            return false;
        }

        public void SetActive(bool value)
        {
            activeSelf = value;
            Below<MonoBehaviour>().OrderBy(Player.OrderOf).ToList().ForEach(Player.Notice);
        }

        internal List<T> Below<T>() => components.Where(component => !component.IsDestroyed).OfType<T>()
            .Concat(transform.Children.SelectMany(child => child.Owner.Below<T>())).ToList();
    }

    public class Transform : Component
    {
        internal readonly List<Transform> Children = new();

        public Transform parent { get; private set; }
        public Vector3 localPosition { get; set; }
        public Quaternion localRotation { get; set; } = Quaternion.identity;
        public Vector3 localScale { get; set; } = Vector3.one;
        public Vector3 lossyScale => parent is null ? localScale : Vector3.Scale(parent.lossyScale, localScale);

        public Vector3 position
        {
            get => parent is null ? localPosition : parent.TransformPoint(localPosition);
            set => localPosition = parent is null ? value : parent.InverseTransformPoint(value);
        }

        public Quaternion rotation
        {
            get => parent is null ? localRotation : parent.rotation * localRotation;
            set => localRotation = parent is null ? value : Quaternion.Inverse(parent.rotation) * value;
        }

        public Vector3 TransformPoint(Vector3 point) => position + (rotation * Vector3.Scale(lossyScale, point));

        public Vector3 InverseTransformPoint(Vector3 point) =>
            new((Quaternion.Inverse(rotation) * (point - position)).Value / lossyScale.Value);

        public bool IsChildOf(Transform parent) => this == parent || (this.parent?.IsChildOf(parent) ?? false);

        public void SetPositionAndRotation(Vector3 position, Quaternion rotation) =>
            (this.position, this.rotation) = (position, rotation);

        public void SetParent(Transform p)
        {
            (Vector3 keptPosition, Quaternion keptRotation) = (position, rotation);
            parent?.Children.Remove(this);
            parent = p;
            parent?.Children.Add(this);
            SetPositionAndRotation(keptPosition, keptRotation);
            Owner.Below<MonoBehaviour>().ForEach(script => Player.Send(script, "OnTransformParentChanged"));
        }
    }
}

namespace UnityEngine.SceneManagement
{
    public struct Scene
    {
        public bool IsValid() => true;

        public GameObject[] GetRootGameObjects() =>
            Player.Objects.Where(made => made != null && made.transform.parent is null).ToArray();
    }
}
