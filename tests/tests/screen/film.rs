//! `render`, judged by its pixels.

use std::fs;
use std::path::Path;
use std::process::Command;

use image::{AnimationDecoder, RgbImage};
use intercut_present::{Camera, Picture, Pose};
use intercut_tests::assert_says;
use intercut_tests::process::{Process, command, intercut, words};
use tempfile::{TempDir, tempdir};

use crate::desktop::{read_text, tool};

const MAP: &str = r#"
    format = 1
    name = "Stills"
    size = [32, 32]
    players = [{ name = "Red", team = 1 }]
    hills = [{ at = [16, 16], radius = 8, height = 1.5 }]
    units = [{ name = "hero", kind = "dwarf", owner = "Red", at = [13, 16] }]
    triggers = [{ when = { time = 0 }, do = [{ order = "hero", move = [30, 16] }, { play = "walk" }] }]
    [scenes.walk]
    length = 4
    shots = [
      { at = 0, kind = "path", keys = [{ at = 0, eye = [14, 3, 25], target = [15, 2, 16], fov = 30 }] },
      { at = 2, kind = "path", keys = [{ at = 0, eye = [30, 5, 20], target = [19, 1, 16], fov = 30 }] },
    ]
    lines = [
      { at = 0, hold = 2, speaker = "hero", text = "The road over the hill is longer than it looked from the gate, and the light will not last <b>much</b> longer" },
      { at = 2, hold = 0.4, look = "title", text = "門" }, { at = 2.4, hold = 0.4, look = "title", text = "語" },
    ]
    sounds = [{ at = 0, cue = "horn" }, { at = 2.5, cue = "drum" }, { at = 3, cue = "chime" }]
    fades = [{ at = 3, kind = "out", length = 0.5, colour = "white" }]
"#;

fn studio() -> TempDir {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("map.toml"), MAP).unwrap();
    folder
}

fn render(folder: &Path, flags: &str) {
    intercut(folder, words(&format!("render map.toml {flags}"))).ends_with(0);
}

fn still(folder: &Path, flags: &str) -> RgbImage {
    render(folder, &format!("--out still.png {flags}"));
    image::open(folder.join("still.png")).unwrap().into_rgb8()
}

#[test]
#[ignore = "needs Mesa and tesseract"]
fn bars_subject_and_text_are_where_they_should_be() {
    let folder = studio();
    for (size, bar) in [("1920x1080", 138), ("3440x1440", 0), ("1080x1920", 734)] {
        let image = still(folder.path(), &format!("--time 1.125 --size {size}"));
        let is_black = |y: &u32| image[(2, *y)].0 == [0; 3];
        assert_eq!(
            [(0..image.height()).take_while(is_black).count(), (0..image.height()).rev().take_while(is_black).count()],
            [bar; 2]
        );
        assert_says(read_text(&folder.path().join("still.png")), &["Hero", "road over the hill", "<b>much</b>"]);

        let frame =
            &intercut(folder.path(), words(&format!("track map.toml --fps 8 --size {size}"))).ends_with(0).json()[9];
        let point = |value: &serde_json::Value| [0, 1, 2].map(|axis| value[axis].as_f64().unwrap() as f32);
        let pose = Pose::new(point(&frame["eye"]), point(&frame["target"]), frame["fov"].as_f64().unwrap() as f32);
        let camera = Camera::new(&pose, Picture::letterboxed(image.dimensions().into(), 2.39));
        let [x, y, z] = point(&frame["subjects"]["hero"][0]["at"]);
        // The tunic is the only red thing, and its middle is about 0.65 above the feet.
        let red: Vec<_> = image
            .enumerate_pixels()
            .filter(|(_, _, it)| it[0] > 90 && it[0] / 5 * 2 > it[1] && it[1].abs_diff(it[2]) < 14)
            .collect();
        let middle = [red.iter().map(|it| it.0).sum::<u32>(), red.iter().map(|it| it.1).sum()]
            .map(|sum| sum as f32 / red.len() as f32);
        let ([left, top], [right, bottom]) =
            (camera.project([x - 0.1, y + 0.85, z]).unwrap(), camera.project([x + 0.15, y + 0.5, z]).unwrap());
        assert!((left..right).contains(&middle[0]) && (top..bottom).contains(&middle[1]), "{middle:?} at {size}");
    }
}

#[test]
#[ignore = "needs Mesa and a font for Japanese"]
fn other_scripts_get_real_letters_and_a_fade_covers_the_picture() {
    let folder = studio();
    // Two missing letters would both be drawn as the same box.
    let ink = |time| {
        still(folder.path(), &format!("--time {time} --size 640x360"))
            .pixels()
            .filter(|it| it[0] > 185 && it[0] > it[2])
            .count()
    };
    assert!(ink(2.2).abs_diff(ink(2.6)) > 20);
    let faded = still(folder.path(), "--time 3.9 --size 640x360");
    assert_eq!([faded[(320, 180)].0, faded[(320, 10)].0], [[255; 3], [0; 3]]);
}

#[test]
#[ignore = "needs Mesa, ffmpeg and tesseract"]
fn each_kind_of_file_is_made() {
    let folder = studio();
    let folder = folder.path();
    render(folder, "--out board.png");
    assert_says(read_text(&folder.join("board.png")).replace(' ', ""), &["pathat0.00", "pathat2.00"]);

    render(folder, "--out frames/f-%03d.png --size 161x91 --fps 4 --time 1 --until 2");
    assert!(folder.join("frames").read_dir().unwrap().count() == 4 && folder.join("frames/f-003.png").exists());

    render(folder, "--out clip.gif --size 160x90 --fps 3");
    let gif =
        image::codecs::gif::GifDecoder::new(std::io::Cursor::new(fs::read(folder.join("clip.gif")).unwrap())).unwrap();
    let frames = gif.into_frames().collect_frames().unwrap();
    assert_eq!((frames.len(), frames.iter().map(|frame| frame.delay().numer_denom_ms().0).sum::<u32>()), (12, 4000));
    assert!(frames[0].buffer()[(5, 60)][2] < 160 && frames[11].buffer()[(5, 60)][2] > 240, "grass, and then the fade");

    render(folder, "--out clip.mp4 --size 161x91 --fps 5");
    let probe = tool(
        Command::new("ffprobe")
            .current_dir(folder)
            .args(words("-v error -show_entries stream=codec_type,nb_frames -of csv clip.mp4")),
    );
    assert_says(probe, &["video,20", "audio"]);
    for (cue, start) in [("horn", 0.2), ("drum", 2.5), ("chime", 3.5)] {
        let line = format!("-ss {start} -t 0.3 -i clip.mp4 -af silencedetect=n=0.01:d=0.2 -f null -");
        assert!(
            !Process::start(Command::new("ffmpeg").current_dir(folder).args(words(&line)))
                .ends_with(0)
                .err
                .contains("silence_start"),
            "{cue}"
        );
    }
    let no_ffmpeg =
        Process::start(command("intercut", folder).env("PATH", "").args(words("render map.toml --out b.mp4")));
    assert_says(no_ffmpeg.ends_with(2).err, &["needs ffmpeg"]);
}

#[test]
fn a_bad_request_is_refused_before_anything_is_drawn() {
    let folder = studio();
    for (flags, said) in [
        ("--out a.bmp", ".png"),
        ("--out a.png --time 4", "4 s"),
        ("--out a.gif --size 0x9", "from 1"),
        ("--out a.gif --time 2 --until 1", "no frame"),
    ] {
        assert_says(intercut(folder.path(), words(&format!("render map.toml {flags}"))).ends_with(2).err, &[said]);
    }
}

#[test]
#[ignore = "needs Mesa"]
fn a_curve_re_times_the_world_and_keeps_the_length() {
    let folder = studio();
    let folder = folder.path();
    let frames = |name: &str, flags: &str| {
        render(folder, &format!("--out {name}/%d.png --size 160x90 --fps 4 --time 1 --until 3 {flags}"));
        let count = folder.join(name).read_dir().unwrap().count();
        (0..count).map(|number| fs::read(folder.join(format!("{name}/{number}.png"))).unwrap()).collect::<Vec<_>>()
    };
    let plain = frames("plain", "");
    let of_plain =
        |film: Vec<Vec<u8>>| film.iter().map(|frame| plain.iter().position(|it| it == frame)).collect::<Vec<_>>();
    assert_eq!(of_plain(frames("hold", "--curve hold")), [0, 0, 0, 0, 0, 2, 4, 6].map(Some));
    assert_eq!(
        of_plain(frames("reverse", "--curve reverse")),
        [Some(0), None, None, None, None, None, Some(2), Some(5)]
    );
    assert_eq!(frames("ramp", "--curve ramp --amount 0.9").len(), 8);
}

#[test]
#[ignore = "needs Mesa"]
fn figures_gesture_when_they_speak_and_fall_when_they_die() {
    let folder = tempdir().unwrap();
    let map = |speaker: &str| {
        format!(
            "format = 1\nname = 'Duel'\nsize = [32, 32]
            players = [{{ name = 'Red', team = 1 }}, {{ name = 'Blue', team = 2, computer = true }}]
            units = [{{ name = 'hero', kind = 'dwarf', owner = 'Red', at = [15, 16] }}, {{ name = 'foe', kind = 'archer', owner = 'Blue', at = [16.1, 16] }}]
            triggers = [{{ when = {{ dies = 'foe' }}, do = [{{ play = 'after' }}] }}]
            [scenes.after]
            length = 5
            shots = [{{ at = 0, kind = 'path', keys = [{{ at = 0, eye = [16, 2, 22], target = [16, 0.8, 16], fov = 25 }}] }}]
            lines = [{{ at = 3.5, hold = 1.5, speaker = '{speaker}', text = 'And that is the end of that' }}]"
        )
    };
    let shoot = |speaker, time| {
        fs::write(folder.path().join("map.toml"), map(speaker)).unwrap();
        still(folder.path(), &format!("--time {time} --size 640x360"))
    };
    // The rows that have the foe's blue in them.
    let rows = |image: &RgbImage| {
        (0..360).filter(|y| (0..640).map(|x| image[(x, *y)]).any(|it| it[2] > 120 && it[2] / 5 * 2 > it[0])).count()
    };
    let (standing, lying, speaking) = (shoot("hero", 0.0), shoot("hero", 1.0), shoot("hero", 4.1));
    assert!(rows(&standing) > 2 * rows(&lying) && rows(&lying) > 10);
    assert_eq!(rows(&speaking), rows(&lying), "the body stays for as long as the scene");
    let silent = shoot("Narrator", 4.1);
    assert!(speaking.pixels().zip(silent.pixels()).take(640 * 280).filter(|(a, b)| a != b).count() > 100);
}
