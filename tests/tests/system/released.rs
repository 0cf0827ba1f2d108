//! What was released keeps working. `tests/released/README.md` says what the fixtures are.

#[path = "../../released/0.1/consumer.rs"]
#[rustfmt::skip]
mod consumer_of_0_1;
#[path = "../../released/0.2/consumer.rs"]
#[rustfmt::skip]
mod consumer_of_0_2;

use std::fs;
use std::net::UdpSocket;
use std::path::{Path, PathBuf};

use data_encoding::HEXLOWER as HEX;
use intercut_net::{Notice, Status, Verdict};
use intercut_present::{ComfortFile, Dial, Switch};
use intercut_sim::EndReason;
use intercut_tests::process::{Process, command, intercut, relay, words};
use intercut_tests::transcript::Script;
use intercut_tests::{assert_says, files_below, in_workspace, transcript};
use serde_json::{Value, json};
use tempfile::{TempDir, tempdir};

const RELEASES: [&str; 2] = ["0.1", "0.2"];

fn path(name: &str) -> PathBuf {
    in_workspace("tests/released").join(name)
}

fn text(name: &str) -> String {
    fs::read_to_string(path(name)).unwrap()
}

/// A copy of one of a release's folders.
fn copy(of: &str) -> TempDir {
    let (folder, from) = (tempdir().unwrap(), path(of));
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
    for release in RELEASES {
        let (sums, folder) = (text(&format!("{release}.b3")), copy(release));
        assert_eq!(changed(folder.path(), &sums), [""; 0]);
        fs::write(folder.path().join("flags.txt"), "").unwrap();
        assert_eq!(changed(folder.path(), &sums).len(), 2);
    }
}

#[test]
fn a_program_written_against_it_builds_and_runs() {
    consumer_of_0_1::main(tempdir().unwrap().path()).unwrap();
    consumer_of_0_2::main(tempdir().unwrap().path()).unwrap();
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
    for release in RELEASES {
        let folder = copy(release);
        for case in
            text(&format!("{release}/commands.jsonl")).lines().map(|line| serde_json::from_str::<Value>(line).unwrap())
        {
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
}

#[test]
fn every_flag_is_still_there() {
    for line in RELEASES.map(|release| text(&format!("{release}/flags.txt"))).concat().lines() {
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
    for release in RELEASES {
        let name = format!("{release}/comfort.toml");
        let file = ComfortFile::open(path(&name));
        assert_eq!(file.notice(), None);
        for (key, value) in text(&name).lines().filter_map(|line| line.split_once(" = ")).skip(1) {
            let dial =
                Dial::ALL.iter().find(|dial| dial.key() == key).map(|dial| format!("{:?}", file.comfort().dial(*dial)));
            let switch = Switch::ALL.iter().find(|it| it.key() == key).map(|it| file.comfort().is_on(*it).to_string());
            assert_eq!(dial.or(switch).as_deref(), Some(value), "{key}");
        }
    }
}

#[test]
fn a_match_in_its_relays_folder_is_resumed_and_its_players_return_to_their_seats() {
    let folder = copy("0.1/killed");
    let (_relay, address) = relay(folder.path(), &[]);
    let invite = text("0.1/killed/invite.txt").trim().replace("127.0.0.1:7420", address.split('#').next().unwrap());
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

/// All four programs were killed while a question was open, on which only Red had voted. The first relay stays away.
#[test]
fn a_match_in_its_spares_folder_is_taken_over_and_keeps_its_vote() {
    let folder = copy("0.2/killed");
    let (_spare, address) = relay(folder.path(), &[]);
    // A seat holds the spare's address and fingerprint, after their length.
    let place = |text: &str| format!("{:02x}{}", text.len() + 65, HEX.encode(text.as_bytes()));
    for seat in files_below(folder.path()).into_iter().filter(|it| it.extension() == Some("seat".as_ref())) {
        let stored = fs::read_to_string(&seat).unwrap();
        fs::write(seat, stored.replace(&place("127.0.0.1:7421"), &place(address.split('#').next().unwrap()))).unwrap();
    }
    let silent = UdpSocket::bind("127.0.0.1:0").unwrap();
    let invite = text("0.2/killed/invite.txt").replace("127.0.0.1:7420", &silent.local_addr().unwrap().to_string());
    let players = ["--name Blue --answer fight", "--name Red"].map(|flags| {
        let line = format!("join {invite} --headless --json --skip-after 0 {flags}");
        intercut(folder.path(), words(&line))
    });
    for mut player in players {
        assert_eq!(player.event("answered")["votes"], json!({ "Red": "pay", "Blue": "fight" }));
    }
    intercut(folder.path(), words("verify first-relay.iclog")).ends_with(3);
}

/// Each release's script, the hash that it ends with, and how its last scene ends.
const WIRES: [(&str, Script, &str, EndReason); 2] = [
    ("0.1/wire.txt", Script::Skips, "5b70cc1ebea24cd7", EndReason::Skipped),
    ("0.2/wire.txt", Script::Story, "8567b5c0085d5e4f", EndReason::Answered),
];

#[test]
fn todays_relay_understands_its_clients() {
    for (name, script, hash, _) in WIRES {
        let report = script.to_relay(&transcript::read(&text(name))).verify();
        assert_eq!((report.verdict(), report.hash().to_string()), (&Verdict::Ok, hash.into()));
    }
}

#[test]
fn todays_spare_understands_its_relay_and_takes_over_its_clients() {
    let (name, script, hash, _) = WIRES[1];
    let report = script.to_spare(&transcript::read(&text(name))).verify();
    assert_eq!((report.verdict(), report.hash().to_string()), (&Verdict::Ok, hash.into()));
}

#[test]
fn todays_clients_understand_its_relay() {
    for (name, script, hash, reason) in WIRES {
        let traffic = transcript::read(&text(name));
        for peer in 0..3 {
            let mut session = script.to_client(&traffic, peer);
            assert_eq!((session.status(), session.simulation().hash().to_string()), (Status::Finished, hash.into()));
            assert_eq!((session.game().orders.len(), session.game().ends.last().unwrap().1), (4, reason));
            let notices: Vec<_> = std::iter::from_fn(|| session.poll_notice()).collect();
            assert_eq!(notices.iter().any(|it| matches!(it, Notice::Chat(chat) if chat.text() == "Grüße")), peer < 2);
        }
    }
}
