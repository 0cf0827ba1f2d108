//! The two missions, played between real processes through a real relay.

use std::path::Path;

use intercut_tests::in_workspace;
use intercut_tests::process::{Ended, Process, intercut, relay, words};
use serde_json::{Value, json};
use tempfile::{TempDir, tempdir};

struct Mission {
    folder: TempDir,
    _relay: Process,
    red: Process,
    invite: String,
}

impl Mission {
    fn host(map: &str, flags: &str) -> Self {
        let folder = tempdir().unwrap();
        std::fs::copy(in_workspace(&format!("client/maps/{map}.toml")), folder.path().join("map.toml")).unwrap();
        let (relay, address) = relay(folder.path(), &[]);
        let line = format!("host map.toml --relay {address} --headless --json --lines --log red.iclog {flags}");
        let mut red = intercut(folder.path(), words(&line));
        Self { invite: red.text_of("invite", "play"), folder, _relay: relay, red }
    }

    fn join(&self, flags: &str) -> Process {
        let line = format!("join {} --name Blue --headless --json --lines --log blue.iclog {flags}", self.invite);
        intercut(self.folder.path(), words(&line))
    }

    /// Waits for both players, and asserts that they, their logs and the relay's log agree.
    fn finish(self, blue: Process) -> ([Ended; 2], TempDir) {
        let players = [self.red, blue].map(|player| player.ends_with(0));
        let finished = players[0].event("finished");
        assert_eq!(players[1].event("finished"), finished);
        let relays = intercut_tests::files_below(&self.folder.path().join("relay"));
        let relays = relays.iter().find(|file| file.extension() == Some("iclog".as_ref())).unwrap();
        for log in [Path::new("red.iclog"), Path::new("blue.iclog"), relays] {
            let line = format!("verify --json {}", log.display());
            let verified = intercut(self.folder.path(), words(&line)).ends_with(0).event("verified");
            assert_eq!(verified["hash"], finished["hash"]);
        }
        let told = ["scene_queued", "scene_started", "beat", "vote", "answered", "scene_ended"];
        let inspected = intercut(self.folder.path(), words("inspect red.iclog --json")).ends_with(0);
        assert_eq!(inspected.events(&told), players[0].events(&told));
        (players, self.folder)
    }
}

fn texts(player: &Ended, event: &str, field: &str) -> Vec<String> {
    player.events(&[event]).iter().map(|event| event[field].as_str().unwrap().into()).collect()
}

fn play_toll(red: &str, blue: &str) -> ([Ended; 2], TempDir) {
    let mission = Mission::host("toll", &format!("--speed 10 {red}"));
    let blue = mission.join(blue);
    mission.finish(blue)
}

#[track_caller]
fn assert_ends(red: &Ended, option: &str, votes: Value) {
    let last = if option == "pay" { "paid" } else { "fallen" };
    assert_eq!(texts(red, "scene_ended", "scene"), ["briefing", "purse", "sighting", "parley", last]);
    let (beat, answered) = (red.event("beat"), red.event("answered"));
    assert_eq!(
        (&beat["name"], &answered["option"], &answered["votes"]),
        (&json!("guards_come"), &json!(option), &votes)
    );
    assert!(beat["tick"].as_u64() <= answered["tick"].as_u64());
}

/// How many units there have ever been, by the last tick of a log.
fn units_ever(log: &Path) -> usize {
    let reader = intercut_net::LogReader::new(std::fs::File::open(log).unwrap()).unwrap();
    let mut replay = intercut_net::Replay::<intercut_sim::skirmish::Skirmish>::new(reader).unwrap();
    let mut ids = std::collections::BTreeSet::new();
    while replay.step().unwrap().is_none() {
        ids.extend(replay.simulation().game().units().iter().map(|unit| unit.id()));
    }
    ids.len()
}

#[test]
fn toll_reaches_both_endings_whoever_skips_and_the_guards_come_once() {
    for option in ["pay", "fight"] {
        for [red, blue] in [["", ""], ["--skip-after 10", ""], ["--skip-after 10", "--skip-after 20"]] {
            let (players, folder) =
                play_toll(&format!("{red} --answer {option}"), &format!("{blue} --answer {option}"));
            assert_ends(&players[0], option, json!({ "Red": option, "Blue": option }));
            assert_eq!(units_ever(&folder.path().join("red.iclog")), 7 + 4);
            if blue.is_empty() {
                let lines = texts(&players[1], "line", "text");
                assert_eq!(lines.len(), 9, "{lines:?}");
                assert!(lines[3] == "We have 120 coins, Blue." && lines[4].ends_with(" here. I can see the gate."));
            }
        }
    }
}

#[test]
fn a_tied_vote_goes_to_the_default_and_diff_names_where_two_stories_part() {
    let (players, tied) = play_toll("--answer pay", "--answer fight");
    assert_ends(&players[0], "fight", json!({ "Red": "pay", "Blue": "fight" }));
    assert_eq!(units_ever(&tied.path().join("red.iclog")), 7 + 4);

    for option in ["pay", "fight"] {
        let line = format!(
            "demo map.toml --headless --speed 20 --skip-after 9999 --ticks 1200 --answer {option} --log {option}.iclog"
        );
        intercut(tied.path(), words(&line)).ends_with(0);
    }
    let diff = intercut(tied.path(), words("diff pay.iclog fight.iclog")).ends_with(1).out;
    assert!(diff.to_lowercase().contains("vote"), "{diff}");
}

#[test]
fn a_voter_who_is_killed_in_mid_question_returns_to_it() {
    let mut mission = Mission::host("toll", "--speed 4 --skip-after 0");
    let mut blue = mission.join("--skip-after 0");
    blue.event("beat");
    drop(blue);
    let blue = mission.join("--answer pay");
    assert_eq!(mission.red.event("vote")["player"], "Blue");
    let (players, folder) = mission.finish(blue);
    assert_ends(&players[0], "pay", json!({ "Blue": "pay" }));
    assert_eq!(units_ever(&folder.path().join("red.iclog")), 7 + 4);
}

#[test]
fn in_the_diary_both_readers_see_every_line_and_the_lookout_falls_when_the_slow_one_gets_there() {
    let mission = Mission::host("diary", "--speed 10 --read-for 5");
    let blue = mission.join("--read-for 100 --answer thaw");
    let ([red, blue], _) = mission.finish(blue);
    assert_eq!((texts(&red, "line", "text").len(), texts(&red, "line", "text")), (5, texts(&blue, "line", "text")));
    let ticks = |player: &Ended| -> Vec<_> {
        player.events(&["line"]).iter().map(|line| line["tick"].as_u64().unwrap()).collect()
    };
    let (fast, slow, fell) = (ticks(&red), ticks(&blue), red.event("beat")["tick"].as_u64().unwrap());
    assert_eq!((&fast[..3], &slow[..3]), (&[20, 25, 30][..], &[20, 120, 220][..]));
    assert!(fell > 320 && (fast[3], slow[3]) == (fell, fell), "{fast:?} {slow:?} {fell}");
    assert_eq!(red.event("answered")["votes"], json!({ "Blue": "thaw" }));
}
