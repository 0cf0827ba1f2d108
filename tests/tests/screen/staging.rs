//! Actors, signals, portraits, pictures and video in the picture, and the player's own view in the window.

use std::fs;
use std::path::Path;

use image::RgbImage;
use intercut_tests::assert_says;
use intercut_tests::process::{Ended, Process, command, intercut, words};
use tempfile::tempdir;

use crate::desktop::Desktop;
use crate::soundtrack::ffmpeg;

/// A dwarf in the middle of the picture.
fn map(keys: &str) -> String {
    format!(
        "format = 1\nname = 'Staging'\nsize = [32, 32]\nplayers = [{{ name = 'Red', team = 1 }}]
        units = [{{ name = 'Hilde', kind = 'dwarf', owner = 'Red', at = [16, 16], heading = 150 }}]
        [scenes.s]\nlength = 4\nshots = [{{ at = 0, kind = 'path', keys = [{{ at = 0, eye = [16, 2, 21], target = [16, 0.8, 16] }}] }}]\n{keys}"
    )
}

fn render(folder: &Path, keys: &str, flags: &str) -> Ended {
    fs::write(folder.join("map.toml"), map(keys)).unwrap();
    intercut(folder, words(&format!("render map.toml --assets . --size 320x180 {flags}"))).ends_with(0)
}

fn open(path: &Path) -> RgbImage {
    image::open(path).unwrap().into_rgb8()
}

fn still(folder: &Path, keys: &str) -> RgbImage {
    render(folder, keys, "--time 0.6 --out still.png");
    open(&folder.join("still.png"))
}

/// How many pixels are near a colour.
fn count(picture: &RgbImage, colour: [u8; 3]) -> usize {
    picture
        .pixels()
        .filter(|pixel| pixel.0.iter().zip(colour).all(|(found, wanted)| found.abs_diff(wanted) < 40))
        .count()
}

#[test]
#[ignore = "needs Mesa"]
fn every_clip_and_signal_changes_the_picture_and_a_double_replaces_its_unit() {
    let folder = tempdir().unwrap();
    let clips = ["point", "nod", "shake_head", "kneel", "cheer", "shrug", "strike", "fall"];
    let acts = clips.map(|clip| format!("acts = [{{ at = 0.15, who = 'Hilde', play = '{clip}' }}]"));
    let signals = ["'burst'", "'ping'", "'mark', until = 2", "'hide', until = 2"]
        .map(|signal| format!("signals = [{{ at = 0.3, on = 'Hilde', name = {signal} }}]"));
    let others = [
        "",
        // Whoever has a part stops glancing about.
        "acts = [{ at = 0.15, who = 'Hilde', play = 'tumble' }]",
        "actors = [{ name = 'herald', kind = 'goblin', at = [14, 16] }]",
        "acts = [{ at = 0, who = 'Hilde', look = [9, 1, 30] }]",
    ];
    let all: Vec<_> = others.into_iter().chain(acts.iter().chain(&signals).map(String::as_str)).collect();
    let stills: Vec<_> = all.iter().map(|keys| still(folder.path(), keys)).collect();
    for (index, still) in stills.iter().enumerate() {
        assert!(!stills[..index].contains(still), "{} shows nothing new", all[index]);
    }
    assert!(
        still(
            folder.path(),
            "signals = [{ at = 0.3, name = 'unheard of' }]\nacts = [{ at = 0, who = 'Hilde', play = 'juggle' }]"
        ) == stills[1]
    );
    assert!(
        still(folder.path(), "actors = [{ name = 'Hilde', double = true, at = [2, 30] }]") == stills[stills.len() - 1]
    );
}

#[test]
#[ignore = "needs Mesa and ffmpeg"]
fn portraits_stills_and_videos_show_and_a_bad_one_gets_one_notice() {
    let (folder, [blue, magenta]) = (tempdir().unwrap(), [[0, 0, 255], [255, 0, 255]]);
    let at = |name: &str| folder.path().join(name);
    RgbImage::from_pixel(30, 60, magenta.into()).save(at("face.png")).unwrap();
    let line = |portrait: &str| format!("lines = [{{ speaker = 'Hilde', text = 'Hello', portrait = {portrait} }}]");
    let [none, file, camera] = ["false", "'face.png'", "true"].map(|portrait| still(folder.path(), &line(portrait)));
    assert!((1200..1800).contains(&count(&file, magenta)) && count(&none, magenta) == 0);
    let skin = [0xe8, 0xb4, 0x8c];
    assert!(count(&camera, skin) > count(&none, skin) + 60);

    ffmpeg(
        folder.path(),
        "-f lavfi -i color=blue:d=1:s=64x36 -f lavfi -i color=magenta:d=0.5:s=64x36 -lavfi concat film.mp4",
    );
    let pictures = "pictures = [{ at = 0, until = 0.5, file = 'face.png' }, { at = 1, file = 'film.mp4' }]";
    assert!(!render(folder.path(), pictures, "--fps 2 --out f%d.png").err.contains("note"));
    let frames = [0, 1, 3, 4, 7].map(|number| open(&at(&format!("f{number}.png"))));
    let shown = frames.map(|frame| [blue, magenta].map(|colour| count(&frame, colour) / 8000));
    assert_eq!(shown, [[0, 1], [0, 0], [3, 0], [0, 3], [0, 3]]);
    render(folder.path(), pictures, "--time 3.5 --out late.png");
    assert_eq!(count(&open(&at("late.png")), magenta) / 8000, 3, "whoever comes after its end sees its last frame");

    fs::write(at("torn.png"), &fs::read(at("face.png")).unwrap()[..50]).unwrap();
    fs::write(at("list.mp4"), format!("ffconcat version 1.0\nfile '{}'\n", "film.mp4")).unwrap();
    image::GrayImage::new(7000, 7000).save(at("huge.png")).unwrap();
    let names = ["torn.png", "list.mp4", "huge.png", "gone.png"];
    let bad: String =
        (0..8).map(|index| format!("{{ at = {}, file = '{}' }},", index as f32 / 2.0, names[index % 4])).collect();
    let ended = render(folder.path(), &format!("pictures = [{bad}]"), "--fps 4 --out f%d.png");
    assert_eq!(ended.err.matches("is not shown").count(), 4, "{}", ended.err);
    assert_says(&ended.err, &["over the limit of 40 million", "ffmpeg cannot play it"]);

    fs::write(at("map.toml"), map(pictures)).unwrap();
    let mut render = command("intercut", folder.path());
    let ended = Process::start(render.env("PATH", "").args(words("render map.toml --assets . --time 2 --out f.png")))
        .ends_with(0);
    assert_says(ended.err, &["film.mp4", "needs ffmpeg"]);
}

#[test]
#[ignore = "needs Xvfb, Mesa, xdotool, ffmpeg and tesseract"]
fn the_window_hides_its_hud_plays_a_video_and_skips_only_on_a_held_key() {
    let desktop = Desktop::new();
    ffmpeg(
        desktop.path(),
        "-f lavfi -i color=black:d=2:s=640x360,drawtext=text=Briefing:fontcolor=white:fontsize=24:x=200:y=60 film.mp4",
    );
    let keys =
        "length = 600\nlock_input = false\nletterbox = false\nsignals = [{ at = 0, until = 600, name = 'hide_hud' }]
        pictures = [{ at = 0, file = 'film.mp4' }]";
    let text = map(keys)
        .replace("length = 4\n", "")
        .replace("[scenes", "triggers = [{ when = { time = 0 }, do = [{ play = 's' }] }]\n[scenes");
    fs::write(desktop.path().join("map.toml"), text).unwrap();
    let mut demo = Process::start(&mut desktop.intercut("demo map.toml --json --assets ."));
    desktop.wait_for("Briefing");
    desktop.input("key F10");
    desktop.click("Comfort", 0);
    desktop.click("Hold Escape", 0);
    desktop.click("Back to the match", 0);
    desktop.input("key Escape");
    desktop.wait_for("Briefing");
    desktop.input("keydown Escape");
    demo.event("scene_left");
    desktop.input("keyup Escape");
    desktop.wait_for("0 gold");
}
