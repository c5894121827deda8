using System;

namespace AOT
{
    public class MonoPInvokeCallbackAttribute : Attribute { public MonoPInvokeCallbackAttribute(Type type) { } }
}

namespace UnityEngine
{
    public enum RuntimeInitializeLoadType { SubsystemRegistration }

    public sealed class SerializeField : Attribute { }
    public sealed class HideInInspector : Attribute { }
    public sealed class DisallowMultipleComponent : Attribute { }
    public sealed class TooltipAttribute : Attribute { public TooltipAttribute(string tooltip) { } }
    public sealed class MinAttribute : Attribute { public MinAttribute(float min) { } }
    public sealed class RangeAttribute : Attribute { public RangeAttribute(float min, float max) { } }
    public sealed class AddComponentMenu : Attribute { public AddComponentMenu(string menuName) { } }
    public sealed class ContextMenu : Attribute { public ContextMenu(string itemName) { } }
    public sealed class CreateAssetMenuAttribute : Attribute { public string menuName { get; set; } }

    public sealed class RequireComponent : Attribute
    {
        public Type m_Type0, m_Type1, m_Type2;

        public RequireComponent(Type requiredComponent) => m_Type0 = requiredComponent;
    }

    public class DefaultExecutionOrder : Attribute
    {
        public DefaultExecutionOrder(int order) => this.order = order;

        public int order { get; }
    }

    public class RuntimeInitializeOnLoadMethodAttribute : Attribute
    {
        public RuntimeInitializeOnLoadMethodAttribute(RuntimeInitializeLoadType loadType) { }
    }
}
