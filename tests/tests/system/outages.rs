//! A relay that is killed, loses its log's tail or fills its disk: on virtual time, and as real processes.

use std::fs;
use std::path::Path;
use std::time::Duration;

use intercut_net::relay::Terms;
use intercut_net::{Invites, Notice, Pause, Status, Verdict};
use intercut_sim::{Change, Tick};
use intercut_tests::network::{Network, Weather};
use intercut_tests::process::{Ended, Process, intercut, relay, relay_at, words};
use intercut_tests::proxy::Proxy;
use intercut_tests::theatre::Theatre;
use intercut_tests::{B, assert_says};

use crate::matches::{assert_agree, refusal, setup, ticks_of};
use crate::returning::{long, own_report, restores, returner, with_returner};

#[test]
fn a_restarted_relay_holds_the_match_until_its_players_are_back_or_ten_seconds_pass() {
    for (is_back, held) in [(true, 0..2), (false, 10..11)] {
        let mut network = Network::<Theatre>::full(long(2, &[]));
        network.run_to(0, 100);
        network.kill_relay();
        network.relay.is_plain = is_back;
        network.run_for(5.0);
        network.peers[1].weather.is_cut_off = !is_back;
        network.restart_relay();
        let restarted = network.now;
        network.run_to(0, 101);
        assert!(held.contains(&(network.now - restarted).as_secs()));
        assert!(network.peers[0].notices.contains(&Notice::Paused(Pause::RelayRestarted)));
        network.peers[1].weather.is_cut_off = false;
        assert_agree(&mut network, &[0, 1]);
        assert_eq!(
            ticks_of(&network.peers[0], |change| *change == Change::Left(B)),
            if is_back { &[][..] } else { &[101] }
        );
        assert_eq!(restores(&network.peers[0]), [0; 0]);
    }
}

#[test]
fn after_a_lost_log_tail_clients_roll_back_and_every_order_is_applied_once() {
    for (synced_on, keyframe) in [(100, 0), (390, 200), (410, 400)] {
        let folder = tempfile::tempdir().unwrap();
        let mut network = with_returner(long(2, &[]), folder.path());
        network.run_to(0, synced_on);
        let synced = network.relay.disk.length();
        for number in 0..30 {
            network.session(1).order(&vec![number]).unwrap();
            network.run_for(0.05);
        }
        assert!(network.session(0).game().orders.len() > 25);
        network.kill_relay();
        network.relay.disk.cut(synced + 3);
        network.restart_relay();
        assert_agree(&mut network, &[0, 1]);
        assert!(network.session(0).game().orders.iter().map(|order| order.2).eq(0..30));
        assert_eq!((restores(&network.peers[1]), own_report(folder.path())), (vec![keyframe], network.verify()));
    }
}

#[test]
fn a_client_whose_lost_turns_were_sealed_again_differently_rolls_back_too() {
    let folder = tempfile::tempdir().unwrap();
    let mut network = with_returner(long(2, &[]), folder.path());
    network.run_to(0, 250);
    let synced = network.relay.disk.length();
    network.session(0).order(&vec![1]).unwrap();
    network.run_to(1, 270);
    network.crash(1);
    network.kill_relay();
    network.relay.disk.cut(synced);
    network.restart_relay();
    network.run_to(0, 300);
    network.revive(1, returner(folder.path()));
    assert_agree(&mut network, &[0, 1]);
    assert_eq!((restores(&network.peers[1]), own_report(folder.path())), (vec![200], network.verify()));
}

#[test]
fn a_relay_that_is_killed_just_after_the_end_still_tells_it() {
    let mut network = Network::<Theatre>::full(setup(2, &[]));
    network.run_until(|network| network.relay.sequencer.as_ref().unwrap().end().is_some());
    (0..2).for_each(|peer| network.sever(peer));
    network.kill_relay();
    network.restart_relay();
    assert_agree(&mut network, &[0, 1]);
}

#[test]
fn on_a_full_disk_the_match_pauses_says_why_and_goes_on_with_a_whole_log() {
    let mut network = Network::<Theatre>::full(setup(2, &[]));
    network.run_to(0, 50);
    network.relay.disk.set_room(Some(10));
    network.session(1).order(&vec![7; 100]).unwrap();
    network.run_for(30.0);
    assert_eq!((network.session(1).status(), network.session(1).pause()), (Status::Paused, Some(Pause::DiskFull)));
    let report = network.verify();
    assert_eq!((report.verdict(), report.tick().get() + 1), (&Verdict::Unfinished, network.peers[1].next_tick()));
    network.relay.disk.set_room(None);
    assert_agree(&mut network, &[0, 1]);
    assert_eq!(network.session(0).game().orders, [(B, 100, 7)]);
}

#[test]
fn a_match_that_loses_every_player_waits_for_them_and_is_then_given_up() {
    for seconds in [30.0, 50.0] {
        let terms = Terms::new().with_return_timeout(Duration::from_secs(40));
        let mut network = Network::<Theatre>::hosted(setup(1, &[]), terms);
        let spectator = network.join(Invites::spectate);
        network.run_to(0, 50);
        network.peers[0].weather.is_cut_off = true;
        network.run_for(seconds);
        assert_eq!(
            (network.peers[spectator].next_tick(), network.session(spectator).pause()),
            (112, Some(Pause::Deserted))
        );
        network.peers[0].weather.is_cut_off = false;
        network.run_out();
        assert_eq!(*network.verify().verdict(), if seconds < 40.0 { Verdict::Ok } else { Verdict::Unfinished });
    }
}

#[test]
fn a_match_is_stopped_at_the_cap_on_its_log() {
    let mut network =
        Network::<Theatre>::hosted(setup(1, &[]).with_last_tick(Tick::new(900)), Terms::new().with_log_limit(1 << 17));
    (0..3).for_each(|_| network.session(0).order(&vec![0; 50_000]).unwrap());
    network.run_out();
    assert_says(refusal(&network.peers[0]), &["limit of 0.125 MiB"]);
}

/// A scene of two minutes from the first second, and a marker scene for Blue alone in every five.
const MAP: &str = r#"
    format = 1
    name = "Vigil"
    size = [32, 32]
    players = [{ name = "Red", team = 1 }, { name = "Blue", team = 1 }]
    units = [{ kind = "dwarf", owner = "Red", at = [8, 8], count = 4 }, { kind = "archer", owner = "Blue", at = [20, 20], count = 4 }]
    triggers = [{ when = { time = 1 }, do = [{ play = "vigil", audience = ["Blue"] }] },
        { when = { time = 5 }, repeat = true, do = [{ play = "bell", audience = ["Red"] }] }]
    scenes.bell.length = 0.1
    scenes.vigil = { length = 600, lines = [{ at = 0, hold = 10, text = "Early" }, { at = 10, hold = 590, text = "Late" }] }
"#;

/// A host of that map, with a bot, and the command that joins it.
pub(crate) fn host(folder: &Path, address: &str, flags: &str) -> (Process, String) {
    fs::write(folder.join("map.toml"), MAP).unwrap();
    let mut host =
        intercut(folder, words(&format!("host map.toml --relay {address} --headless --json --bot 1 {flags}")));
    let join = format!("join {} --headless --json", host.text_of("invite", "play"));
    (host, join)
}

pub(crate) fn relay_log(folder: &Path) -> String {
    let files = folder.join("relay").read_dir().unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    format!("relay/{}", files.into_iter().find(|name| name.ends_with(".iclog")).unwrap())
}

/// Waits for the players to finish, and asserts that they, these logs and the relay's all have one hash.
pub(crate) fn assert_one_end<const N: usize>(folder: &Path, players: [Process; N], logs: &str) -> [Ended; N] {
    let ended = players.map(|player| player.ends_with(0));
    let verified = intercut(folder, words(&format!("verify --json {} {logs}", relay_log(folder)))).ends_with(0).json();
    let hashes: Vec<_> =
        ended.iter().map(|it| it.event("finished")).chain(verified).map(|it| it["hash"].clone()).collect();
    assert!(hashes.iter().all(|hash| *hash == hashes[0]), "{hashes:?}");
    ended
}

#[test]
fn a_client_that_is_killed_in_mid_scene_returns_to_the_right_moment_with_the_same_command() {
    let folder = tempfile::tempdir().unwrap();
    let (_relay, address) = relay(folder.path(), &[]);
    let (mut host, join) = host(folder.path(), &address, "--speed 5 --ticks 1200");
    let guest = intercut(folder.path(), words(&join));
    while host.event("scene_started")["tick"] != 300 {}
    drop(guest);
    let left = host.event("left")["tick"].as_f64().unwrap();
    let mut guest = intercut(folder.path(), words(&join));
    let (started, entered) = (guest.event("started"), guest.event("scene_entered"));
    assert!(
        started["player"] == "Blue" && started["tick"].as_u64().unwrap() >= 200,
        "it resumes from a keyframe: {started}"
    );
    let tick = entered["tick"].as_f64().unwrap();
    assert!(tick >= left && (entered["time"].as_f64().unwrap() - (tick - 20.0) / 20.0).abs() < 1e-6, "{entered}");
    assert_eq!([&entered["scene"], &entered["line"], &host.event("returned")["player"]], ["vigil", "Late", "Blue"]);
    assert_one_end(folder.path(), [host, guest], "");
}

#[test]
fn a_relay_that_is_killed_five_times_in_one_match_loses_no_turn() {
    let folder = tempfile::tempdir().unwrap();
    let (mut relay, address) = relay(folder.path(), &[]);
    let (mut host, join) = host(folder.path(), &address, "--speed 5 --ticks 1100 --log host.iclog");
    let mut guest = intercut(folder.path(), words(&format!("{join} --bot 2 --log guest.iclog")));
    for _ in 0..5 {
        host.event("scene_ended");
        drop(relay);
        relay = relay_at(folder.path(), &address, &[]).0;
        [&mut host, &mut guest].into_iter().for_each(|player| _ = player.event("resumed"));
    }
    for ended in assert_one_end(folder.path(), [host, guest], "host.iclog guest.iclog") {
        assert_eq!((ended.events(&["restored", "left"]), ended.events(&["paused"]).len()), (vec![], 5));
    }
}

#[test]
fn a_relay_goes_on_from_before_the_damage_in_a_log_and_keeps_a_copy() {
    let folder = tempfile::tempdir().unwrap();
    let (relay, address) = relay(folder.path(), &[]);
    let (mut host, join) = host(folder.path(), &address, "--speed 10 --ticks 900 --log host.iclog");
    let guest = intercut(folder.path(), words(&join));
    while host.event("scene_started")["tick"] != 300 {}
    drop(relay);
    // A power cut can leave a file's last block as zeros.
    let log = folder.path().join(relay_log(folder.path()));
    let mut bytes = fs::read(&log).unwrap();
    bytes.iter_mut().rev().take(600).for_each(|byte| *byte = 0);
    fs::write(&log, &bytes).unwrap();
    fs::write(folder.path().join("relay/0123456789abcdef.secret"), "damaged").unwrap();
    let _relay = relay_at(folder.path(), &address, &[]);
    let [host, _] = assert_one_end(folder.path(), [host, guest], "host.iclog");
    assert_eq!(
        (host.events(&["restored"]).len(), fs::read(log.with_extension("iclog.damaged-1")).unwrap()),
        (1, bytes)
    );
}

#[test]
fn a_match_through_200_ms_and_ten_percent_loss_finishes_despite_a_new_address_and_a_drop() {
    let folder = tempfile::tempdir().unwrap();
    let (_relay, address) = relay(folder.path(), &[]);
    let weather = Weather { delay: Duration::from_millis(100), loss: 10, ..Weather::default() };
    let proxy = Proxy::start(address.split('#').next().unwrap().parse().unwrap(), weather, 1);
    let (mut host, join) = host(folder.path(), &proxy.route(&address), "--speed 2 --ticks 500 --log host.iclog");
    let guest = intercut(folder.path(), words(&format!("{join} --bot 2 --log guest.iclog")));
    host.event("scene_ended");
    proxy.rebind();
    host.event("scene_ended");
    proxy.set_cut_off(true);
    host.event("reconnecting");
    proxy.set_cut_off(false);
    assert_one_end(folder.path(), [host, guest], "host.iclog guest.iclog");
}

#[test]
fn a_client_gives_up_on_a_relay_that_stays_away() {
    let folder = tempfile::tempdir().unwrap();
    let (relay, address) = relay(folder.path(), &[]);
    let (host, _) = host(folder.path(), &address, "--patience 2");
    drop(relay);
    assert_says(host.ends_with(1).err, &["was not back in 2s", "unfinished"]);
}

#[test]
fn a_speed_that_was_set_during_a_pause_outlasts_the_relay() {
    let mut network = Network::<Theatre>::full(long(2, &[]));
    network.run_to(0, 20);
    network.session(0).request_pause().unwrap();
    network.run_for(1.0);
    network.session(0).request_speed(intercut_net::Speed::from_percent(200).unwrap()).unwrap();
    network.run_for(1.0);
    network.kill_relay();
    network.restart_relay();
    network.run_to(1, 100);
    assert_eq!(network.session(1).speed().percent(), 200);
}

#[test]
fn a_power_cut_that_keeps_the_last_hash_and_takes_the_end_mark_still_lets_the_match_end() {
    for setup in [setup(2, &[]), setup(2, &[(300, intercut_tests::theatre::Cue::Finish)])] {
        let mut network = Network::<Theatre>::full(setup);
        network.run_until(|network| network.relay.sequencer.as_ref().unwrap().end().is_some());
        (0..2).for_each(|peer| network.sever(peer));
        network.kill_relay();
        network.relay.disk.cut(network.relay.disk.length() - 3);
        network.restart_relay();
        assert_agree(&mut network, &[0, 1]);
    }
}
