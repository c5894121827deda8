using System;
using System.Collections.Generic;
using System.Linq;
using UnityEditor;
using UnityEngine;

namespace Dolmen
{
    // Replaces Unity's physics components on objects and their children with ours. It does all of them or none.
    internal static class Converter
    {
        private const string Title = "Convert from Rigidbody";

        // Returns what stood in the way.
        internal static List<string> Convert(IEnumerable<GameObject> roots)
        {
            Component[] all = roots.SelectMany(root => root.GetComponentsInChildren<Component>(true))
                .Where(component => component != null).Distinct().ToArray();
            Rigidbody[] bodies = all.OfType<Rigidbody>().ToArray();
            List<string> obstacles = all.Concat(JointsFromOutside(bodies, all))
                .Select(component => (component, why: FindObstacle(component, bodies)))
                .Where(found => found.why != null)
                .Select(found => $"{found.component.gameObject.name}: {found.component.GetType().Name} {found.why}.")
                .ToList();
            if (obstacles.Count > 0)
            {
                return obstacles;
            }

            Undo.IncrementCurrentGroup();
            Undo.SetCurrentGroupName(Title);
            ColliderConverter colliders = new();
            Array.ForEach(bodies, AddBody);
            Array.ForEach(all.OfType<Collider>().ToArray(), colliders.Add);
            Array.ForEach(all.OfType<Joint>().ToArray(), JointConverter.Add);
            // Joints first, since they need their bodies.
            foreach (Component old in all.OfType<Joint>().Concat<Component>(all.OfType<Collider>()).Concat(bodies))
            {
                Undo.DestroyObjectImmediate(old);
            }
            return obstacles;
        }

        [MenuItem("Tools/Dolmen/" + Title)]
        internal static void ConvertSelection() => Report(Convert(Selection.gameObjects));

        [MenuItem("CONTEXT/Rigidbody/Convert to Dolmen")]
        [MenuItem("CONTEXT/Collider/Convert to Dolmen")]
        internal static void ConvertOne(MenuCommand command) =>
            Report(Convert(new[] { ((Component)command.context).gameObject }));

        private static void Report(List<string> obstacles)
        {
            if (obstacles.Count > 0)
            {
                EditorUtility.DisplayDialog(Title, "Nothing was changed.\n\n" + string.Join("\n", obstacles), "OK");
            }
        }

        private static IEnumerable<Component> JointsFromOutside(Rigidbody[] bodies, Component[] all) =>
            bodies.Select(body => body.gameObject.scene).Where(scene => scene.IsValid()).Distinct()
                .SelectMany(scene => scene.GetRootGameObjects())
                .SelectMany(root => root.GetComponentsInChildren<Joint>(true))
                .Where(joint => bodies.Contains(joint.connectedBody)).Except(all);

        private static string FindObstacle(Component component, Rigidbody[] bodies)
        {
            bool IsOutside(Rigidbody body) => body != null && !bodies.Contains(body);
            return component switch
            {
                Joint joint when IsOutside(joint.connectedBody) || IsOutside(joint.GetComponent<Rigidbody>()) =>
                    "joins a body that is not selected",
                Joint joint => JointConverter.FindObstacle(joint),
                Collider collider when IsOutside(collider.GetComponentInParent<Rigidbody>(true)) =>
                    "belongs to a body that is not selected",
                Collider collider => ColliderConverter.FindObstacle(collider),
                Rigidbody body when body.TryGetComponent(out DolmenActor _) => "is beside a Dolmen body already",
                ArticulationBody => "has no counterpart",
                _ => NeedsPhysics(component.GetType()) ? "requires a component that would be removed" : null,
            };
        }

        private static bool NeedsPhysics(Type type) => type.GetCustomAttributes(typeof(RequireComponent), true)
            .Cast<RequireComponent>()
            .SelectMany(needs => new[] { needs.m_Type0, needs.m_Type1, needs.m_Type2 })
            .Any(needed => new[] { typeof(Rigidbody), typeof(Collider), typeof(Joint) }
                .Any(removed => removed.IsAssignableFrom(needed)));

        private static void AddBody(Rigidbody old)
        {
            DolmenBody body = Undo.AddComponent<DolmenBody>(old.gameObject);
            body.Kind = old.isKinematic ? BodyKind.Kinematic : BodyKind.Dynamic;
            body.Mass = old.mass;
#if UNITY_6000_0_OR_NEWER
            (body.LinearDamping, body.AngularDamping) = (old.linearDamping, old.angularDamping);
#else
            (body.LinearDamping, body.AngularDamping) = (old.drag, old.angularDrag);
#endif
#if UNITY_2022_2_OR_NEWER
            (body.CenterOfMass, body.AutomaticCenterOfMass) = (old.centerOfMass, old.automaticCenterOfMass);
#endif
            body.GravityScale = old.useGravity ? 1 : 0;
            // Unity has the same six bits, one place higher.
            body.LockedAxes = (Locks)((int)old.constraints >> 1);
            body.IsBullet = old.collisionDetectionMode
                is CollisionDetectionMode.ContinuousDynamic or CollisionDetectionMode.ContinuousSpeculative;
            body.Interpolates = old.interpolation != RigidbodyInterpolation.None;
        }
    }
}
