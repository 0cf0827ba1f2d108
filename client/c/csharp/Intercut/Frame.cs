#nullable enable
using System.Numerics;
using Intercut.Native;

// Each field here is that of the same name in intercut.h, which says what it means.
namespace Intercut
{
    /// <summary>A viewer's skip, vote and progress, as 24 bytes for an input message.</summary>
    public struct Commands
    {
        public ulong A, B, C;
    }

    public struct Placement
    {
        public Vector3 Position;
        public Quaternion Rotation;
        public float FovDegrees;
    }

    public struct Subject
    {
        public ulong Id;
        public Vector3 Position, Moved;
        public Quaternion Rotation;
        public float Height, Radius;
    }

    public struct Option
    {
        public string Id, Text;
        public uint Voters;
    }

    public struct Signal
    {
        public string Name, Data;
        public Vector3? Position;
        public bool IsSpan;
    }

    public struct Performance
    {
        public ulong Id;
        public string? Name, Kind, Clip;
        public bool IsActor, IsDouble;
        public Vector3 Position;
        public Quaternion Rotation;
        public float Speed, Talk;
        public double ClipTime;
    }

    public struct Sound
    {
        public ulong Id;
        public string? File, Cue, Bus;
        public double Offset;
        public float Gain, Rate;
        public bool Loops;
    }

    /// <summary>What to draw, play and allow. Its texts are plain, so turn rich text off where they are shown.</summary>
    public struct Frame
    {
        public Placement Camera;
        public string? Scene, Speaker, Line, Caption, Summary, Question;
        public bool IsLocked;
        public Commands Commands;
        public Option[] Options;
        public Signal[] Signals;
        public Performance[] Performances;
        public Sound[] Sounds;
        /// <summary>The rest, such as the bars, the fade and the focus. Its pointers last until the next frame.</summary>
        public IntercutFrame Raw;
    }

    /// <summary>What cameras ask of the game, as of its last tick. An exception comes out of the presenter's call.</summary>
    public abstract class Stage
    {
        /// <summary>Whoever goes by a name. For a group, it is asked with each index until it gives null.</summary>
        public abstract Subject? Named(string name, int index);

        public virtual Subject? WithId(ulong id) => null;

        public virtual string? Label(ulong id) => null;

        public virtual Subject? ActorOfKind(string kind) => null;

        public virtual float Ground(Vector3 point) => 0;

        /// <summary>How far a sphere goes before scenery stops it.</summary>
        public virtual float? Cast(Vector3 from, Vector3 to, float radius) => null;
    }
}
