#nullable enable
using System;
using System.Numerics;
using Intercut.Native;
using static Intercut.Interop;

namespace Intercut
{
    /// <summary>Shows one screen the scenes that are for it. It is local: leave it alone in a rollback.</summary>
    public sealed unsafe class Presenter : Handle
    {
        private IntercutPresenter* It => (IntercutPresenter*)Raw;

        public Presenter(Scenes scenes, IntercutAxes axes = IntercutAxes.Unity, string? language = null,
            string[]? seatNames = null, float handBackSeconds = 0.7f)
            : base(New(scenes, axes, language, seatNames ?? Array.Empty<string>(), handBackSeconds)) { }

        /// <summary>The frame to draw now. <paramref name="own"/> is the player's own camera.</summary>
        public Frame Present(Ledger ledger, Stage stage, int seat, Placement own, int width, int height, float fraction, float speed = 1)
        {
            using var callbacks = new Callbacks(stage);
            var table = callbacks.Table;
            var view = new IntercutView
            {
                size = (uint)sizeof(IntercutView),
                seat = seat,
                camera = *(IntercutCamera*)&own,
                width = (uint)width,
                height = (uint)height,
                fraction = fraction,
                speed = speed,
            };
            var it = new IntercutFrame { size = (uint)sizeof(IntercutFrame) };
            Check(Api.intercut_presenter_frame(It, ledger.It, &table, &view, &it));
            callbacks.Rethrow();
            return new Frame
            {
                Camera = *(Placement*)&it.camera,
                Scene = Text(it.scene),
                Speaker = Text(it.speaker),
                Line = Text(it.line),
                Caption = Text(it.caption),
                Summary = Text(it.summary),
                Question = Text(it.question),
                IsLocked = it.is_locked != 0,
                Commands = *(Commands*)it.commands,
                Options = List(it.option_count, OptionAt),
                Signals = List(it.signal_count, SignalAt),
                Performances = List(it.performance_count, PerformanceAt),
                Sounds = List(it.sound_count, SoundAt),
                Raw = it,
            };
        }

        public void Skip() => Check(Api.intercut_presenter_skip(It));

        public void NextLine() => Check(Api.intercut_presenter_next_line(It));

        public void EndPan() => Check(Api.intercut_presenter_end_pan(It));

        public void Forget() => Check(Api.intercut_presenter_forget(It));

        public void Vote(string option)
        {
            using var texts = new Texts();
            Check(Api.intercut_presenter_vote(It, texts.Add(option)));
        }

        private Option OptionAt(uint index)
        {
            var it = new IntercutOption { size = (uint)sizeof(IntercutOption) };
            Check(Api.intercut_presenter_option(It, index, &it));
            return new Option { Id = Text(it.id)!, Text = Text(it.text)!, Voters = it.voters };
        }

        private Signal SignalAt(uint index)
        {
            var it = new IntercutSignal { size = (uint)sizeof(IntercutSignal) };
            Check(Api.intercut_presenter_signal(It, index, &it));
            var position = it.has_position != 0 ? Point(it.position) : (Vector3?)null;
            return new Signal { Name = Text(it.name)!, Data = Text(it.data)!, Position = position, IsSpan = it.is_span != 0 };
        }

        private Performance PerformanceAt(uint index)
        {
            var it = new IntercutPerformance { size = (uint)sizeof(IntercutPerformance) };
            Check(Api.intercut_presenter_performance(It, index, &it));
            return new Performance
            {
                Id = it.id,
                Name = Text(it.name),
                Kind = Text(it.model) ?? Text(it.kind),
                Clip = Text(it.clip),
                IsActor = it.is_actor != 0,
                IsDouble = it.is_double != 0,
                Position = Point(it.position),
                Rotation = Rotation(it.rotation),
                Speed = it.speed,
                Talk = it.talk,
                ClipTime = it.clip_time,
            };
        }

        private Sound SoundAt(uint index)
        {
            var it = new IntercutSound { size = (uint)sizeof(IntercutSound) };
            Check(Api.intercut_presenter_sound(It, index, &it));
            return new Sound
            {
                Id = it.id,
                File = Text(it.file),
                Cue = Text(it.cue),
                Bus = Text(it.bus),
                Offset = it.offset,
                Gain = it.gain,
                Rate = it.rate,
                Loops = it.loops != 0,
            };
        }

        private static IntercutPresenter* New(Scenes scenes, IntercutAxes axes, string? language, string[] seatNames, float handBackSeconds)
        {
            using var texts = new Texts();
            var options = new IntercutPresenterOptions
            {
                size = (uint)sizeof(IntercutPresenterOptions),
                axes = (uint)axes,
                hand_back_seconds = handBackSeconds,
                language = texts.Add(language),
                seat_count = (uint)seatNames.Length,
                seat_names = texts.AddAll(seatNames),
            };
            IntercutPresenter* made;
            Interop.Check(Api.intercut_presenter_new(scenes.It, &options, &made));
            GC.KeepAlive(scenes);
            return made;
        }
    }
}
