// Prints each frame of parity.toml, at 40 a second and in Unity's axes. Then it tries the wrapper's errors.

using System;
using System.IO;
using System.Linq;
using System.Numerics;
using System.Text.Json;
using Intercut;
using Intercut.Native;

internal sealed class Field : Stage
{
    public bool IsBroken;

    public override Subject? Named(string name, int index) =>
        IsBroken ? throw new FormatException() : index > 0 ? null : name == "Orm" ? Figure(1, 17, 15, 250, 1.7f) : Figure(0, 14, 16, 90, 1.4f);

    public override Subject? ActorOfKind(string kind) => Figure(0, 0, 0, 0, 1.7f);

    private static Subject Figure(ulong id, float east, float south, float heading, float height) => new Subject
    {
        Id = id,
        Position = new Vector3(east, 0, -south),
        Rotation = Quaternion.CreateFromAxisAngle(Vector3.UnitY, heading * MathF.PI / 180),
        Height = height,
        Radius = 0.36f,
    };
}

internal static class Program
{
    private static float[] Parts(Vector3 point) => new[] { point.X, point.Y, point.Z };

    private static T Thrown<T>(Action action) where T : Exception
    {
        try { action(); }
        catch (T exception) { return exception; }
        throw new InvalidOperationException($"no {typeof(T).Name} came");
    }

    private static void Main(string[] words)
    {
        using var scenes = Scenes.Parse(("parity.toml", File.ReadAllText(words[0])));
        using var presenter = new Presenter(scenes);
        var (ledger, field) = (new Ledger(), new Field());
        ledger.BeginTick();
        ledger.Play(scenes, "all");
        var (saved, hash) = (ledger.Save(), ledger.Hash);
        for (var index = 0; ; index++)
        {
            if (index > 0 && index % 2 == 0) ledger.BeginTick();
            var frame = presenter.Present(ledger, field, 0, default, 1920, 1080, index % 2 / 2f);
            if (frame.Scene == null) break;
            var turn = frame.Camera.Rotation;
            Console.WriteLine(JsonSerializer.Serialize(new
            {
                t = frame.Raw.time,
                eye = Parts(frame.Camera.Position),
                rotation = new[] { turn.X, turn.Y, turn.Z, turn.W },
                fov = frame.Camera.FovDegrees,
                line = frame.Line,
                signals = frame.Signals.Select(it => new { name = it.Name, at = Parts(it.Position!.Value), data = JsonDocument.Parse(it.Data) }),
            }));
        }

        ledger.Load(saved);
        var isRestored = ledger.Hash == hash;
        field.IsBroken = true;
        Thrown<FormatException>(() => presenter.Present(ledger, field, 0, default, 1920, 1080, 0));
        ledger.Dispose();
        var isRefused = Thrown<IntercutException>(ledger.BeginTick).Code == IntercutResult.BadHandle;
        var isPlaced = Thrown<IntercutException>(() => Scenes.Parse(("bad.toml", "scenes = 1"))).Message.Contains("bad.toml:1");
        Environment.ExitCode = isRestored && isRefused && isPlaced ? 0 : 1;
    }
}
