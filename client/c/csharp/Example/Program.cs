// A match with no window. The host skips the scene, the guest watches it, and both vote and then knock on the gate.
//
// `host ADDRESS` prints an invite for `join INVITE`. It reads gate.toml.

using System;
using System.Diagnostics;
using System.IO;
using System.Numerics;
using Intercut;
using Intercut.Native;

internal sealed class Road : Stage
{
    public override Subject? Named(string name, int index) =>
        index > 0 ? null : new Subject { Id = name[0], Position = new Vector3(0, 0, name == "Grask" ? 1 : -2) };
}

internal static class Program
{
    private static void Main(string[] words)
    {
        using var stream = words[0] == "host" ? Host(words[1]) : TurnStream.Join(words[1], "gate-csharp", 1);
        if (stream.Invite != null) Console.WriteLine($"invite {stream.Invite}");
        using var scenes = stream.ReadScenes();
        using var presenter = new Presenter(scenes);
        using var ledger = new Ledger();
        var (road, clock, knocks, shown) = (new Road(), Stopwatch.StartNew(), 0ul, (string?)null);
        while (stream.Status != IntercutStatus.Finished)
        {
            while (stream.Poll(ledger, clock.Elapsed.TotalSeconds, out var due))
            {
                if (due.Kind == IntercutDueKind.Start) knocks = 0;
                if (due.Kind == IntercutDueKind.Restore) knocks = BitConverter.ToUInt64(due.Snapshot);
                if (due.Kind != IntercutDueKind.Turn) continue;
                knocks += (ulong)due.Orders.Length;
                if (ledger.Tick == 10) ledger.Play(scenes, "toll");
                foreach (var change in ledger.Changes)
                {
                    if (change.Kind != IntercutChangeKind.Answered) continue;
                    Console.WriteLine($"answered {change.Name}");
                    stream.Send(new byte[] { 1 });
                }
                stream.EndTurn(ledger, knocks, due.WantsSnapshot ? BitConverter.GetBytes(knocks) : null, isLast: knocks >= 2);
            }
            var state = stream.State;
            var frame = presenter.Present(ledger, road, state.seat, default, 1920, 1080, state.fraction, state.speed);
            stream.Send(ledger, frame.Commands);
            if (frame.Line != null && frame.Line != shown) Console.WriteLine($"{frame.Speaker}: {shown = frame.Line}");
            if (frame.Line != null && state.seat == 0) presenter.Skip();
            if (frame.Question != null) presenter.Vote(frame.Options[0].Id);
            stream.Wait(16);
        }
        Console.WriteLine($"finished with the hash {stream.State.hash:x16}");
    }

    private static TurnStream Host(string relay)
    {
        using var scenes = Scenes.Parse(("gate.toml", File.ReadAllText("gate.toml")));
        return TurnStream.Host(relay, "gate-csharp", 1, new[] { "Red", "Blue" }, scenes);
    }
}
