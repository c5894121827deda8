using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using UnityEngine;

namespace StandIn
{
    // Sends scripts their messages in the order that Unity's manual gives, and keeps what they log and draw.
    public static class Player
    {
        public static readonly List<GameObject> Objects = new();
        public static readonly List<Exception> Errors = new();
        public static readonly List<string> Messages = new();
        public static readonly List<(Vector3, Vector3)> Lines = new();

        // Replaced and never changed, so that a script may enable another during a frame.
        private static Running[] running = Array.Empty<Running>();

        public static int NativeArrays { get; internal set; }

        public static void Frame(double seconds)
        {
            Time.timeAsDouble += seconds;
            foreach (Running script in running)
            {
                script.Start?.Invoke();
                script.Start = null;
            }
            while (Time.fixedTimeAsDouble + Time.fixedDeltaTime <= Time.timeAsDouble)
            {
                Time.fixedTimeAsDouble += Time.fixedDeltaTime;
                foreach (Running script in running)
                {
                    script.FixedUpdate?.Invoke();
                }
            }
            foreach (Running script in running)
            {
                script.Update?.Invoke();
            }
            foreach (Running script in running)
            {
                script.LateUpdate?.Invoke();
            }
        }

        public static void Unload()
        {
            Objects.ToList().ForEach(UnityEngine.Object.Destroy);
            Objects.Clear();
            Messages.Clear();
            Lines.Clear();
            Array.Clear(Physics.Ignored, 0, Physics.Ignored.Length);
            UnityEditor.AssetDatabase.Assets.Clear();
            Time.timeAsDouble = Time.fixedTimeAsDouble = 0;
        }

        public static void Send(MonoBehaviour script, string message) => Find(script, message)?.Invoke();

        internal static int OrderOf(MonoBehaviour script) =>
            script.GetType().GetCustomAttribute<DefaultExecutionOrder>(true)?.order ?? 0;

        internal static void Notice(MonoBehaviour script)
        {
            bool runs = script is not null && script.enabled && script.Owner.activeInHierarchy;
            Running entry = running.FirstOrDefault(candidate => ReferenceEquals(candidate.Script, script));
            if (runs && entry == null)
            {
                running = running.Append(new Running(script)).OrderBy(candidate => candidate.Order).ToArray();
                Send(script, "OnEnable");
            }
            else if (!runs && entry != null)
            {
                entry.Start = entry.FixedUpdate = entry.Update = entry.LateUpdate = null;
                running = running.Where(candidate => candidate != entry).ToArray();
                Send(script, "OnDisable");
            }
        }

        private static Action Find(MonoBehaviour script, string message)
        {
            for (Type type = script.GetType(); type != null; type = type.BaseType)
            {
                if (type.GetMethod(message, BindingFlags.Instance | BindingFlags.NonPublic) is { } method)
                {
                    return (Action)method.CreateDelegate(typeof(Action), script);
                }
            }
            return null;
        }

        private sealed class Running
        {
            internal readonly MonoBehaviour Script;
            internal readonly int Order;
            internal Action Start, FixedUpdate, Update, LateUpdate;

            internal Running(MonoBehaviour script)
            {
                (Script, Order, Start) = (script, OrderOf(script), Find(script, "Start"));
                (FixedUpdate, Update) = (Find(script, "FixedUpdate"), Find(script, "Update"));
                LateUpdate = Find(script, "LateUpdate");
            }
        }
    }
}
