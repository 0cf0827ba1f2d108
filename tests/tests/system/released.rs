//! What was released keeps working. `tests/released/README.md` says what the fixtures are.

#[path = "../../released/0.1/consumer.rs"]
#[rustfmt::skip]
mod consumer;

use std::fs;
use std::path::{Path, PathBuf};

use intercut_net::{Notice, Status, Verdict};
use intercut_present::{ComfortFile, Dial, Switch};
use intercut_sim::EndReason;
use intercut_tests::process::{Process, command, intercut, relay, words};
use intercut_tests::{assert_says, files_below, in_workspace, transcript};
use serde_json::{Value, json};
use tempfile::{TempDir, tempdir};

fn release() -> PathBuf {
    in_workspace("tests/released/0.1")
}

fn text(name: &str) -> String {
    fs::read_to_string(release().join(name)).unwrap()
}

/// A copy of one of the release's folders.
fn copy(of: &str) -> TempDir {
    let (folder, from) = (tempdir().unwrap(), release().join(of));
    for file in files_below(&from) {
        let to = folder.path().join(file.strip_prefix(&from).unwrap());
        fs::create_dir_all(to.parent().unwrap()).and_then(|()| fs::copy(&file, &to)).unwrap();
    }
    folder
}

/// The files that are not as `sums` lists them.
fn changed(folder: &Path, sums: &str) -> Vec<String> {
    let line = |file: &PathBuf| {
        format!("{}  {}", blake3::hash(&fs::read(file).unwrap()), file.strip_prefix(folder).unwrap().display())
    };
    let (now, listed) = (files_below(folder).iter().map(line).collect::<Vec<_>>(), sums.lines().map(String::from));
    let lost = listed.filter(|listed| !now.contains(listed));
    lost.chain(now.iter().filter(|now| !sums.lines().any(|listed| listed == *now)).cloned()).collect()
}

#[test]
fn no_fixture_is_edited_and_each_is_listed() {
    let (sums, folder) = (fs::read_to_string(in_workspace("tests/released/0.1.b3")).unwrap(), copy(""));
    assert_eq!(changed(folder.path(), &sums), [""; 0]);
    fs::write(folder.path().join("flags.txt"), "").unwrap();
    assert_eq!(changed(folder.path(), &sums).len(), 2);
}

#[test]
fn a_program_written_against_it_builds_and_runs() {
    consumer::main(tempdir().unwrap().path()).unwrap();
}

/// Whether `now` has all that `then` had. Fields may be added, and messages reworded.
fn keeps(then: &Value, now: &Value) -> bool {
    match (then, now) {
        (Value::Object(then), Value::Object(now)) => {
            then.iter().all(|(key, then)| now.get(key).is_some_and(|now| key == "message" || keeps(then, now)))
        }
        (Value::Array(then), Value::Array(now)) => {
            then.len() == now.len() && then.iter().zip(now).all(|it| keeps(it.0, it.1))
        }
        (Value::Number(then), Value::Number(now)) => (then.as_f64().unwrap() - now.as_f64().unwrap()).abs() < 0.01,
        _ => then == now,
    }
}

#[test]
fn an_added_field_is_no_break_and_a_lost_or_changed_one_is() {
    let then = json!([{ "tick": 3, "eye": [1.0, 2.0] }]);
    assert!(keeps(&then, &json!([{ "tick": 3, "eye": [1.001, 2.0], "new": true }])));
    assert!(
        !keeps(&then, &json!([{ "eye": [1.0, 2.0] }])) && !keeps(&then, &json!([{ "tick": 4, "eye": [1.0, 2.0] }]))
    );
    assert!(!keeps(&then, &json!([])));
}

#[test]
fn its_command_lines_give_the_same_output_from_its_maps_scenes_and_logs() {
    let folder = copy("");
    for case in text("commands.jsonl").lines().map(|line| serde_json::from_str::<Value>(line).unwrap()) {
        let line = case["run"].as_str().unwrap();
        let ended = intercut(folder.path(), words(line)).ends_with(case["status"].as_i64().unwrap() as i32);
        let wrote = case["file"].as_str().map(|name| fs::read_to_string(folder.path().join(name)).unwrap());
        let now = match &case["events"] {
            _ if wrote.is_some() => json!(wrote),
            Value::Array(names) => ended.events(&names.iter().filter_map(Value::as_str).collect::<Vec<_>>()).into(),
            _ => ended.json().into(),
        };
        assert!(keeps(&case["out"], &now), "`intercut {line}` gave\n{now}\nin place of\n{}", case["out"]);
    }
}

#[test]
fn every_flag_is_still_there() {
    for line in text("flags.txt").lines() {
        let (called, flags) = line.split_once(':').unwrap();
        let mut help = command(words(called)[0], Path::new("."));
        let help = Process::start(help.args(&words(called)[1..]).arg("--help")).ends_with(0).out;
        let offered = words(&help);
        assert_eq!(
            words(flags).into_iter().filter(|flag| !offered.contains(flag)).collect::<Vec<_>>(),
            [""; 0],
            "{called}"
        );
    }
}

#[test]
fn its_settings_open_whole() {
    let file = ComfortFile::open(release().join("comfort.toml"));
    assert_eq!(file.notice(), None);
    for (key, value) in text("comfort.toml").lines().filter_map(|line| line.split_once(" = ")).skip(1) {
        let dial =
            Dial::ALL.iter().find(|dial| dial.key() == key).map(|dial| format!("{:?}", file.comfort().dial(*dial)));
        let switch = Switch::ALL.iter().find(|it| it.key() == key).map(|it| file.comfort().is_on(*it).to_string());
        assert_eq!(dial.or(switch).as_deref(), Some(value), "{key}");
    }
}

#[test]
fn a_match_in_its_relays_folder_is_resumed_and_its_players_return_to_their_seats() {
    let folder = copy("killed");
    let (_relay, address) = relay(folder.path(), &[]);
    let invite = text("killed/invite.txt").trim().replace("127.0.0.1:7420", address.split('#').next().unwrap());
    // The second seat's holder comes first, so only their stored secret can give it to them.
    let players = ["Blue", "Red"].map(|name| {
        let mut player = intercut(folder.path(), ["join", &invite, "--headless", "--json", "--name", name]);
        let started = player.event("started");
        assert!(started["player"] == name && started["tick"].as_u64() >= Some(199), "{started}");
        player
    });
    let [blue, red] = players.map(|player| player.ends_with(0).event("finished"));
    assert_eq!((&blue, &red["tick"]), (&red, &500.into()));
    let log = files_below(&folder.path().join("relay")).into_iter().find(|it| it.extension() == Some("iclog".as_ref()));
    let verified = intercut(folder.path(), ["verify".as_ref(), log.unwrap().as_os_str()]).ends_with(0);
    assert_says(verified.out, &["501 ticks", red["hash"].as_str().unwrap()]);
}

const WIRE_HASH: &str = "5b70cc1ebea24cd7";

#[test]
fn todays_relay_understands_its_clients() {
    let report = transcript::to_relay(&transcript::read(&text("wire.txt"))).verify();
    assert_eq!((report.verdict(), report.hash().to_string()), (&Verdict::Ok, WIRE_HASH.into()));
}

#[test]
fn todays_clients_understand_its_relay() {
    let traffic = transcript::read(&text("wire.txt"));
    for peer in 0..3 {
        let mut session = transcript::to_client(&traffic, peer);
        assert_eq!((session.status(), session.simulation().hash().to_string()), (Status::Finished, WIRE_HASH.into()));
        assert_eq!((session.game().orders.len(), session.game().ends[0].1), (4, EndReason::Skipped));
        let notices: Vec<_> = std::iter::from_fn(|| session.poll_notice()).collect();
        assert_eq!(notices.iter().any(|it| matches!(it, Notice::Chat(chat) if chat.text() == "Grüße")), peer < 2);
    }
}
