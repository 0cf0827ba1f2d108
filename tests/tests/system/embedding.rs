//! Other games: `lantern`, which has only the public API, and one with its own netcode.

use std::fs;
use std::path::Path;
use std::process::Stdio;

use intercut_tests::process::{Ended, Process, command, intercut, relay, words};
use intercut_tests::{assert_says, in_workspace};
use tempfile::{TempDir, tempdir};

const SOURCE: &str = include_str!("../../../client/examples/lantern/main.rs");
const MAP: &str = include_str!("../../../client/examples/lantern/quay.toml");

fn lantern(folder: &Path, line: &str) -> Process {
    Process::start_with(command("examples/lantern", folder).args(words(line)), Stdio::piped())
}

fn folder_with(map: &str) -> TempDir {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("quay.toml"), map).unwrap();
    folder
}

/// The scene lasts until both skip it, and so does Ada's first line.
fn long_map() -> String {
    let rest = MAP.find("  { at = 5.5").unwrap();
    MAP[..rest]
        .replace("length = 12", "length = 3600")
        .replace("quay = 12", "quay = 4")
        .replace("at = 2,", "at = 2, hold = 3000,")
        + "]"
}

fn walk_home(players: [Process; 2]) -> [Ended; 2] {
    let walking = players.map(|mut player| {
        player.line_with("The light is lit");
        player.enter("4");
        player
    });
    walking.map(|player| player.ends_with(0))
}

#[test]
fn a_second_game_plays_a_conversation_through_the_relay_with_a_skip_and_a_rejoin() {
    let folder = folder_with(&long_map());
    let (folder, line) = (folder.path(), "[over_shoulder] Ada: The light has been out since dusk.");
    let (_relay, address) = relay(folder, &[]);
    let mut ada = lantern(folder, &format!("host quay.toml {address} Ada"));
    let join = ada.line().replace("lantern ", "").replace("NAME", "Bo");
    fs::remove_file(folder.join("quay.toml")).unwrap();
    let mut bo = lantern(folder, &join);
    bo.line_with("[two_shot]");
    bo.line_with(line);
    drop(bo);
    let mut bo = lantern(folder, &join);
    bo.line_with(line);

    ada.line_with(line);
    ada.enter("");
    // Her screen is free while his scene goes on.
    assert_eq!(ada.line(), "It is dark.");
    bo.enter("");
    let [ada, bo] = walk_home([ada, bo]).map(|ended| ended.out.lines().last().unwrap().to_owned());
    assert_eq!(ada, bo);

    let verified = lantern(folder, "verify Ada.iclog Bo.iclog --json").ends_with(0).events(&["verified"]);
    assert_eq!(verified.len(), 2);
    verified.iter().for_each(|event| assert_says(&ada, &[event["hash"].as_str().unwrap()]));
    let inspected = lantern(folder, "inspect Bo.iclog --json").ends_with(0);
    assert_eq!((inspected.events(&["skip"]).len(), &inspected.event("scene_ended")["reason"]), (2, &"skipped".into()));
    assert_says(lantern(folder, "inspect Ada.iclog").ends_with(0).out, &["lantern: match", "The match ends."]);
    lantern(folder, "diff Ada.iclog Bo.iclog --json").ends_with(0).event("same");

    // Neither game takes the other's log.
    assert_says(intercut(folder, ["verify", "Ada.iclog"]).ends_with(2).err, &["lantern", "skirmish"]);
    let other = in_workspace("tests/released/0.1/logs/waygate.iclog");
    assert_says(lantern(folder, &format!("verify {}", other.display())).ends_with(2).err, &["lantern", "skirmish"]);
}

#[test]
fn its_diff_names_its_own_fields() {
    let folder = folder_with(&long_map());
    let (folder, (_relay, address)) = (folder.path(), relay(folder.path(), &[]));
    for (name, stray) in [("first", "0"), ("second", "2")] {
        let mut host = lantern(folder, &format!("host quay.toml {address} {name}"));
        let guest = lantern(folder, &host.line().replace("lantern ", "").replace("NAME", &format!("{name}-guest")));
        walk_home([host, guest].map(|mut player| {
            player.enter(stray);
            player.line_with("Press Enter");
            player.enter("");
            player
        }));
    }
    assert_says(lantern(folder, "diff first.iclog second.iclog").ends_with(1).out, &["keepers[", "].goal"]);
}

#[test]
fn it_checks_tracks_and_exports_its_scenes() {
    let folder = folder_with(MAP);
    let run = |line: &str, code| lantern(folder.path(), line).ends_with(code);
    assert_says(run("check quay.toml --strict", 0).out, &["0 errors, 0 warnings"]);
    let frames = run("track quay.toml --fps 1", 0).json();
    let framings: Vec<_> = frames.iter().map(|frame| frame["framing"].as_str().unwrap()).collect();
    assert_eq!((framings.len(), framings[0], framings[3]), (12, "two_shot", "over_shoulder"));
    assert_eq!(frames[0]["subjects"]["Bo"][0]["at"], serde_json::json!([3.0, 0.0, 0.0]));
    run("export quay.toml --out quay.srt", 0);
    assert_says(fs::read_to_string(folder.path().join("quay.srt")).unwrap(), &["00:00:05,500", "still at sea"]);

    let write = |map: String| fs::write(folder.path().join("quay.toml"), map).unwrap();
    write(MAP.replace("quay = 12", "quay = 2").replace("\"Bo\"]", "\"Bob\"]"));
    let errors: Vec<_> = run("check quay.toml --json", 1).json().iter().map(|it| it["line"].as_u64()).collect();
    assert_eq!(errors, [Some(1), Some(5)]);
    write(MAP.replace("at = 9,", "at = 11.5,"));
    assert_says(run("check quay.toml --strict", 1).out, &["reading-speed"]);
    write(MAP.replace("scenes.meeting", "scenes.parting"));
    assert_says(run("check quay.toml", 2).err, &["needs a scene named `meeting`"]);
    assert_says(run("check demo", 2).err, &["cannot read demo"]);
}

#[test]
fn every_command_has_examples_and_every_program_has_completions() {
    let folder = tempdir().unwrap();
    let run =
        |program: &str, line: &str| Process::start(command(program, folder.path()).args(words(line))).ends_with(0).out;
    for (program, name, commands) in [("intercut", "intercut", 16), ("examples/lantern", "lantern", 12)] {
        let help = run(program, "--help");
        let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
        let listed: Vec<_> = listed
            .filter_map(|line| line.strip_prefix("  ")?.split(' ').next())
            .filter(|it| !["", "help"].contains(it))
            .collect();
        assert_eq!(listed.len(), commands, "{listed:?}");
        for command in listed {
            assert_says(run(program, &format!("{command} --help")), &[&format!("Examples:\n  {name} {command} ")]);
        }
        assert_says(run(program, "completions zsh"), &[&format!("#compdef {name}"), "--strict"]);
    }
    assert_says(run("intercut-relay", "--help"), &["Examples:"]);
    for (program, asked, typed, completed) in [
        ("intercut", "completions bash", "intercut render --cu", "--curve"),
        ("intercut-relay", "--completions bash", "intercut-relay --json --pub", "--public-address"),
    ] {
        let function = format!("$(complete -p {program} | grep -o '_[a-z_-]*')");
        let script = format!(
            "{}\nCOMP_WORDS=({typed}); COMP_CWORD=2; {function} {program} ${{COMP_WORDS[2]}} ${{COMP_WORDS[1]}}; echo ${{COMPREPLY[@]}}",
            run(program, asked)
        );
        assert_eq!(
            Process::start(std::process::Command::new("bash").args(["-c", &script])).ends_with(0).out,
            completed
        );
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[test]
fn the_guide_is_that_game_in_under_200_lines() {
    let guide = fs::read_to_string(in_workspace("docs/embedding.md")).unwrap();
    let blocks =
        |fence: &str| guide.split(fence).skip(1).map(|rest| rest.split("```").next().unwrap()).collect::<Vec<_>>();
    assert_eq!(blocks("```rust\n").join("\n"), SOURCE);
    assert!(blocks("```toml\n").contains(&MAP));
    assert!(SOURCE.lines().count() < 200 && !SOURCE.contains("skirmish"));
}

#[test]
fn a_game_with_its_own_netcode_needs_only_the_ledger_and_the_presenter() {
    let out = Process::start(&mut command("examples/own_netcode", Path::new("."))).ends_with(0).out;
    let seen = [
        "tick  31, player 1: the bridge is shut",
        "tick  65, player 2: [over_shoulder] Put it on my brother's bill.",
        "tick 125, player 1: the bridge is open",
        "tick 125, player 2: the bridge is open",
    ];
    assert_says(&out, &seen);
    assert!(!out.contains("player 1: [over_shoulder]"));
}

#[test]
fn the_neutral_tools_film_a_scene_file_with_no_reference_game() {
    let folder = tempdir().unwrap();
    fs::copy(in_workspace("tests/released/0.1/maps/fare.toml"), folder.path().join("fare.toml")).unwrap();
    let frames = lantern(folder.path(), "track fare.toml --fps 1").ends_with(0).json();
    let subjects = frames[0]["subjects"].as_object().unwrap();
    assert!(subjects.len() >= 2 && subjects.values().all(|members| members[0]["height"] == 1.8), "{subjects:?}");
    assert!(frames.iter().all(|frame| frame["framing"] != "player"));
}
