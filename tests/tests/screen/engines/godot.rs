use std::fs;
use std::path::Path;
use std::process::Command;

use intercut_present::Axes;
use intercut_tests::process::{Ended, Process, words};
use intercut_tests::{assert_says, files_below, in_workspace};
use serde_json::Value;
use tempfile::TempDir;

use super::{
    assert_few_lines_mention_intercut, assert_shows_what_track_does, parity_map, play_alone, play_in_two_windows,
};
use crate::desktop::{Desktop, tool};
use crate::sound::Speakers;

fn godot(project: &Path) -> Command {
    let program = std::env::var_os("GODOT").unwrap_or(in_workspace("target/tools/godot/godot").into());
    let mut godot = Command::new(program);
    godot.env("HOME", project).env_remove("XDG_DATA_HOME").arg("--path").arg(project.join("gate"));
    godot
}

/// The example outside the checkout, as the guide installs it, with the tests' scripts beside it.
fn project() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let gate = folder.path().join("gate");
    tool(Command::new("cp").arg("-r").arg(in_workspace("client/godot/project")).arg(&gate));
    fs::create_dir_all(gate.join("addons/intercut/bin")).unwrap();
    let library = in_workspace("target/engines/debug/libintercut_godot.so");
    fs::copy(library, gate.join("addons/intercut/bin/libintercut_godot.so")).unwrap();
    for file in files_below(&in_workspace("client/godot/tests")).into_iter().chain([parity_map()]) {
        fs::copy(&file, gate.join(file.file_name().unwrap())).unwrap();
    }
    let imported = Process::start(godot(folder.path()).args(words("--headless --import"))).end();
    assert!(!imported.err.contains("SCRIPT ERROR"), "{}", imported.err);
    folder
}

fn run_script(project: &TempDir, script: &str, fps: u32) -> Ended {
    let line = format!("--headless --fixed-fps {fps} --quit-after 200000 --script {script}");
    let ended = Process::start(godot(project.path()).args(words(&line))).ends_with(0);
    assert!(!ended.err.contains("SCRIPT ERROR"), "{}\n{}", ended.out, ended.err);
    ended
}

#[test]
#[ignore = "needs tests/engines/run"]
fn its_camera_lines_and_signals_are_those_of_track() {
    let project = project();
    fs::copy(in_workspace("tests/released/0.2/engines/track.gd"), project.path().join("gate/released.gd")).unwrap();
    for script in ["track.gd", "released.gd"] {
        assert_shows_what_track_does(&run_script(&project, script, 40).out, Axes::GODOT);
    }
}

#[test]
#[ignore = "needs tests/engines/run"]
fn its_nodes_work_and_bad_input_gives_errors_that_name_the_cause() {
    let ended = run_script(&project(), "addon.gd", 60);
    assert!(ended.out.ends_with("29 checks") && !ended.out.contains("FAILED"), "{}\n{}", ended.out, ended.err);
    assert_says(&ended.err, &["no such scene", "valeus", "missing.toml", "missing.ogg", "only in a tick"]);
    assert_eq!(ended.err.matches("ERROR").count(), 4, "{}", ended.err);
}

#[test]
#[ignore = "needs tests/engines/run"]
fn it_does_not_jitter_when_physics_frames_and_ticks_all_differ() {
    let project = project();
    for fps in [144, 33] {
        let rows = run_script(&project, "jitter.gd", fps).out;
        let rows: Vec<Value> = rows.lines().filter_map(|row| serde_json::from_str(row).ok()).collect();
        println!("{fps}: {}", Value::from(rows.clone()));
        // The runner's step of physics is 85 mm or more.
        assert!(rows.len() == 8 && rows.iter().all(|row| row["error"].as_f64().unwrap() < 0.002));
    }
}

#[test]
#[ignore = "needs tests/engines/run"]
fn the_example_plays_a_match_in_two_windows() {
    assert_few_lines_mention_intercut(
        &["client/godot/project/gate.gd", "client/godot/project/gate.tscn"],
        &["intercut", "cutscenes", "lockstep"],
    );
    let project = project();
    play_in_two_windows("godot", |_, arguments| {
        let mut godot = godot(project.path());
        godot.args(words("--audio-driver Dummy --max-fps 20 --")).args(arguments);
        godot
    });
}

#[test]
#[ignore = "needs tests/engines/run"]
fn the_example_plays_alone_sounds_its_horn_until_the_skip_and_takes_a_click() {
    let (project, desktop) = (project(), Desktop::new());
    let speakers = Speakers::new(&desktop);
    let mut godot = godot(project.path());
    godot.args(words("--max-fps 20")).env("DISPLAY", &desktop.display).env("PULSE_SERVER", &speakers.address);
    play_alone(&desktop, &speakers, &mut godot);
}
