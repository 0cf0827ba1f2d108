//! A relay with several threads.

use std::time::Duration;

use intercut_net::{Notice, Options, Session, Speed};
use intercut_server::Relay;
use intercut_tests::assert_says;
use intercut_tests::network::Weather;
use intercut_tests::players::Playing;
use intercut_tests::process::{Process, command, intercut, relay, words};
use intercut_tests::proxy::Proxy;
use tempfile::tempdir;

use crate::outages::{assert_one_end, host};
use crate::quic::config;
use crate::returning::long;

#[test]
fn matches_with_spares_run_on_four_threads_and_a_player_changes_address_unnoticed() {
    let [relay, spare] = [(); 2].map(|()| Relay::start(config().with_threads(4)).unwrap());
    let weather = Weather { delay: Duration::from_millis(1), ..Weather::default() };
    let proxy = Proxy::start(([127, 0, 0, 1], relay.address().port()).into(), weather, 1);
    let setup = long(2, &[]).with_speed(Speed::from_percent(1000).unwrap());
    let matches = [(); 6].map(|()| {
        let made = relay.create_match_with_spare(&setup, spare.address(), "").unwrap();
        let invite = proxy.route(&made.invites().play().to_string()).parse().unwrap();
        [(); 2].map(|()| Playing::start(Session::connect(&invite, Options::new()).unwrap(), 300))
    });
    // With new ports, most of them come to another thread's socket.
    matches[5][1].reach(100);
    proxy.rebind();
    for players in matches {
        let [first, second] = players.map(Playing::finish);
        assert_eq!(first.session.simulation().hash(), second.session.simulation().hash());
        assert!(!first.notices.contains(&Notice::Reconnected) && !second.notices.contains(&Notice::Reconnected));
    }
}

#[test]
fn the_flag_starts_that_many_threads_and_the_port_is_still_one_relays_alone() {
    let folder = tempdir().unwrap();
    let (first, address) = relay(folder.path(), &["--threads", "3"]);
    let (host, join) = host(folder.path(), &address, "--speed 10 --ticks 100 --log host.iclog");
    let guest = intercut(folder.path(), words(&format!("{join} --log guest.iclog")));
    assert_one_end(folder.path(), [host, guest], "host.iclog guest.iclog");
    if cfg!(target_os = "linux") {
        let threads = std::fs::read_dir(format!("/proc/{}/task", first.id())).unwrap().flatten();
        let names = threads.filter_map(|thread| std::fs::read_to_string(thread.path().join("comm")).ok());
        // Those that make a match's files have the same name for a while.
        assert!((3..=5).contains(&names.filter(|name| name.trim() == "intercut-worker").count()));
    }
    let refused = |line: &str| Process::start(command("intercut-relay", folder.path()).args(words(line))).ends_with(2);
    let place = address.split('#').next().unwrap();
    assert_says(refused(&format!("--listen {place} --threads 3 --data other")).err, &["cannot listen on UDP"]);
    assert_says(refused("--threads 257").err, &["--threads", "256"]);
}
