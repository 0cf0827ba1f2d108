//! Sound from the real window, recorded from a PulseAudio null sink.

use std::fs;
use std::io::Read;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use intercut_tests::process::{Process, intercut, relay, words};
use intercut_tests::{assert_says, fault};

use crate::desktop::Desktop;

const MAP: &str = r#"
    format = 1
    name = "Voices"
    size = [16, 16]
    players = [{ name = "Red", team = 1 }, { name = "Blue", team = 1 }]
    triggers = [{ when = { time = 0 }, do = [{ play = "song" }] }]
    [scenes.song]
    length = 120
    sounds = [{ at = 0, file = "missing.wav" }, { at = 0, file = "low.wav" }, { at = 0, file = "high.ogg", outlast = true }, { at = 1, file = "missing.wav" }]
"#;
pub(crate) const RATE: usize = 16_000;

/// The strength of one pitch.
pub(crate) fn strength(samples: &[f32], pitch: f32) -> f32 {
    let turn = |index: usize| (std::f64::consts::TAU * f64::from(pitch) * index as f64 / RATE as f64).sin_cos();
    let turns = samples.iter().enumerate().map(|(index, sample)| (f64::from(*sample), turn(index)));
    let (sine, cosine) =
        turns.fold((0.0, 0.0), |sum, (sample, (sine, cosine))| (sum.0 + sample * sine, sum.1 + sample * cosine));
    2.0 * f64::hypot(sine, cosine) as f32 / samples.len() as f32
}

/// A tone that rises 100 Hz a second from 300 Hz, as ffmpeg makes it.
pub(crate) const RISING: &str = "aevalsrc=0.5*sin(2*PI*(300*t+50*t*t)):s=22050";

/// How far the rising tone has played in the middle of these samples, if it is all there. It counts their cycles.
pub(crate) fn place_of_tone(samples: &[f32]) -> Option<f64> {
    let rises = samples.windows(2).enumerate().filter(|(_, pair)| pair[0] < 0.0 && pair[1] >= 0.0);
    let rises: Vec<_> = rises.map(|(index, pair)| index as f64 + f64::from(pair[0] / (pair[0] - pair[1]))).collect();
    let period = (rises.last()? - rises[0]) / (rises.len() - 1) as f64;
    let is_steady = rises.windows(2).all(|pair| (pair[1] - pair[0] - period).abs() < 0.2 * period);
    let is_whole = samples.chunks(RATE / 200).all(|part| part.iter().any(|sample| sample.abs() > 0.1));
    (is_steady && is_whole).then(|| (RATE as f64 / period - 300.0) / 100.0)
}

/// A sound server, and what it plays.
pub(crate) struct Speakers {
    _server: Process,
    recorder: Child,
    pub(crate) address: String,
    /// A twentieth of a second at a time, each with when its middle was heard.
    heard: Receiver<(Instant, Vec<f32>)>,
}

impl Speakers {
    pub(crate) fn new(desktop: &Desktop) -> Self {
        let socket = desktop.path().join("pulse.socket");
        let modules = format!(
            "-L 'module-null-sink norewinds=1' -L 'module-native-protocol-unix auth-anonymous=1 socket={}'",
            socket.display()
        );
        let mut server = Command::new("sh");
        server.args([
            "-c",
            &format!("exec pulseaudio -n --exit-idle-time=-1 --use-pid-file=no --log-level=info {modules} 2>&1"),
        ]);
        let mut server = Process::start(server.env("HOME", desktop.path()).env("XDG_RUNTIME_DIR", desktop.path()));
        server.line_with("Daemon startup complete");
        let address = format!("unix:{}", socket.display());
        let mut recorder = Command::new("parec");
        recorder.env("PULSE_SERVER", &address).env("HOME", desktop.path());
        recorder.args(words("-d null.monitor --format=float32le --rate=16000 --channels=1 --latency-msec=10"));
        let mut recorder = recorder.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let (mut recording, (sender, heard)) = (recorder.stdout.take().unwrap(), channel());
        std::thread::spawn(move || {
            let mut bytes = [0; RATE / 20 * 4];
            while recording.read_exact(&mut bytes).is_ok() {
                let samples = bytes.as_chunks().0.iter().map(|bytes| f32::from_le_bytes(*bytes)).collect();
                _ = sender.send((Instant::now() - Duration::from_millis(25), samples));
            }
        });
        Self { _server: server, recorder, address, heard }
    }

    /// Starts a small window, which leaves the sound some of the processor.
    fn play(&self, desktop: &Desktop, line: &str) -> Process {
        let process = Process::start(desktop.intercut(line).env("PULSE_SERVER", &self.address));
        desktop.run("xdotool", "search --sync --onlyvisible --name Intercut windowsize 240 200");
        process
    }

    /// What is heard from now on, for a minute at most.
    pub(crate) fn listen(&self) -> impl Iterator<Item = (Instant, Vec<f32>)> {
        self.heard.try_iter().count();
        self.heard.iter().take(1200)
    }

    pub(crate) fn assert_falls_silent(&self) {
        // A busy machine can leave a short gap in a sound, so only a long silence counts.
        let mut silent_for = 0;
        let mut heard = self.listen().take(130).map(|(_, samples)| samples.iter().all(|sample| sample.abs() < 1e-4));
        let has_fallen_silent = heard.any(|is_silent| {
            silent_for = if is_silent { silent_for + 1 } else { 0 };
            silent_for > 30
        });
        assert!(has_fallen_silent, "it does not fall silent");
    }

    /// The median of the seconds by which the tone is ahead of the scene's clock, which `read_clock` waits for and gives.
    /// A match's clock is steered, so each piece of sound is set against the readings within half a second of it. A
    /// reading can only come late, so the promptest of those is the truest.
    fn lead_over(&self, mut read_clock: impl FnMut() -> f64) -> f64 {
        self.heard.try_iter().count();
        let (began, mut clocks, mut tones) = (Instant::now(), Vec::new(), Vec::new());
        let since = |at: Instant| at.saturating_duration_since(began).as_secs_f64();
        while tones.len() < 50 {
            assert!(began.elapsed().as_secs() < 20, "the tone is not heard whole");
            clocks.push((read_clock(), since(Instant::now())));
            tones.extend(self.heard.try_iter().filter_map(|(at, samples)| Some((place_of_tone(&samples)?, since(at)))));
        }
        let leads = tones.iter().filter_map(|(place, heard_at)| {
            let near = clocks.iter().filter(|(_, read_at)| (read_at - heard_at).abs() < 0.5);
            Some(place - near.map(|(time, read_at)| time + heard_at - read_at).max_by(f64::total_cmp)?)
        });
        let mut leads: Vec<_> = leads.collect();
        leads.sort_by(f64::total_cmp);
        leads[leads.len() / 2]
    }
}

impl Drop for Speakers {
    fn drop(&mut self) {
        self.recorder.kill().unwrap();
        self.recorder.wait().unwrap();
    }
}

#[test]
#[ignore = "needs Xvfb, Mesa, xdotool, ffmpeg and PulseAudio"]
fn wav_and_ogg_files_play_until_the_skip() {
    let desktop = Desktop::new();
    fs::write(desktop.path().join("map.toml"), MAP).unwrap();
    desktop.run(
        "ffmpeg",
        "-v error -f lavfi -i sine=440:d=120:r=22050 low.wav -f lavfi -i sine=1200:d=120 -map 1 -ac 2 high.ogg",
    );
    let speakers = Speakers::new(&desktop);
    let mut demo = speakers.play(&desktop, "demo map.toml --json --assets .");
    let has_both =
        |(_, samples): &(Instant, Vec<f32>)| [440.0, 1200.0].iter().all(|pitch| strength(samples, *pitch) > 0.05);
    assert_eq!(speakers.listen().filter(has_both).take(20).count(), 20, "both files sound");
    desktop.input("key Escape");
    demo.event("scene_left");
    // The files have well over a minute left, and Blue still watches.
    speakers.assert_falls_silent();
    demo.signal("INT");
    let demo = demo.ends_with(3);
    assert_eq!((demo.err.matches("stays silent").count(), demo.events(&["scene_ended"]).len()), (1, 0));
    assert_says(demo.err, &["missing.wav"]);
}

#[test]
#[ignore = "needs Xvfb, Mesa, xdotool, ffmpeg, tesseract and PulseAudio"]
fn the_editor_plays_a_snatch_where_the_playhead_is_put_and_goes_on_from_there() {
    let desktop = Desktop::new();
    let scene = "length = 20\nlines = [{ at = 0, hold = 20, text = 'Rising', voice = 'tone.wav' }]";
    fs::write(desktop.path().join("scene.toml"), scene).unwrap();
    desktop.run("ffmpeg", &format!("-v error -f lavfi -i {RISING} -t 20 tone.wav"));
    let speakers = Speakers::new(&desktop);
    let _editor = Process::start(desktop.intercut("edit scene.toml --assets .").env("PULSE_SERVER", &speakers.address));
    // A small window leaves the sound some of the processor. Its ruler runs from 100 to 782 pixels.
    desktop.input("windowsize --sync 800 480");
    desktop.wait_for("Move what follows");
    let ruler = desktop.wait_for("Move what follows")[1] + 24;
    let after = |input: &str, twentieths: usize| {
        let heard = speakers.listen();
        desktop.input(input);
        heard.take(twentieths).filter_map(|(_, samples)| place_of_tone(&samples))
    };
    // A busy machine can break up so short a sound, so it is tried at a few places.
    let mut clicks = [441, 445].into_iter().cycle().take(20).map(|x| format!("mousemove {x} {ruler} click 1"));
    let snatch = clicks.find_map(|click| after(&click, 40).next()).unwrap();
    assert!((9.9..10.9).contains(&snatch), "{snatch}");
    speakers.assert_falls_silent();
    let played: Vec<_> = after("key space", 120).collect();
    assert!((9.9..13.0).contains(&played[0]) && played[played.len() - 1] > played[0] + 1.5, "{played:?}");
    desktop.input("key space");
    speakers.assert_falls_silent();
}

/// The scene's clock, from the next line that a screen shows. Each line's text is its own time.
fn clock_of(player: &mut Process) -> f64 {
    player.text_of("line", "text").parse().unwrap()
}

#[test]
#[ignore = "needs Xvfb, Mesa, xdotool, ffmpeg and PulseAudio"]
fn a_tone_is_in_its_place_after_a_pause_a_rejoin_and_a_seek_and_silent_while_paused() {
    let desktop = Desktop::new();
    let map = fs::read_to_string(fault("pause-leaves-sound-playing")).unwrap().replace("length = 30", "length = 60");
    let map = map.replace("team = 1 }]", "team = 1 }, { name = 'Blue', team = 1 }]");
    let lines = (0..590).map(|tenth| format!("{{ at = {0}, text = '{0}' }},", f64::from(tenth) / 10.0));
    fs::write(desktop.path().join("map.toml"), format!("{map}lines = [{}]", lines.collect::<String>())).unwrap();
    desktop.run("ffmpeg", &format!("-v error -f lavfi -i {RISING} -t 60 rising.wav"));
    let (speakers, (_relay, address)) = (Speakers::new(&desktop), relay(desktop.path(), &[]));
    let mut host =
        intercut(desktop.path(), words(&format!("host map.toml --relay {address} --headless --json --log host.iclog")));
    let join = format!("join {} --json --lines --assets .", host.text_of("invite", "play"));
    let assert_in_place = |after: &str, read_clock: &mut dyn FnMut() -> f64| {
        // A busy machine can knock a sound out of its place, and it is then put back. One that stays out fails.
        let mut lead = speakers.lead_over(&mut *read_clock);
        for _ in 0..2 {
            lead = if lead.abs() < 0.05 { lead } else { speakers.lead_over(&mut *read_clock) };
        }
        println!("after {after}, the tone is {:+.0} ms from its place", lead * 1000.0);
        assert!(lead.abs() < 0.05);
    };

    let mut guest = speakers.play(&desktop, &join);
    while clock_of(&mut guest) < 2.0 {}
    desktop.input("key p");
    guest.event("paused");
    speakers.assert_falls_silent();
    desktop.input("key p");
    guest.event("resumed");
    assert_in_place("a pause", &mut || clock_of(&mut guest));

    guest.signal("KILL");
    guest.end();
    let mut guest = speakers.play(&desktop, &join);
    let entered = clock_of(&mut guest);
    while clock_of(&mut guest) < entered + 2.0 {}
    assert_in_place("a rejoin", &mut || clock_of(&mut guest));
    drop(guest);
    host.signal("INT");
    host.end();

    let mut viewer = speakers.play(&desktop, "watch host.iclog --json --assets . --paused --time 2");
    viewer.event("position");
    speakers.assert_falls_silent();
    for (keys, after) in [("space", "a replay's start"), ("Home", "a seek")] {
        desktop.input(&format!("key {keys}"));
        viewer.event("position");
        if keys == "Home" {
            desktop.input("key n");
            viewer.event("position");
        }
        // This key changes no time, and makes it say which tick it is on.
        assert_in_place(after, &mut || {
            desktop.input("key c");
            viewer.event("position")["tick"].as_f64().unwrap() / 20.0 - 1.0
        });
    }
}

#[test]
#[ignore = "needs Xvfb, Mesa, xdotool, ffmpeg and PulseAudio"]
fn sound_comes_back_in_its_place_when_its_device_does() {
    let desktop = Desktop::new();
    let map = fs::read_to_string(fault("pause-leaves-sound-playing")).unwrap().replace("length = 30", "length = 60");
    fs::write(desktop.path().join("map.toml"), map).unwrap();
    desktop.run("ffmpeg", &format!("-v error -f lavfi -i {RISING} -t 60 rising.wav"));
    let first_heard = |speakers: &Speakers| {
        speakers.listen().filter_map(|(at, samples)| Some((at, place_of_tone(&samples)?))).nth(20).unwrap()
    };
    let speakers = Speakers::new(&desktop);
    let _demo = speakers.play(&desktop, "demo map.toml --json --assets .");
    let before = first_heard(&speakers);
    drop(speakers);
    let after = first_heard(&Speakers::new(&desktop));
    let gap = (after.0 - before.0).as_secs_f64();
    assert!((after.1 - before.1 - gap).abs() < 0.2, "{before:?} and then {after:?}");
}

#[test]
#[ignore = "needs Xvfb, Mesa, xdotool, ffmpeg and PulseAudio"]
fn an_hour_of_music_is_streamed() {
    let desktop = Desktop::new();
    let map = fs::read_to_string(fault("sound-never-resumes")).unwrap();
    fs::write(desktop.path().join("map.toml"), map.replace("rising.wav", "music.flac")).unwrap();
    let speakers = Speakers::new(&desktop);
    let peaks = [20, 3600].map(|seconds| {
        desktop.run(
            "ffmpeg",
            &format!("-v error -y -f lavfi -i sine=440:d={seconds}:r=48000 -ac 2 -compression_level 0 music.flac"),
        );
        let demo = speakers.play(&desktop, "demo map.toml --json --assets .");
        assert_eq!(speakers.listen().filter(|(_, samples)| strength(samples, 440.0) > 0.03).take(60).count(), 60);
        let status = fs::read_to_string(format!("/proc/{}/status", demo.id())).unwrap();
        drop(demo);
        speakers.assert_falls_silent();
        words(status.lines().find(|line| line.starts_with("VmHWM")).unwrap())[1].parse::<f64>().unwrap() / 1024.0
    });
    println!("an hour of music in place of 20 s adds {:+.1} MB to the peak of {:.0}", peaks[1] - peaks[0], peaks[0]);
    assert!(peaks[1] < peaks[0] + 30.0);
}

#[test]
#[ignore = "needs Xvfb, Mesa, xdotool, ffmpeg and PulseAudio"]
fn at_double_speed_voices_keep_step_with_their_lines() {
    let desktop = Desktop::new();
    desktop.run("ffmpeg", "-v error -f lavfi -i sine=400:d=3.5 low.wav -f lavfi -i sine=1000:d=3.5 -map 1 high.wav");
    let map = fs::read_to_string(fault("voices-overlap-at-double-speed")).unwrap();
    fs::write(desktop.path().join("map.toml"), map.replace("time = 4", "time = 10")).unwrap();
    let speakers = Speakers::new(&desktop);
    let _demo = speakers.play(&desktop, "demo map.toml --json --speed 2 --assets .");
    let voices = speakers.listen().map(|(_, samples)| [800.0, 2000.0].map(|pitch| strength(&samples, pitch) > 0.03));
    let voices: Vec<_> = voices.skip_while(|voices| !voices[0]).take(100).collect();
    let twentieths = [0, 1].map(|voice| voices.iter().filter(|voices| voices[voice]).count());
    assert!(!voices.contains(&[true; 2]) && twentieths.iter().all(|count| (25..=38).contains(count)), "{twentieths:?}");
}
