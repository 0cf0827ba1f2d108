#nullable enable
using System;
using System.Collections.Generic;
using System.Numerics;
using System.Runtime.InteropServices;
using Intercut.Native;

namespace Intercut
{
    /// <summary>A call to the library failed.</summary>
    public sealed class IntercutException : Exception
    {
        public IntercutResult Code { get; }

        internal IntercutException(IntercutResult code, string? message) : base(message) => Code = code;
    }

    /// <summary>Something of the library's. Using it once it has been disposed of throws.</summary>
    public abstract unsafe class Handle : IDisposable
    {
        /// <summary>For the calls in <see cref="Api"/> that this wrapper leaves out.</summary>
        public void* Raw { get; private set; }

        private protected Handle(void* raw) => Raw = raw;

        ~Handle() => Api.intercut_free(Raw);

        public void Dispose()
        {
            Api.intercut_free(Raw);
            Raw = null;
            GC.SuppressFinalize(this);
        }

        /// <summary>It is not static, so that this object outlives the call.</summary>
        private protected void Check(IntercutResult result)
        {
            Interop.Check(result);
            GC.KeepAlive(this);
        }
    }

    internal static unsafe class Interop
    {
        public static void Check(IntercutResult result)
        {
            if (result != IntercutResult.Ok) throw new IntercutException(result, Text(Api.intercut_last_error()));
        }

        public static string? Text(byte* text) => Marshal.PtrToStringUTF8((IntPtr)text);

        public static byte Flag(bool flag) => flag ? (byte)1 : (byte)0;

        public static byte[] Bytes(byte* bytes, nuint length) => new ReadOnlySpan<byte>(bytes, checked((int)length)).ToArray();

        public static ref Vector3 Point(float* parts) => ref *(Vector3*)parts;

        public static ref Quaternion Rotation(float* parts) => ref *(Quaternion*)parts;

        public static T[] List<T>(uint count, Func<uint, T> item)
        {
            var items = count == 0 ? Array.Empty<T>() : new T[count];
            for (uint index = 0; index < count; index++) items[index] = item(index);
            return items;
        }
    }

    /// <summary>Texts in UTF-8, for the length of one call.</summary>
    internal sealed unsafe class Texts : IDisposable
    {
        private readonly List<IntPtr> owned = new List<IntPtr>();

        public byte* Add(string? text)
        {
            owned.Add(Marshal.StringToCoTaskMemUTF8(text));
            return (byte*)owned[owned.Count - 1];
        }

        public byte** AddAll(ICollection<string> texts)
        {
            var list = (byte**)Marshal.AllocCoTaskMem(texts.Count * sizeof(byte*));
            owned.Add((IntPtr)list);
            var next = list;
            foreach (var text in texts) *next++ = Add(text);
            return list;
        }

        public void Dispose() => owned.ForEach(Marshal.FreeCoTaskMem);
    }
}
