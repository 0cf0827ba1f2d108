#nullable enable
using System;
using Intercut.Native;
using static Intercut.Interop;

namespace Intercut
{
    /// <summary>What the game must do next. See <c>IntercutDue</c>.</summary>
    public struct Due
    {
        public IntercutDueKind Kind;
        public (int Seat, byte[] Bytes)[] Orders;
        public byte[] Snapshot;
        public bool WantsSnapshot;
    }

    /// <summary>A player's own choices. See <c>IntercutPlayer</c>.</summary>
    public struct Player
    {
        public string? Name, Log, State, HostKey, Spare;
    }

    /// <summary>The turns of one match. Hosting and joining block until the relay has answered.</summary>
    public sealed unsafe class TurnStream : Handle
    {
        private IntercutStream* It => (IntercutStream*)Raw;

        private TurnStream(IntercutStream* raw) : base(raw) { }

        /// <summary>Its status, seat, fraction, speed, seed and hash.</summary>
        public IntercutStreamState State
        {
            get
            {
                var state = new IntercutStreamState { size = (uint)sizeof(IntercutStreamState) };
                Check(Api.intercut_stream_state(It, &state));
                return state;
            }
        }

        public IntercutStatus Status => (IntercutStatus)State.status;

        public string? Invite => Text(State.invite);

        public byte[] Setup => Bytes(State.setup, State.setup_length);

        /// <summary>With no relay, the match is for this player alone.</summary>
        public static TurnStream Host(string? relay, string game, uint rules, string[] seats, Scenes scenes,
            ReadOnlySpan<byte> setup = default, ulong seed = 0, Player player = default)
        {
            using var texts = new Texts();
            var options = Options(player, texts);
            fixed (byte* bytes = setup)
            {
                var terms = new IntercutMatch
                {
                    size = (uint)sizeof(IntercutMatch),
                    game = texts.Add(game),
                    rules = rules,
                    seed = seed,
                    seat_count = (uint)seats.Length,
                    seat_names = texts.AddAll(seats),
                    scenes = scenes.It,
                    setup = bytes,
                    setup_length = (nuint)setup.Length,
                };
                IntercutStream* made;
                Interop.Check(Api.intercut_stream_host(texts.Add(relay), &terms, &options, &made));
                GC.KeepAlive(scenes);
                return new TurnStream(made);
            }
        }

        public static TurnStream Join(string invite, string game, uint rules, Player player = default)
        {
            using var texts = new Texts();
            var options = Options(player, texts);
            IntercutStream* made;
            Interop.Check(Api.intercut_stream_join(texts.Add(invite), texts.Add(game), rules, &options, &made));
            return new TurnStream(made);
        }

        /// <summary>The scenes that the host sent.</summary>
        public Scenes ReadScenes()
        {
            IntercutScenes* made;
            Check(Api.intercut_stream_scenes(It, &made));
            return new Scenes(made);
        }

        /// <summary>On each frame, call it until it says no, and answer each turn with <see cref="EndTurn"/>.</summary>
        public bool Poll(Ledger ledger, double now, out Due due)
        {
            var it = new IntercutDue { size = (uint)sizeof(IntercutDue) };
            Check(Api.intercut_stream_poll(It, ledger.It, now, &it));
            due = new Due
            {
                Kind = (IntercutDueKind)it.kind,
                Orders = List(it.order_count, OrderAt),
                Snapshot = Bytes(it.snapshot, it.snapshot_length),
                WantsSnapshot = it.wants_snapshot != 0,
            };
            return due.Kind != IntercutDueKind.Nothing;
        }

        public void EndTurn(Ledger ledger, ulong hash, byte[]? snapshot = null, bool isLast = false)
        {
            fixed (byte* bytes = snapshot)
                Check(Api.intercut_stream_end_turn(It, ledger.It, hash, bytes, (nuint)(snapshot?.Length ?? 0), Flag(isLast)));
        }

        public void Send(ReadOnlySpan<byte> order)
        {
            fixed (byte* bytes = order) Check(Api.intercut_stream_send(It, bytes, (nuint)order.Length));
        }

        /// <summary>Call it with each frame's commands.</summary>
        public void Send(Ledger ledger, Commands commands) => Check(Api.intercut_stream_commands(It, ledger.It, (byte*)&commands));

        public void SetPaused(bool isPaused) => Check(Api.intercut_stream_set_paused(It, Flag(isPaused)));

        public void Wait(uint milliseconds) => Check(Api.intercut_stream_wait(It, milliseconds));

        /// <summary>The next thing to tell the player, or null.</summary>
        public string? TakeNotice()
        {
            var it = new IntercutNotice { size = (uint)sizeof(IntercutNotice) };
            Check(Api.intercut_stream_notice(It, &it));
            return Text(it.text);
        }

        private (int, byte[]) OrderAt(uint index)
        {
            var it = new IntercutOrder { size = (uint)sizeof(IntercutOrder) };
            Check(Api.intercut_stream_order(It, index, &it));
            return (it.seat, Bytes(it.bytes, it.length));
        }

        private static IntercutPlayer Options(Player player, Texts texts) => new IntercutPlayer
        {
            size = (uint)sizeof(IntercutPlayer),
            name = texts.Add(player.Name),
            log = texts.Add(player.Log),
            state = texts.Add(player.State),
            host_key = texts.Add(player.HostKey),
            spare = texts.Add(player.Spare),
        };
    }
}
