//! Sound, recorded from a PulseAudio null sink.

use std::fs;
use std::io::Read;
use std::process::{Command, Stdio};

use intercut_tests::assert_says;
use intercut_tests::process::{Process, words};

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
const RATE: usize = 8000;

/// The strength of one pitch in a tenth of a second.
fn strength(samples: &[f32], pitch: f32) -> f32 {
    let turns = samples
        .iter()
        .enumerate()
        .map(|(index, sample)| (sample, (std::f32::consts::TAU * pitch * index as f32 / RATE as f32).sin_cos()));
    let (sine, cosine) =
        turns.fold((0.0, 0.0), |sum, (sample, (sine, cosine))| (sum.0 + sample * sine, sum.1 + sample * cosine));
    2.0 * f32::hypot(sine, cosine) / samples.len() as f32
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
    let socket = desktop.path().join("pulse.socket");
    let mut server = Command::new("sh");
    let modules = format!(
        "-L 'module-null-sink norewinds=1' -L 'module-native-protocol-unix auth-anonymous=1 socket={}'",
        socket.display()
    );
    server.args([
        "-c",
        &format!("exec pulseaudio -n --exit-idle-time=-1 --use-pid-file=no --log-level=info {modules} 2>&1"),
    ]);
    let mut server = Process::start(server.env("HOME", desktop.path()).env("XDG_RUNTIME_DIR", desktop.path()));
    while !server.line().contains("Daemon startup complete") {}
    let address = format!("unix:{}", socket.display());
    let mut recorder = Command::new("parec");
    recorder
        .env("PULSE_SERVER", &address)
        .env("HOME", desktop.path())
        .args(words("-d null.monitor --format=float32le --rate=8000 --channels=1 --latency-msec=50"));
    let mut recorder = recorder.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let mut recording = recorder.stdout.take().unwrap();
    let mut tenths = std::iter::repeat_with(|| {
        let mut bytes = [0; RATE / 10 * 4];
        recording.read_exact(&mut bytes).unwrap();
        let samples: Vec<f32> = bytes.as_chunks().0.iter().map(|bytes| f32::from_le_bytes(*bytes)).collect();
        [440.0, 1200.0].map(|pitch| strength(&samples, pitch))
    });

    let mut demo = Process::start(desktop.intercut("demo map.toml --json --assets .").env("PULSE_SERVER", &address));
    assert_eq!(
        tenths.by_ref().take(600).filter(|[low, high]| *low > 0.05 && *high > 0.05).take(10).count(),
        10,
        "both files sound"
    );
    desktop.input("key Escape");
    demo.event("scene_left");
    // The files have well over a minute left, and Blue still watches.
    assert!(tenths.by_ref().take(100).any(|pitches| pitches == [0.0; 2]), "the skip stops them");
    assert!(tenths.take(20).all(|pitches| pitches == [0.0; 2]));
    demo.signal("INT");
    let demo = demo.ends_with(3);
    assert_eq!((demo.err.matches("stays silent").count(), demo.events(&["scene_ended"]).len()), (1, 0));
    assert_says(demo.err, &["missing.wav"]);
    drop(server);
    recorder.wait().unwrap();
}
