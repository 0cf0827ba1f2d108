//! The engines' parts and the programs for Windows, once `tests/engines/run` has built them.

mod bevy;
mod c;
mod godot;
mod windows;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use glam::{Quat, Vec3};
use intercut_present::{Axes, Picture, Pose};
use intercut_tests::in_workspace;
use intercut_tests::process::{Process, intercut, relay, words};
use serde_json::Value;

use crate::desktop::Desktop;
use crate::sound::{Speakers, strength};

fn parity_map() -> PathBuf {
    in_workspace("tests/engines/parity.toml")
}

fn numbers<const N: usize>(list: &Value) -> [f32; N] {
    std::array::from_fn(|index| list[index].as_f64().unwrap() as f32)
}

/// Each row is what an engine showed on one frame, in its own axes.
fn assert_shows_what_track_does(rows: &str, axes: Axes) {
    let tracked = intercut(&in_workspace("tests/engines"), words("track parity.toml --fps 40 --size 1920x1080"))
        .ends_with(0)
        .json();
    let rows: Vec<Value> =
        rows.lines().filter(|row| row.starts_with('{')).map(|row| serde_json::from_str(row).unwrap()).collect();
    assert!(rows.len().abs_diff(tracked.len()) <= 1 && rows.len() > 500, "{} and {} frames", rows.len(), tracked.len());
    let (mut worst, mut signals) = ([0f32; 3], 0);
    for row in &rows {
        let Some(expected) = tracked.get((row["t"].as_f64().unwrap() * 40.0).round() as usize) else { continue };
        let number = |key: &str| expected[key].as_f64().unwrap() as f32;
        let pose =
            Pose::new(numbers(&expected["eye"]), numbers(&expected["target"]), number("fov")).with_roll(number("roll"));
        let camera =
            axes.export_pose(&pose, Picture::letterboxed([1920, 1080], 1920.0 / numbers::<4>(&expected["picture"])[3]));
        let tiles_between =
            |found: &Value, expected: [f32; 3]| Vec3::from(numbers(found)).distance(expected.into()) / axes.tile();
        let turn = Quat::from_array(numbers(&row["rotation"])) * Quat::from_array(camera.rotation()).inverse();
        let errors = [
            tiles_between(&row["eye"], camera.position()),
            2.0 * turn.xyz().length().asin().to_degrees(),
            (row["fov"].as_f64().unwrap() as f32 - camera.fov_degrees()).abs(),
        ];
        assert!(errors.iter().all(|error| *error < 0.002), "{errors:?} in\n{row}\nbeside\n{expected}");
        worst = [0, 1, 2].map(|index| worst[index].max(errors[index]));
        assert_eq!(row["line"], expected["line"]["text"], "{row}");
        let [found, expected] = [row, expected].map(|it| it["signals"].as_array().unwrap());
        assert_eq!(found.len(), expected.len(), "{row}");
        for (found, expected) in found.iter().zip(expected) {
            assert_eq!((&found["name"], &found["data"]), (&expected["name"], &expected["data"]));
            assert!(tiles_between(&found["at"], axes.export_point(numbers(&expected["at"]))) < 0.002, "{row}");
            signals += 1;
        }
    }
    assert_eq!(signals, 2);
    println!("at worst {:.5} tiles, {:.5} degrees of turn and {:.5} of lens", worst[0], worst[1], worst[2]);
}

/// Plays an example in two windows, and gives what each printed of its end. The host skips, and the guest watches.
/// Their screenshots are left in `target/tmp`.
fn play_in_two_windows(name: &str, start: impl Fn(&Desktop, [&str; 2]) -> Command) -> String {
    let desktops = [Desktop::new(), Desktop::new()];
    let (_relay, address) = relay(desktops[0].path(), &[]);
    let launch = |desktop: &Desktop, arguments| {
        Process::start(start(desktop, arguments).env("DISPLAY", &desktop.display).env("LP_NUM_THREADS", "1"))
    };
    let mut host = launch(&desktops[0], ["host", &address]);
    let invite = host.line_with("invite intercut://");
    let guest = launch(&desktops[1], ["join", words(&invite)[1]]);
    let keep_screenshot = |desktop: &Desktop, role: &str| {
        let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}-{role}.bmp"));
        fs::copy(desktop.path().join("screen.bmp"), path).unwrap();
    };

    let [skipper, watcher] = &desktops;
    skipper.wait_for("Esc: skip");
    skipper.input("key Escape");
    skipper.wait_for("Waiting for Blue");
    skipper.input("key 1 keydown Up");
    keep_screenshot(skipper, "skipper");
    // Only a screen that is still in the scene offers a skip.
    watcher.wait_for("Esc: skip");
    keep_screenshot(watcher, "watcher");
    watcher.wait_for("Draw steel");
    keep_screenshot(watcher, "question");
    watcher.input("key 1 keydown Up");
    // The question stays open for longer than anyone waits here, so the gate opens only if both have voted.
    let [first, second] = [host, guest].map(|mut player| {
        let end = player.line_with("finished with the hash");
        let err = player.ends_with(0).err;
        assert!(!err.contains("Sanitizer") && !err.contains("SCRIPT ERROR") && !err.contains("Intercut:"), "{err}");
        end
    });
    assert_eq!(first, second);
    first
}

fn play_alone(desktop: &Desktop, speakers: &Speakers, example: &mut Command) {
    let mut example = Process::start(example);
    assert_eq!(speakers.listen().filter(|(_, samples)| strength(samples, 220.0) > 0.01).take(10).count(), 10);
    desktop.input("key Escape");
    speakers.assert_falls_silent();
    desktop.click("Draw steel", 0);
    desktop.input("keydown Up");
    example.line_with("finished with the hash");
}

/// The lines of an example that name any of Intercut's types, or hold a value of one.
fn assert_few_lines_mention_intercut(files: &[&str], names: &[&str]) {
    let text: String = files.iter().map(|file| fs::read_to_string(in_workspace(file)).unwrap()).collect();
    let count = text.lines().filter(|line| names.iter().any(|name| line.to_lowercase().contains(name))).count();
    println!("{count} lines mention Intercut");
    assert!((10..40).contains(&count), "{count}");
}

#[test]
#[ignore = "needs tests/install"]
fn an_example_that_a_guide_installed_plays_a_match_in_two_windows() {
    let script = std::env::var("INTERCUT_EXAMPLE").unwrap();
    play_in_two_windows("installed", |_, arguments| {
        let mut shell = Command::new("sh");
        shell.args(["-c", &script, "example"]).args(arguments).env("PULSE_SERVER", "unix:/nonexistent");
        shell
    });
}
