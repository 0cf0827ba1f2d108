#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using Intercut.Native;
using static Intercut.Interop;

namespace Intercut
{
    /// <summary>The scenes of one TOML file, with the files that it names.</summary>
    public sealed unsafe class Scenes : Handle
    {
        internal IntercutScenes* It => (IntercutScenes*)Raw;

        internal Scenes(IntercutScenes* raw) : base(raw) { }

        /// <summary>The first file is the main one, and the rest are those that it names.</summary>
        public static Scenes Parse(params (string Name, string Text)[] files)
        {
            using var texts = new Texts();
            var names = texts.AddAll(files.Select(file => file.Name).ToArray());
            var contents = texts.AddAll(files.Select(file => file.Text).ToArray());
            IntercutScenes* made;
            Interop.Check(Api.intercut_scenes_parse(names, contents, (nuint)files.Length, &made));
            return new Scenes(made);
        }
    }

    /// <summary>Something that the ledger recorded on this tick. See <c>IntercutChange</c>.</summary>
    public struct Change
    {
        public IntercutChangeKind Kind;
        public int Seat;
        public string? Scene, Name;
    }

    /// <summary>Which scenes are playing, and for whom. It is part of the game's state. Seats are sets of bits.</summary>
    public sealed unsafe class Ledger : Handle
    {
        public const uint Everyone = 0xffff;

        internal IntercutLedger* It => (IntercutLedger*)Raw;

        /// <summary>A stream fills its ledger, so one for a stream needs neither argument.</summary>
        public Ledger(uint seats = 1, ulong seed = 0) : base(New(seats, seed)) { }

        public uint Tick => State.tick;

        public ulong Hash => State.hash;

        public Change[] Changes => List(State.change_count, index =>
        {
            var it = new IntercutChange { size = (uint)sizeof(IntercutChange) };
            Check(Api.intercut_ledger_change(It, index, &it));
            return new Change { Kind = (IntercutChangeKind)it.kind, Seat = it.seat, Scene = Text(it.scene), Name = Text(it.name) };
        });

        private IntercutLedgerState State
        {
            get
            {
                var state = new IntercutLedgerState { size = (uint)sizeof(IntercutLedgerState) };
                Check(Api.intercut_ledger_state(It, &state));
                return state;
            }
        }

        public void BeginTick() => Check(Api.intercut_ledger_begin_tick(It));

        public void Record(int seat, Commands commands) => Check(Api.intercut_ledger_commands(It, seat, (byte*)&commands));

        public void SetConnected(int seat, bool isConnected) => Check(Api.intercut_ledger_set_connected(It, seat, Flag(isConnected)));

        public void EndRecords() => Check(Api.intercut_ledger_end_records(It));

        public void Play(Scenes scenes, string scene, uint audience = Everyone, bool isQueued = false,
            IDictionary<string, ulong>? cast = null, IDictionary<string, long>? values = null)
        {
            using var texts = new Texts();
            cast ??= new Dictionary<string, ulong>();
            values ??= new Dictionary<string, long>();
            fixed (ulong* ids = cast.Values.ToArray())
            fixed (long* numbers = values.Values.ToArray())
            {
                var options = new IntercutPlayOptions
                {
                    size = (uint)sizeof(IntercutPlayOptions),
                    is_queued = Flag(isQueued),
                    role_count = (uint)cast.Count,
                    roles = texts.AddAll(cast.Keys),
                    cast = ids,
                    value_count = (uint)values.Count,
                    value_names = texts.AddAll(values.Keys),
                    values = numbers,
                };
                Check(Api.intercut_ledger_play(It, scenes.It, texts.Add(scene), audience, &options));
            }
        }

        public void Stop(string scene)
        {
            using var texts = new Texts();
            Check(Api.intercut_ledger_stop(It, texts.Add(scene)));
        }

        public byte[] Save()
        {
            nuint length;
            Check(Api.intercut_ledger_save(It, null, 0, &length));
            var saved = new byte[length];
            fixed (byte* bytes = saved) Check(Api.intercut_ledger_save(It, bytes, length, &length));
            return saved;
        }

        public void Load(ReadOnlySpan<byte> saved)
        {
            fixed (byte* bytes = saved) Check(Api.intercut_ledger_load(It, bytes, (nuint)saved.Length));
        }

        private static IntercutLedger* New(uint seats, ulong seed)
        {
            IntercutLedger* made;
            Interop.Check(Api.intercut_ledger_new(seats, seed, &made));
            return made;
        }
    }
}
