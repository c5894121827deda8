using System;
using System.Collections.Generic;
using Unity.Collections;
using UnityEngine;
using UnityEngine.Jobs;

namespace Dolmen
{
    // Finds the colliders whose place or scale a script or an animation has changed. It watches the local values of
    // each transform at or above a collider: unlike world poses, those stay exactly the same while a body moves.
    internal sealed class ColliderWatcher : IDisposable
    {
        private const int FirstCapacity = 64;

        private readonly Dictionary<Transform, Node> byTransform = new();

        // These three share their slots.
        private readonly List<Node> nodes = new();
        private TransformAccessArray transforms = new(FirstCapacity);
        private CompareJob job;

        internal ColliderWatcher() => job.Seen = new NativeArray<Local>(FirstCapacity, Allocator.Persistent);

        [Flags]
        private enum Changes
        {
            None = 0,
            Pose = 1,
            Scale = 2,
        }

        public void Dispose()
        {
            transforms.Dispose();
            job.Seen.Dispose();
        }

        // For a collider that has just read its transforms. `chain` is its own list of them, and `body` may be null.
        internal void Watch(DolmenCollider collider, Transform body, List<Node> chain)
        {
            if (!IsCurrent(chain, collider.transform))
            {
                Unwatch(collider, chain);
                bool isInBody = true;
                for (Transform link = collider.transform; link != null; link = link.parent)
                {
                    isInBody &= link != body;
                    Node node = Find(link);
                    node.Scaled.Add(collider);
                    if (isInBody)
                    {
                        node.Placed.Add(collider);
                    }
                    chain.Add(node);
                }
            }
            // Otherwise a transform that was then put back would seem not to have changed.
            foreach (Node node in chain)
            {
                Local seen = job.Seen[node.Slot];
                seen.Update(node.Transform.localPosition, node.Transform.localRotation, node.Transform.localScale);
                job.Seen[node.Slot] = seen;
                Tell(node, seen.Changes, collider);
            }
        }

        internal void Unwatch(DolmenCollider collider, List<Node> chain)
        {
            foreach (Node node in chain)
            {
                node.Placed.Remove(collider);
                if (node.Scaled.Remove(collider) && node.Scaled.Count == 0)
                {
                    Drop(node);
                }
            }
            chain.Clear();
        }

        internal void Poll()
        {
            if (nodes.Count > 0)
            {
                job.Schedule(transforms).Complete();
            }
            for (int slot = 0; slot < nodes.Count; slot++)
            {
                Tell(nodes[slot], job.Seen[slot].Changes, null);
            }
        }

        private static bool IsCurrent(List<Node> chain, Transform link)
        {
            int count = 0;
            for (; link != null && count < chain.Count && chain[count].Transform == link; link = link.parent)
            {
                count++;
            }
            return link == null && count == chain.Count;
        }

        private static void Tell(Node node, Changes changes, DolmenCollider except)
        {
            if (changes == Changes.None)
            {
                return;
            }
            foreach (DolmenCollider collider in (changes & Changes.Scale) != 0 ? node.Scaled : node.Placed)
            {
                if (!ReferenceEquals(collider, except))
                {
                    collider.MarkChanged();
                }
            }
        }

        private Node Find(Transform transform)
        {
            if (byTransform.TryGetValue(transform, out Node node))
            {
                return node;
            }
            if (nodes.Count == job.Seen.Length)
            {
                NativeArray<Local> larger = new(2 * nodes.Count, Allocator.Persistent);
                NativeArray<Local>.Copy(job.Seen, larger, nodes.Count);
                job.Seen.Dispose();
                job.Seen = larger;
                transforms.capacity = larger.Length;
            }
            node = new Node { Transform = transform, Slot = nodes.Count };
            nodes.Add(node);
            transforms.Add(transform);
            byTransform.Add(transform, node);
            return node;
        }

        private void Drop(Node node)
        {
            Node last = nodes[nodes.Count - 1];
            job.Seen[node.Slot] = job.Seen[last.Slot];
            transforms.RemoveAtSwapBack(node.Slot);
            nodes[last.Slot = node.Slot] = last;
            nodes.RemoveAt(nodes.Count - 1);
            byTransform.Remove(node.Transform);
        }

        internal sealed class Node
        {
            internal Transform Transform { get; set; }

            internal int Slot { get; set; }

            // All the colliders at or below it.
            internal HashSet<DolmenCollider> Scaled { get; } = new();

            // Those with no body between.
            internal HashSet<DolmenCollider> Placed { get; } = new();
        }

        private struct Local
        {
            internal Changes Changes;
            private Vector3 position;
            private Quaternion rotation;
            private Vector3 scale;

            internal void Update(Vector3 newPosition, Quaternion newRotation, Vector3 newScale)
            {
                Changes = (newPosition.Equals(position) && newRotation.Equals(rotation) ? 0 : Changes.Pose)
                    | (newScale.Equals(scale) ? 0 : Changes.Scale);
                (position, rotation, scale) = (newPosition, newRotation, newScale);
            }
        }

        private struct CompareJob : IJobParallelForTransform
        {
            internal NativeArray<Local> Seen;

            public void Execute(int index, TransformAccess transform)
            {
                Local seen = Seen[index];
                seen.Update(transform.localPosition, transform.localRotation, transform.localScale);
                Seen[index] = seen;
            }
        }
    }
}
