//! The programs, as separate processes.

use std::fs;
use std::path::{Path, PathBuf};

use intercut_net::{LogReader, Replay};
use intercut_sim::skirmish::Skirmish;
use intercut_tests::process::{Ended, intercut, relay, words};
use intercut_tests::{assert_says, in_workspace};
use serde_json::{Value, json};
use tempfile::tempdir;

const SHARED_EVENTS: &[&str] = &["scene_started", "skip", "scene_ended", "left", "returned", "finished"];

fn is_log(file: &Path) -> bool {
    file.extension().is_some_and(|extension| extension == "iclog")
}

fn relay_log(folder: &Path) -> PathBuf {
    let mut files = folder.join("relay").read_dir().unwrap().map(|entry| entry.unwrap().path());
    files.find(|file| is_log(file)).unwrap()
}

/// Plays `endings.toml` in three processes, and checks that all three logs tell the same story.
fn endings(host_flags: &str, guest_flags: &str) -> [Ended; 2] {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    fs::copy(in_workspace("client/maps/endings.toml"), folder.join("map.toml")).unwrap();
    let (_relay, address) = relay(folder, &[]);
    let line =
        format!("host map.toml --relay {address} --ticks 400 --speed 5 --headless --json --log a.iclog {host_flags}");
    let mut host = intercut(folder, words(&line));
    let invite = host.text_of("invite", "play");
    let guest = intercut(folder, words(&format!("join {invite} --headless --json --log b.iclog {guest_flags}")));
    let [host, guest] = [host, guest].map(|player| player.ends_with(0));
    assert_eq!(host.event("started"), json!({ "event": "started", "player": "Red", "tick": 0 }));
    assert_eq!(guest.event("started")["player"], "Blue");
    assert_eq!(host.events(SHARED_EVENTS), guest.events(SHARED_EVENTS));

    for log in [relay_log(folder), "a.iclog".into(), "b.iclog".into()] {
        let log = log.to_str().unwrap();
        let verified = intercut(folder, ["verify", "--json", log]).ends_with(0).event("verified");
        assert_eq!(
            [&verified["result"], &verified["tick"], &verified["hash"]],
            [&json!("ok"), &json!(400), &host.event("finished")["hash"]]
        );
        assert_eq!(
            intercut(folder, ["inspect", "--json", log]).ends_with(0).events(SHARED_EVENTS),
            host.events(SHARED_EVENTS)
        );
    }
    [host, guest]
}

fn ends(player: &Ended) -> Vec<String> {
    player
        .events(&["scene_ended"])
        .iter()
        .map(|end| format!("{} {} {}", end["scene"], end["tick"], end["reason"]).replace('"', ""))
        .collect()
}

#[test]
fn one_players_skip_frees_their_screen_and_changes_nothing_else() {
    let [watched, _] = endings("", "");
    assert_eq!(
        ends(&watched),
        ["first 60 played_out", "second 100 replaced", "third 160 stopped", "last 380 played_out"]
    );

    let [skipper, watcher] = endings("--skip-after 10 --name first", "--name second");
    assert_eq!(
        skipper.event("scene_left"),
        json!({ "event": "scene_left", "tick": 190, "scene": "last", "playing": 4 })
    );
    assert!(watcher.events(&["scene_left"]).is_empty());
    assert!(watcher.event("skip")["tick"].as_u64() > Some(190) && watcher.event("skip")["player"] == "Red");
    assert_eq!(ends(&watcher), ends(&watched));
    assert_eq!(watcher.event("finished")["game_hash"], watched.event("finished")["game_hash"]);
}

#[test]
fn a_scene_that_both_skip_ends_on_one_tick_for_both() {
    let [host, _] = endings("--skip-after 10", "--skip-after 20");
    assert_eq!(ends(&host)[3], format!("last {} skipped", host.events(&["skip"])[1]["tick"]));
}

#[test]
fn the_demo_tells_its_story_and_verifies_its_log() {
    let folder = tempdir().unwrap();
    let demo =
        intercut(folder.path(), words(if cfg!(target_os = "linux") { "--speed 10" } else { "--speed 10 --headless" }))
            .ends_with(0);
    let story = [
        "Hilde: \"The gate has been cold since the last thaw, Orm.\"  (seen by Red and Blue)",
        "tick 60    Red skips",
        "Bring your axe.\"  (seen by Blue)",
        "tick 260   Scene \"meeting\" plays out. Watched: Blue. Skipped: Red",
        "[A horn sounds]",
        "Team 1 (Red and Blue) wins",
        "The relay's log: ok",
    ];
    assert_says(&demo.out, &story);
    #[cfg(target_os = "linux")]
    assert_says(&demo.err, &["no display", "runs headless"]);
    assert_eq!(folder.path().read_dir().unwrap().count(), 0, "it leaves nothing behind");
}

#[test]
fn eight_bots_fight_for_6000_ticks_and_agree() {
    let folder = tempdir().unwrap();
    let (folder, map) = (folder.path(), in_workspace("tests/maps/melee.toml"));
    let (_relay, address) = relay(folder, &[]);
    let flags = format!("--relay {address} --ticks 5999 --speed 20 --headless --json --bot 0");
    let mut host = intercut(folder, [vec!["host", map.to_str().unwrap()], words(&flags)].concat());
    let invite = host.text_of("invite", "play");
    let guests: Vec<_> = (1..8)
        .map(|seed| {
            intercut(folder, words(&format!("join {invite} --headless --json --bot {seed} --skip-after {seed}")))
        })
        .collect();
    let finished = host.ends_with(0).event("finished");
    guests.into_iter().for_each(|guest| assert_eq!(guest.ends_with(0).event("finished"), finished));

    let mut replay =
        Replay::<Skirmish>::new(LogReader::new(fs::File::open(relay_log(folder)).unwrap()).unwrap()).unwrap();
    // For each stretch of 300 ticks: orders, and units seen moving and fighting.
    let mut busy = [[0; 3]; 20];
    let report = loop {
        if let Some(report) = replay.step().unwrap() {
            break report;
        }
        let (units, stretch) =
            (replay.simulation().game().units(), &mut busy[replay.simulation().tick().get() as usize / 300]);
        stretch[0] += replay.turn().len();
        stretch[1] += units.iter().filter(|unit| unit.goal().is_some()).count();
        stretch[2] += units.iter().filter(|unit| unit.reload().get() > 0).count();
    };
    assert_eq!((report.compared().get(), json!(report.hash().to_string())), (6000, finished["hash"].clone()));
    assert!(busy.iter().flatten().all(|count| *count > 20), "{busy:?}");
}

#[test]
fn each_bad_way_in_has_its_own_message() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    let (_relay, address) = relay(folder, &[]);
    let mut host = intercut(folder, words(&format!("host circuit --relay {address} --headless --json")));
    let invite = host.text_of("invite", "play");
    let (place, key) = (address.split('#').next().unwrap(), invite.split(['/', '#']).nth(4).unwrap());
    // A socket that is bound, so that nothing else answers there, and never read.
    let deaf = std::net::UdpSocket::bind("127.0.0.1:0").unwrap();
    let attempts = [
        (format!("host demo --relay {}", deaf.local_addr().unwrap()), 1, "cannot reach a relay"),
        (format!("host demo --relay {place}#{}", "0".repeat(64)), 1, "wrong fingerprint"),
        (format!("host demo --relay {place}"), 1, "not trusted"),
        (format!("join {}", invite.replace(key, &"0".repeat(32))), 1, "opens no match"),
        (format!("join {invite}"), 1, "the match is full"),
        (format!("join {}", &invite[..invite.len() - 1]), 2, "copied whole"),
        (format!("host missing.toml --relay {address}"), 2, "cannot read missing.toml"),
        (format!("host demo --relay {address} --speed 21"), 2, "from 0.05 to 20"),
    ];
    let running = attempts.map(|(line, code, message)| {
        (
            intercut(folder, words(&format!("{line} --headless --log {}.iclog", message.replace(' ', "-")))),
            code,
            message,
        )
    });
    for (attempt, code, message) in running {
        let error = attempt.ends_with(code).err;
        assert_says(&error, &[message]);
        assert!(!error.contains(key));
    }
    assert!(!folder.read_dir().unwrap().any(|entry| is_log(&entry.unwrap().path())), "no empty log is left behind");
}

#[cfg(target_os = "linux")]
#[test]
fn without_a_display_a_player_is_told_before_taking_a_seat() {
    let folder = tempdir().unwrap();
    assert_says(
        intercut(folder.path(), words("host demo --relay 127.0.0.1:1")).ends_with(2).err,
        &["no display", "--headless"],
    );
}

#[cfg(unix)]
#[test]
fn a_goodbye_and_a_kill_are_both_departures_and_leave_sound_logs() {
    for signal in ["INT", "KILL"] {
        let folder = tempdir().unwrap();
        let folder = folder.path();
        let (relay, address) = relay(folder, &[]);
        let mut host = intercut(folder, words(&format!("host endings --relay {address} --speed 5 --headless --json")));
        let invites = host.event("invite");
        let join = |role: &str, log| {
            intercut(folder, ["join", invites[role].as_str().unwrap(), "--headless", "--json", "--log", log])
        };
        let (mut guest, mut spectator) = (join("play", "guest.iclog"), join("spectate", "spectator.iclog"));
        guest.event("scene_ended");
        guest.signal(signal);
        assert_eq!(spectator.event("started")["player"], Value::Null);
        let left = host.event("left");
        assert_eq!((&left["player"], &left), (&json!("Blue"), &spectator.event("left")));
        assert_eq!(guest.end().code, (signal == "INT").then_some(3));

        relay.signal("INT");
        assert_says(host.ends_with(1).err, &["the relay shut down"]);
        relay.ends_with(0);
        let verified =
            intercut(folder, ["verify", "--json", "guest.iclog", relay_log(folder).to_str().unwrap()]).ends_with(3);
        assert!(verified.json().iter().all(|log| log["result"] == "unfinished" && log["tick"].as_u64() >= Some(60)));
    }
}

#[test]
fn a_relay_starts_a_match_when_its_lobby_times_out() {
    let folder = tempdir().unwrap();
    let (_relay, address) = relay(folder.path(), &["--lobby-timeout", "1"]);
    let host = intercut(
        folder.path(),
        words(&format!("host endings --relay {address} --ticks 20 --speed 20 --headless --json")),
    );
    assert_eq!(
        host.ends_with(0).events(&["left"]).last(),
        Some(&json!({ "event": "left", "tick": 0, "player": "Blue" }))
    );
    let host = intercut(folder.path(), words(&format!("host demo --relay {address} --ticks 30 --speed 20 --headless")));
    assert_says(host.ends_with(0).out, &["Watched: Red. Skipped"]);
}

#[test]
fn the_manuals_whole_map_plays_and_its_log_is_not_taken_for_a_map() {
    let (folder, manual) = (tempdir().unwrap(), fs::read_to_string(in_workspace("docs/maps.md")).unwrap());
    let map = manual.split("```toml").nth(1).and_then(|rest| rest.split("```").next());
    fs::write(folder.path().join("gate.toml"), map.unwrap()).unwrap();
    let run = |line| intercut(folder.path(), words(line));
    assert_says(run("check gate.toml").ends_with(0).out, &["0 warnings"]);
    assert_says(run("demo gate.toml --headless --speed 20 --log gate.iclog").ends_with(0).out, &["late, Orm", "wins"]);
    assert_says(run("track gate.iclog").ends_with(2).err, &["gate.iclog", "the log of a match, not a map"]);
}

#[test]
fn verify_has_an_exit_status_for_each_kind_of_log_and_no_log_is_overwritten() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    let demo = words("demo endings --ticks 100 --speed 20 --headless --log good.iclog --name someone --bot 1");
    intercut(folder, &demo).ends_with(0);
    let log = fs::read(folder.join("good.iclog")).unwrap();
    assert_says(intercut(folder, &demo).ends_with(2).err, &["good.iclog", "exists already"]);
    assert_eq!(fs::read(folder.join("good.iclog")).unwrap(), log);
    assert_says(
        intercut(folder, ["inspect", "good.iclog"]).ends_with(0).out,
        &["Four endings", "Red (someone) gave", "tick 60"],
    );

    let mut damaged = log.clone();
    damaged[log.len() - 100] ^= 1;
    for (bytes, code, said) in [
        (&log[..log.len() - 1], 3, "unfinished"),
        (&damaged, 1, "damaged"),
        (&log[..99], 1, "header"),
        (b"", 2, "empty"),
    ] {
        fs::write(folder.join("bad.iclog"), bytes).unwrap();
        let ended = intercut(folder, ["verify", "bad.iclog", "good.iclog"]).ends_with(code);
        assert_says(ended.out + ended.err.as_str(), &[said, "good.iclog: ok"]);
        intercut(folder, ["inspect", "bad.iclog"]).ends_with(code);
    }
}

#[test]
fn track_gives_the_reference_path() {
    let folder = tempdir().unwrap();
    let frames = intercut(folder.path(), words("track circuit --scene Flight")).ends_with(0).json();
    assert_eq!(frames.len(), 1200);
    let expected = json!({
        "t": 2.5, "shot": 0, "framing": "path", "eye": [41.375, 3.25, 50.625], "target": [24.4375, 1.0625, 31.875], "fov": 47.5,
        "roll": 0.0, "picture": [0, 138, 1920, 804], "locked": true, "line": null, "subjects": {}, "fade": 0.0,
        "signals": [], "spans": [], "acts": {}, "audio": [], "focus": null, "question": null,
    });
    assert_eq!(frames[150], expected);
    assert_eq!(
        [&frames[1050]["eye"], &frames[1050]["target"], &frames[1050]["fov"]],
        [&json!([46.375, 13.875, 28.125]), &json!([33.8125, 0.4375, 31.875]), &json!(53.75)]
    );
    assert_says(
        intercut(folder.path(), words("track circuit --scene fligth")).ends_with(2).err,
        &["Did you mean `flight`"],
    );
}

#[test]
fn track_fires_the_trigger_of_a_scene_that_play_never_reaches() {
    let folder = tempdir().unwrap();
    let map = fs::read_to_string(in_workspace("client/maps/waygate.toml"))
        .unwrap()
        .replace("[40, 30]\nto = [45, 35]", "[1, 1]\nto = [2, 2]");
    fs::write(folder.path().join("far.toml"), map).unwrap();
    let frames =
        intercut(folder.path(), words("track far.toml --scene ambush --fps 2 --size 5120x1440")).ends_with(0).json();
    let members = |name: &str| frames[5]["subjects"][name].as_array().unwrap().len();
    assert_eq!((frames.len(), members("raiders"), members("scout")), (10, 5, 1));
    assert_eq!(
        [&frames[5]["line"], &frames[5]["picture"]],
        [&json!({ "speaker": "scout", "text": "Shields up!" }), &json!([0, 0, 5120, 1440])]
    );
}

#[test]
#[cfg(target_os = "linux")]
fn output_that_cannot_be_written_is_a_fault() {
    let folder = tempfile::tempdir().unwrap();
    let log = intercut_tests::in_workspace("tests/released/0.1/logs/endings.iclog");
    let log = log.to_str().unwrap();
    for arguments in [&["verify", log][..], &["inspect", log], &["diff", log, log], &["check", "demo"], &["schema"]] {
        let mut command = intercut_tests::process::command("intercut", folder.path());
        let ended = command.args(arguments).stdout(std::fs::File::create("/dev/full").unwrap()).output().unwrap();
        assert_eq!(ended.status.code(), Some(1), "{arguments:?}");
        assert_says(String::from_utf8_lossy(&ended.stderr), &["cannot write to standard output", "No space left"]);
    }
}
