//! A match and its spare, as real processes. `failover` has the rarer cases, on virtual time.

use std::fs;
use std::path::Path;
use std::time::Duration;

use intercut_net::{LogReader, MatchEnd, Notice, Options, Session, Speed, Verdict, verify};
use intercut_server::{Outcome, Relay};
use intercut_tests::players::Playing;
use intercut_tests::process::{Process, intercut, relay, relay_at, words};
use intercut_tests::theatre::Theatre;
use intercut_tests::{A, B, assert_says, in_workspace};
use serde_json::json;
use tempfile::{TempDir, tempdir};

use crate::operating::{eventually, get, text, turned_away};
use crate::outages::{assert_one_end, host, relay_log};
use crate::quic::config;
use crate::returning::long;

/// A relay with a folder of its own.
struct Machine {
    folder: TempDir,
    process: Process,
    address: String,
}

fn machine(flags: &str) -> Machine {
    let folder = tempdir().unwrap();
    let (process, address) = relay(folder.path(), &words(flags));
    Machine { folder, process, address }
}

fn files(folder: &Path) -> Vec<String> {
    let names = folder.join("relay").read_dir().unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    names.filter(|name| !["identity.pem", "lock"].contains(&name.as_str())).collect()
}

#[test]
fn a_relay_is_killed_in_mid_question_and_its_folder_deleted_and_the_mission_ends_at_the_spare() {
    let (first, spare) = (machine(""), machine(""));
    let folder = spare.folder.path();
    fs::copy(in_workspace("client/maps/toll.toml"), folder.join("map.toml")).unwrap();
    let flags = "--headless --json --speed 4 --answer fight --log red.iclog";
    let mut red =
        intercut(folder, words(&format!("host map.toml --relay {} --spare {} {flags}", first.address, spare.address)));
    let invite = red.event("invite");
    assert_eq!(invite["spare"], spare.address);
    let blue = intercut(
        folder,
        words(&format!("join {} --name Blue --headless --json --log blue.iclog", text(&invite, "play"))),
    );
    // Blue never answers, so the question stays open.
    let voted = red.event("vote")["tick"].as_u64().unwrap();
    drop(first.process);
    first.folder.close().unwrap();
    let moved = red.event("moved");
    assert!(moved["relay"] == spare.address && moved["tick"].as_u64().unwrap() >= voted);

    let late = format!("join {} --spare {} --headless --json", text(&invite, "spectate"), spare.address);
    let late = intercut(folder, words(&late));
    assert_eq!(red.event("answered")["votes"], json!({ "Red": "fight" }));
    let [red, ..] = assert_one_end(folder, [red, blue, late], "red.iclog blue.iclog");
    assert_eq!((red.events(&["vote"]).len(), red.events(&["left", "restored"])), (1, vec![]));
}

#[cfg(unix)]
#[test]
fn no_order_is_lost_or_doubled_when_the_relay_is_killed_stopped_or_drained_and_the_spares_log_is_whole() {
    for signal in ["KILL", "INT", "TERM"] {
        let (first, spare) = (machine(""), machine("--host-key second"));
        let options = Options::new().with_spare(spare.address.parse().unwrap()).with_spare_key("second");
        let setup = long(2, &[]).with_speed(Speed::from_percent(600).unwrap());
        let host = Session::<Theatre>::host(&first.address.parse().unwrap(), setup, options).unwrap();
        let guest = Session::connect(host.invites().unwrap().play(), Options::new()).unwrap();
        let players = [host, guest].map(|session| Playing::start(session, 600));
        players[0].reach(300);
        first.process.signal(signal);
        assert_eq!(first.process.end().code, (signal != "KILL").then_some(0));
        assert!(players[0].tick() < 900, "the first relay does not wait for the end");
        let played = players.map(Playing::finish);
        assert!(played.iter().all(|it| it.notices.contains(&Notice::Moved(spare.address.parse().unwrap()))));
        let log = fs::File::open(spare.folder.path().join(relay_log(spare.folder.path()))).unwrap();
        let report = verify::<Theatre>(LogReader::new(log).unwrap()).unwrap();
        assert_eq!((report.verdict(), report.compared().get()), (&Verdict::Ok, 901));
        assert_eq!(report.hash(), played[1].session.simulation().hash());
    }
}

#[test]
fn a_spare_that_is_restarted_catches_up_and_drops_its_copy_when_the_match_ends_at_the_first_relay() {
    let (folder, spare_folder) = (tempdir().unwrap(), tempdir().unwrap());
    let (_first, listening) = relay_at(folder.path(), "127.0.0.1:0", &words("--metrics 127.0.0.1:0"));
    let (spare, address) = relay(spare_folder.path(), &[]);
    let (host, join) =
        host(folder.path(), text(&listening, "address"), &format!("--spare {address} --ticks 100 --speed 5"));
    assert_eq!(files(spare_folder.path()).len(), 2);
    drop(spare);
    let has = |metrics: &str, line: &str| get(metrics, "/metrics").lines().any(|it| it == line);
    eventually(|| has(text(&listening, "metrics"), "intercut_silent_spares 1"));
    let (_spare, back) = relay_at(spare_folder.path(), &address, &words("--metrics 127.0.0.1:0"));
    eventually(|| has(text(&listening, "metrics"), "intercut_silent_spares 0"));
    assert!(has(text(&back, "metrics"), "intercut_standby_matches 1"));
    assert_one_end(folder.path(), [intercut(folder.path(), words(&join)), host], "");
    eventually(|| files(spare_folder.path()).is_empty());
}

#[test]
fn a_spare_that_cannot_take_the_match_is_explained_to_the_host_and_no_match_is_left() {
    let (first, full, keyed, down) =
        (machine(""), machine("--max-matches 0"), machine("--host-key second"), machine(""));
    drop(down.process);
    let impostor = format!("{}#{}", keyed.address.split('#').next().unwrap(), "0".repeat(64));
    for (spare, cause) in [
        (&down.address, "no answer in 4 s"),
        (&full.address, "cap of 0 matches"),
        (&keyed.address, "needs a host key"),
        (&impostor, "wrong fingerprint"),
        (&first.address, "its own spare"),
    ] {
        let told = turned_away(first.folder.path(), &first.address, &format!("--spare {spare}"));
        assert_says(told, &["the spare at 127.0.0.1:", "none was made", cause]);
        eventually(|| files(first.folder.path()).is_empty());
    }
    host(first.folder.path(), &first.address, &format!("--spare {} --spare-key second", keyed.address));
}

#[test]
fn a_matchmaker_names_a_spare_and_reads_the_outcome_from_whichever_relay_has_it() {
    let folders = [tempdir().unwrap(), tempdir().unwrap()];
    // One address has more matches there than it may have connections.
    let [first, spare] = folders
        .each_ref()
        .map(|it| Relay::start(config().with_data(it.path()).with_max_per_address(4).with_connect_rate(1000)).unwrap());
    let setup = long(2, &[]).with_speed(Speed::from_percent(1000).unwrap());
    let matches = [0; 6].map(|_| first.create_match_with_spare(&setup, spare.address(), "").unwrap());
    let seat = |seat| Session::connect(&matches[0].seat_invite(seat).unwrap(), Options::new()).unwrap();
    let players = [seat(A), seat(B)].map(|session| Playing::start(session, 500));
    players[0].reach(100);
    assert!(first.drain(Duration::from_secs(60)));
    assert!(matches.iter().all(|made| made.wait(Duration::ZERO) == Outcome::Moved));
    let [played, _] = players.map(Playing::finish);
    assert_eq!(first.outcome(matches[0].id()).unwrap(), Outcome::Moved);
    let Outcome::Ended(MatchEnd::Finished { hash, .. }) = spare.outcome(matches[0].id()).unwrap() else { panic!() };
    assert_eq!(hash, played.session.simulation().hash());
}
