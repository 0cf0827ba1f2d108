use std::path::PathBuf;
use std::process::Command;

use intercut_present::Axes;
use intercut_tests::in_workspace;

use super::{assert_few_lines_mention_intercut, assert_shows_what_track_does, play_alone, play_in_two_windows};
use crate::desktop::{Desktop, tool};
use crate::sound::Speakers;

fn example(name: &str) -> PathBuf {
    in_workspace("target/engines/debug/examples").join(name)
}

fn gate(desktop: &Desktop) -> Command {
    let mut gate = Command::new(example("gate"));
    gate.env("BEVY_ASSET_ROOT", in_workspace("client/bevy"))
        .env("HOME", desktop.path())
        .env("DISPLAY", &desktop.display);
    gate.env("LP_NUM_THREADS", "1").env("PULSE_SERVER", "unix:/nonexistent");
    gate
}

#[test]
#[ignore = "needs tests/engines/run"]
fn its_camera_lines_and_signals_are_those_of_track() {
    assert_few_lines_mention_intercut(
        &["client/bevy/examples/gate.rs"],
        &["intercut", "session", "match<", "matchp", "scen", "cx", "actor", "notice"],
    );
    assert_shows_what_track_does(&tool(Command::new(example("track")).arg(in_workspace("tests/engines"))), Axes::BEVY);
}

#[test]
#[ignore = "needs tests/engines/run"]
fn the_example_plays_a_match_in_two_windows() {
    play_in_two_windows("bevy", |desktop, arguments| {
        let mut gate = gate(desktop);
        gate.args(arguments);
        gate
    });
}

#[test]
#[ignore = "needs tests/engines/run"]
fn the_example_plays_alone_sounds_its_horn_until_the_skip_and_takes_a_click() {
    let desktop = Desktop::new();
    std::fs::write(desktop.path().join(".asoundrc"), "pcm.!default pulse").unwrap();
    let speakers = Speakers::new(&desktop);
    play_alone(&desktop, &speakers, gate(&desktop).env("PULSE_SERVER", &speakers.address));
}
