//! The sound of a rendered film: every format and layout, and the mix.

use std::fs;
use std::path::Path;
use std::process::Command;

use intercut_tests::process::{Ended, intercut, words};
use intercut_tests::{assert_says, fault};
use tempfile::tempdir;

use crate::desktop::tool;
use crate::sound::{RATE, RISING, place_of_tone, strength};

pub(crate) fn ffmpeg(folder: &Path, line: &str) {
    tool(Command::new("ffmpeg").current_dir(folder).args(words(&format!("-nostdin -v error -y {line}"))));
}

/// The left and the right of a film.
struct Film([Vec<f32>; 2], Ended);

impl Film {
    fn of(folder: &Path, map: &str, flags: &str) -> Self {
        fs::write(folder.join("map.toml"), map).unwrap();
        let line = format!("render map.toml --assets . --size 16x16 --fps 4 --out film.mov {flags}");
        let ended = intercut(folder, words(&line)).ends_with(0);
        ffmpeg(folder, &format!("-i film.mov -f f32le -ar {RATE} film.raw"));
        let bytes = fs::read(folder.join("film.raw")).unwrap();
        let samples = bytes.as_chunks().0.iter().map(|bytes| f32::from_le_bytes(*bytes));
        Self([0, 1].map(|side| samples.clone().skip(side).step_by(2).collect()), ended)
    }

    /// A tenth of a second about a time.
    fn at(&self, side: usize, time: f32) -> &[f32] {
        &self.0[side][((time - 0.05) * RATE as f32) as usize..][..RATE / 10]
    }

    fn has(&self, time: f32, pitch: f32) -> [f32; 2] {
        [0, 1].map(|side| strength(self.at(side, time), pitch))
    }
}

fn scene(keys: &str) -> String {
    format!(
        "format = 1\nname = 'Sounds'\nsize = [32, 32]\nplayers = [{{ name = 'Red', team = 1 }}]\n[scenes.s]\n{keys}"
    )
}

fn fault_text(name: &str) -> String {
    fs::read_to_string(fault(name)).unwrap()
}

const FORMATS: [&str; 5] = ["wav", "flac", "mp3", "ogg", "opus"];

#[test]
#[ignore = "needs Mesa and ffmpeg"]
fn every_format_plays_from_any_offset_and_loops() {
    let folder = tempdir().unwrap();
    for format in FORMATS {
        ffmpeg(folder.path(), &format!("-f lavfi -i {RISING} -t 3 -ar 48000 -ac 2 tone.{format}"));
        let map = scene(&format!("length = 20\nsounds = [{{ at = 0, file = 'tone.{format}', loop = true }}]"));
        for start in [0.0, 1.25, 13.5] {
            let film = Film::of(folder.path(), &map, &format!("--time {start} --until {}", start + 4.0));
            for time in [0.5, 2.25, 3.7] {
                let place =
                    place_of_tone(film.at(0, time)).unwrap_or_else(|| panic!("{format} from {start}, at {time}"));
                assert!(
                    (place - f64::from(start + time) % 3.0).abs() < 0.01,
                    "{format} from {start} is at {place} at {time}"
                );
            }
        }
    }
}

#[test]
#[ignore = "needs Mesa and ffmpeg"]
fn every_layout_is_mixed_down_by_its_own_positions() {
    let folder = tempdir().unwrap();
    let (left, right, middle, side) = ([1.0, 0.0], [0.0, 1.0], [0.707; 2], [[0.707, 0.0], [0.0, 0.707]]);
    let layouts: [(&str, &[[f32; 2]]); 4] = [
        ("mono", &[[1.0; 2]]),
        ("quad", &[left, right, side[0], side[1]]),
        ("5.1", &[left, right, middle, [0.0; 2], side[0], side[1]]),
        ("7.1", &[left, right, middle, [0.0; 2], side[0], side[1], side[0], side[1]]),
    ];
    let pitch = |channel: usize| 400.0 + 200.0 * channel as f32;
    let (mut sounds, mut expected) = (String::new(), Vec::new());
    for (format, (layout, weights)) in FORMATS.iter().flat_map(|format| layouts.map(|layout| (format, layout))) {
        if *format != "mp3" || layout == "mono" {
            let tones: Vec<_> =
                (0..weights.len()).map(|channel| format!("0.1*sin(2*PI*{}*t)", pitch(channel))).collect();
            let name = format!("{layout}.{format}");
            ffmpeg(folder.path(), &format!("-f lavfi -i aevalsrc={}:c={layout}:s=48000:d=0.5 {name}", tones.join("|")));
            sounds += &format!("{{ at = {}, file = '{name}' }},", expected.len() as f32 / 2.0);
            expected.push((name, weights));
        }
    }
    let film = Film::of(folder.path(), &scene(&format!("length = 9\nsounds = [{sounds}]")), "");
    for (index, (name, weights)) in expected.iter().enumerate() {
        for (channel, weights) in weights.iter().enumerate() {
            let found = film.has(index as f32 / 2.0 + 0.25, pitch(channel)).map(|strength| strength / 0.1);
            assert!(
                (0..2).all(|side| (found[side] - weights[side]).abs() < 0.15),
                "{name}, channel {channel}: {found:?}"
            );
        }
    }
}

#[test]
#[ignore = "needs Mesa and ffmpeg"]
fn a_voice_in_the_centre_or_from_a_pipe_plays_to_its_end_and_in_the_players_language() {
    let folder = tempdir().unwrap();
    ffmpeg(folder.path(), "-f lavfi -i sine=500:d=2 -af pan=5.1|FC=c0 centre.wav");
    let piped = "ffmpeg -nostdin -v error -f lavfi -i sine=500:d=2 -f wav - | cat > piped.wav";
    tool(Command::new("sh").current_dir(folder.path()).args(["-c", piped]));
    for name in ["centre-channel-is-silent", "streamed-wav-is-refused"] {
        let film = Film::of(folder.path(), &fault_text(name), "");
        assert!(film.has(1.9, 500.0).iter().all(|it| *it > 0.07) && film.has(2.2, 500.0)[0] < 0.001, "{name}");
        assert!(!film.1.err.contains("note"), "{}", film.1.err);
    }
    fs::create_dir(folder.path().join("de")).unwrap();
    ffmpeg(folder.path(), "-f lavfi -i sine=900:d=2 de/piped.wav");
    let film = Film::of(folder.path(), &fault_text("streamed-wav-is-refused"), "--lang de");
    assert!(film.has(1.0, 900.0)[0] > 0.1 && film.has(1.0, 500.0)[0] < 0.001);
}

#[test]
#[ignore = "needs Mesa and ffmpeg"]
fn one_voice_sounds_at_a_time_and_no_crowd_of_effects_stops_the_music() {
    let folder = tempdir().unwrap();
    for (name, tone) in
        [("long-low", "400:d=4"), ("long-high", "1000:d=4"), ("music", "400:d=6"), ("hail", "2000:d=3,volume=0.02")]
    {
        ffmpeg(folder.path(), &format!("-f lavfi -i sine={tone} {name}.wav"));
    }
    let film = Film::of(folder.path(), &fault_text("voices-overlap-and-are-cut-off"), "");
    let voices = [2.4, 2.65].map(|time| [400.0, 1000.0].map(|pitch| film.has(time, pitch)[0] > 0.005));
    assert_eq!(voices, [[true, false], [false, true]]);

    let storm = fault_text("many-effects-kill-the-music");
    let crowd = storm.replace("{ at = 1.31, file = \"hail.wav\" },", &"{ at = 1.31, file = 'hail.wav' },".repeat(400));
    for map in [storm, crowd] {
        let film = Film::of(folder.path(), &map, "");
        assert!([0.5, 2.0, 5.5].iter().all(|time| film.has(*time, 400.0)[0] > 0.1));
    }
}

#[test]
#[ignore = "needs Mesa and ffmpeg"]
fn a_voice_ducks_music_a_place_pans_and_a_damaged_file_gets_one_notice() {
    let folder = tempdir().unwrap();
    for (name, pitch) in
        [("music.wav", 400), ("voice.wav", 1000), ("near.wav", 1500), ("far.wav", 2000), ("torn.flac", 3000)]
    {
        ffmpeg(folder.path(), &format!("-f lavfi -i sine={pitch}:d=4 {name}"));
    }
    let mut torn = fs::read(folder.path().join("torn.flac")).unwrap();
    torn.truncate(20);
    fs::write(folder.path().join("torn.flac"), torn).unwrap();
    let map = scene(
        "length = 4\nshots = [{ at = 0, kind = 'path', keys = [{ at = 0, eye = [16, 2, 20], target = [16, 1, 16] }] }]
        lines = [{ at = 2, hold = 2, text = 'Hush', voice = 'voice.wav' }]
        sounds = [
          { at = 0, file = 'music.wav', bus = 'music' }, { at = 0, file = 'near.wav', on = [12, 1, 19] },
          { at = 0, file = 'far.wav', on = [16, 1, -12] }, { at = 0, file = 'torn.flac' }, { at = 1, file = 'torn.flac' },
        ]",
    );
    let film = Film::of(folder.path(), &map, "");
    let ducked = 20.0 * (film.has(3.0, 400.0)[0] / film.has(1.0, 400.0)[0]).log10();
    let ([near_left, near_right], [far_left, far_right]) = (film.has(1.0, 1500.0), film.has(1.0, 2000.0));
    assert!((ducked + 8.0).abs() < 0.5 && near_left > 2.0 * near_right, "{ducked} {near_left} {near_right}");
    assert!((far_left - far_right).abs() < 0.003 && (far_left / 0.125 - 0.25).abs() < 0.03, "{far_left} {far_right}");
    assert_eq!(film.1.err.matches("note:").count(), 1);
    assert_says(film.1.err, &["torn.flac stays silent"]);
}
