using System;
using System.Collections.Generic;
using StandIn;
using Unity.Jobs;

namespace Unity.Collections
{
    public enum Allocator { Persistent }

    public sealed class ReadOnlyAttribute : Attribute { }

    public struct NativeArray<T> : IDisposable where T : struct
    {
        private T[] items;

        public NativeArray(int length, Allocator allocator)
        {
            items = new T[length];
            Player.NativeArrays++;
        }

        public int Length => items.Length;

        public T this[int index] { get => items[index]; set => items[index] = value; }

        public static void Copy(T[] src, NativeArray<T> dst, int length) => Array.Copy(src, dst.items, length);
        public static void Copy(NativeArray<T> src, NativeArray<T> dst, int length) => Copy(src.items, dst, length);

        public void Dispose()
        {
            items = items == null ? throw new ObjectDisposedException("array") : null;
            Player.NativeArrays--;
        }
    }
}

namespace Unity.Jobs
{
    public struct JobHandle
    {
        public void Complete() { }
    }
}

namespace UnityEngine.Jobs
{
    public interface IJobParallelForTransform
    {
        void Execute(int index, TransformAccess transform);
    }

    public struct TransformAccess
    {
        internal Transform Target;

        public Vector3 position { get => Target.position; set => Target.position = value; }
        public Quaternion rotation { get => Target.rotation; set => Target.rotation = value; }
        public Vector3 localPosition => Target.localPosition;
        public Quaternion localRotation => Target.localRotation;
        public Vector3 localScale => Target.localScale;
    }

    public struct TransformAccessArray : IDisposable
    {
        internal List<Transform> Items;

        public TransformAccessArray(int capacity, int desiredJobCount = -1) => Items = new(capacity);

        public int capacity { get => Items.Capacity; set => Items.Capacity = value; }

        public void Add(Transform transform) => Items.Add(transform);
        public void Dispose() => Items = null;

        public void RemoveAtSwapBack(int index)
        {
            Items[index] = Items[Items.Count - 1];
            Items.RemoveAt(Items.Count - 1);
        }
    }

    public static class IJobParallelForTransformExtensions
    {
        // Backwards, as a job may not count on any order.
        public static JobHandle Schedule<T>(
            this T jobData, TransformAccessArray transforms, JobHandle dependsOn = default)
            where T : struct, IJobParallelForTransform
        {
            for (int index = transforms.Items.Count - 1; index >= 0; index--)
            {
                jobData.Execute(index, new TransformAccess { Target = transforms.Items[index] });
            }
            return default;
        }
    }
}
