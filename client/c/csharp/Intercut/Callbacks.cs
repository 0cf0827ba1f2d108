#nullable enable
using System;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using Intercut.Native;
using static Intercut.Interop;

namespace Intercut
{
    /// <summary>Unity's ahead-of-time compiler looks for an attribute of this name on a callback.</summary>
    [AttributeUsage(AttributeTargets.Method)]
    internal sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type type) { }
    }

    /// <summary>A <see cref="Stage"/> as the library calls it, for the length of one call.</summary>
    internal sealed unsafe class Callbacks : IDisposable
    {
        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate byte Named(void* user, byte* name, uint index, IntercutSubject* found);
        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate byte WithId(void* user, ulong id, IntercutSubject* found);
        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate byte* Label(void* user, ulong id);
        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate byte OfKind(void* user, byte* kind, IntercutSubject* found);
        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate float Ground(void* user, float* point);
        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate byte Cast(void* user, IntercutProbe* probe, float* distance);

        // They must outlive their pointers.
        private static readonly Delegate[] Kept =
        {
            new Named(OnNamed), new WithId(OnWithId), new Label(OnLabel), new OfKind(OnOfKind), new Ground(OnGround), new Cast(OnCast),
        };

        private readonly Stage stage;
        private readonly Texts labels = new Texts();
        private GCHandle self;
        private ExceptionDispatchInfo? thrown;

        public Callbacks(Stage stage)
        {
            this.stage = stage;
            self = GCHandle.Alloc(this);
        }

        public IntercutStage Table => new IntercutStage
        {
            size = (uint)sizeof(IntercutStage),
            user = (void*)GCHandle.ToIntPtr(self),
            subject_named = (delegate* unmanaged[Cdecl]<void*, byte*, uint, IntercutSubject*, byte>)Pointer(0),
            subject_with_id = (delegate* unmanaged[Cdecl]<void*, ulong, IntercutSubject*, byte>)Pointer(1),
            label = (delegate* unmanaged[Cdecl]<void*, ulong, byte*>)Pointer(2),
            actor_of_kind = (delegate* unmanaged[Cdecl]<void*, byte*, IntercutSubject*, byte>)Pointer(3),
            ground = (delegate* unmanaged[Cdecl]<void*, float*, float>)Pointer(4),
            cast = (delegate* unmanaged[Cdecl]<void*, IntercutProbe*, float*, byte>)Pointer(5),
        };

        public void Rethrow() => thrown?.Throw();

        public void Dispose()
        {
            self.Free();
            labels.Dispose();
        }

        private static IntPtr Pointer(int index) => Marshal.GetFunctionPointerForDelegate(Kept[index]);

        private static Callbacks Of(void* user) => (Callbacks)GCHandle.FromIntPtr((IntPtr)user).Target!;

        /// <summary>No exception may unwind through the library, so the first is kept until its call has returned.</summary>
        private static T? Ask<T>(void* user, Func<Stage, T> question)
        {
            try { return question(Of(user).stage); }
            catch (Exception exception) { Of(user).thrown ??= ExceptionDispatchInfo.Capture(exception); }
            return default;
        }

        private static byte Give(Subject? subject, IntercutSubject* found)
        {
            if (!(subject is Subject it)) return 0;
            found->id = it.Id;
            Point(found->position) = it.Position;
            Point(found->moved) = it.Moved;
            Rotation(found->rotation) = it.Rotation;
            if (it.Height != 0) found->height = it.Height;
            if (it.Radius != 0) found->radius = it.Radius;
            return 1;
        }

        [MonoPInvokeCallback(typeof(Named))]
        private static byte OnNamed(void* user, byte* name, uint index, IntercutSubject* found) =>
            Give(Ask(user, stage => stage.Named(Text(name)!, (int)index)), found);

        [MonoPInvokeCallback(typeof(WithId))]
        private static byte OnWithId(void* user, ulong id, IntercutSubject* found) => Give(Ask(user, stage => stage.WithId(id)), found);

        [MonoPInvokeCallback(typeof(Label))]
        private static byte* OnLabel(void* user, ulong id) => Of(user).labels.Add(Ask(user, stage => stage.Label(id)));

        [MonoPInvokeCallback(typeof(OfKind))]
        private static byte OnOfKind(void* user, byte* kind, IntercutSubject* found) =>
            Give(Ask(user, stage => stage.ActorOfKind(Text(kind)!)), found);

        [MonoPInvokeCallback(typeof(Ground))]
        private static float OnGround(void* user, float* point) => Ask(user, stage => stage.Ground(Point(point)));

        [MonoPInvokeCallback(typeof(Cast))]
        private static byte OnCast(void* user, IntercutProbe* probe, float* distance)
        {
            var hit = Ask(user, stage => stage.Cast(Point(probe->from), Point(probe->to), probe->radius));
            *distance = hit ?? 0;
            return Flag(hit.HasValue);
        }
    }
}
