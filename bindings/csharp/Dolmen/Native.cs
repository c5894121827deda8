using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Dolmen
{
    // What the generated methods share.
    internal static unsafe partial class Native
    {
        internal static void Check(Status status)
        {
            if (status != Status.Ok)
            {
                throw new DolmenException(status, ReadText(dolmen_last_error()), ProcessHooks.TakeLogFailure());
            }
        }

        // Disposing twice, or disposing a default value, is harmless in .NET.
        internal static void CheckDisposal(Status status)
        {
            if (status != Status.StaleHandle)
            {
                Check(status);
            }
        }

        // The static method that stands for a callback, or null if there is no callback.
        internal static IntPtr Entry<TEntry>(Delegate callback, TEntry entry) =>
            callback == null ? IntPtr.Zero : Marshal.GetFunctionPointerForDelegate(entry);

        internal static string ReadText(byte* text) => Marshal.PtrToStringUTF8((IntPtr)text);

        // Null stays null, for the library to refuse.
        internal static byte[] WriteText(string text) => text == null ? null : Encoding.UTF8.GetBytes(text + "\0");

        internal static int CheckIndex(int index, int length) => (uint)index < (uint)length
            ? index
            : throw new ArgumentOutOfRangeException(nameof(index), index, $"Expected 0 to {length - 1}.");

        internal static void CheckLength(int length, long expected, string name)
        {
            if (length != expected)
            {
                throw new ArgumentException($"It has {length} elements; expected {expected}.", name);
            }
        }

        // Debian's Mono declares the members of a read-only span differently from .NET Standard, and cannot pin one.
        internal static Span<T> Pinnable<T>(ReadOnlySpan<T> span) =>
            MemoryMarshal.CreateSpan(ref MemoryMarshal.GetReference(span), span.Length);

        // An empty span pins as a null pointer, which is how the library is told that it is left out.
        internal static void CheckLengthOrEmpty(int length, long expected, string name) =>
            CheckLength(length, length == 0 ? 0 : expected, name);

        // Whether the buffer had to be replaced.
        internal static bool Grow<T>(ref T[] buffer, int total)
        {
            int length = buffer?.Length ?? 0;
            if (length >= total)
            {
                return false;
            }
            buffer = new T[Math.Max(total, 2 * length)];
            return true;
        }
    }
}
