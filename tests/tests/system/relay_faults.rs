//! What once went wrong on a relay: seats in the lobby, diagnostics, health, forged addresses, names and panics.

use std::fs;
use std::io::{BufRead, BufReader};
use std::net::UdpSocket;
use std::process::Stdio;
use std::time::Duration;

use intercut_net::relay::Terms;
use intercut_net::{Invites, Link, Notice, Options, Session, Speed};
use intercut_server::{Outcome, Part, Relay};
use intercut_sim::Rng;
use intercut_tests::network::{Network, Weather, address};
use intercut_tests::players::Playing;
use intercut_tests::process::{Process, command, intercut, relay, relay_at, words};
use intercut_tests::proxy::Proxy;
use intercut_tests::theatre::Theatre;
use intercut_tests::{A, B, assert_says};
use tempfile::tempdir;

use crate::matches::{assert_agree, refusal, setup};
use crate::operating::{certify, eventually, get, text, turned_away};
use crate::outages::{assert_one_end, host};
use crate::quic::config;
use crate::returning::long;

fn metric(address: &str, name: &str) -> u64 {
    let page = get(address, "/metrics");
    let value = page.lines().find_map(|line| line.strip_prefix("intercut_")?.strip_prefix(name)?.strip_prefix(' '));
    value.unwrap_or_else(|| panic!("there is no {name} in {page}")).parse().unwrap()
}

#[test]
fn a_seat_is_kept_from_when_it_is_taken_through_silence_a_crash_and_a_restart_of_the_relay() {
    for (crashes, restarts) in [(false, false), (true, false), (false, true), (true, true)] {
        let folder = tempdir().unwrap();
        let options = || Options::new().with_state(folder.path());
        let mut network = Network::<Theatre>::new(Terms::new(), 1);
        network.add(Link::host::<Theatre>(&address(), setup(2, &[]), options()).unwrap());
        network.peers[0].weather.is_cut_off = true;
        if crashes {
            network.crash(0);
        }
        if restarts {
            network.kill_relay();
            network.restart_relay();
        }
        network.run_for(7.0);
        let [guest, third] = [0; 2].map(|_| network.join(Invites::play));
        assert_says(refusal(&network.peers[third]), &["every seat is taken"]);
        network.peers[0].weather.is_cut_off = false;
        if crashes {
            network.revive(0, Link::join::<Theatre>(&network.invite(Invites::play), options()).unwrap());
        }
        assert_agree(&mut network, &[0, guest]);
        assert_eq!([0, guest].map(|peer| network.session(peer).seat()), [Some(A), Some(B)]);
    }
}

#[test]
fn a_seat_in_the_lobby_is_free_again_after_a_goodbye_or_for_one_who_finds_no_other_after_ten_seconds() {
    for says_goodbye in [true, false] {
        let mut network = Network::<Theatre>::hosted(setup(3, &[]), Terms::new());
        let first = network.join(Invites::play);
        if says_goodbye {
            network.session(first).leave().unwrap();
            network.run_for(1.0);
            network.kill_relay();
            network.restart_relay();
        } else {
            network.crash(first);
            network.run_for(13.5);
        }
        let others = [0; 2].map(|_| network.join(Invites::play));
        assert_agree(&mut network, &[0, others[0], others[1]]);
    }
}

#[test]
fn diagnostics_that_nobody_reads_are_dropped_and_counted() {
    let folder = tempdir().unwrap();
    let mut relay = command("intercut-relay", folder.path());
    relay.args(words("--listen 127.0.0.1:0 --metrics 127.0.0.1:0 --data relay --json")).env("RUST_LOG", "trace");
    let mut relay = relay.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let listening = BufReader::new(relay.stdout.take().unwrap()).lines().next().unwrap().unwrap().parse().unwrap();
    let played = std::panic::catch_unwind(|| {
        let (host, join) = host(folder.path(), text(&listening, "address"), "--speed 10 --ticks 600");
        assert_one_end(folder.path(), [intercut(folder.path(), words(&join)), host], "");
        metric(text(&listening, "metrics"), "dropped_diagnostics_total")
    });
    relay.kill().and_then(|()| relay.wait()).unwrap();
    assert!(played.unwrap() > 0);
}

#[cfg(unix)]
#[test]
fn a_folder_that_cannot_be_written_fails_readiness_for_the_reason_that_hosts_are_given() {
    let folder = tempdir().unwrap();
    let (_relay, listening) = relay_at(folder.path(), "127.0.0.1:0", &words("--metrics 127.0.0.1:0"));
    let (address, metrics) = (text(&listening, "address"), text(&listening, "metrics"));
    // Permissions would not stop root.
    fs::rename(folder.path().join("relay"), folder.path().join("away")).unwrap();
    eventually(|| get(metrics, "/readyz").contains(" 503 "));
    assert_says(get(metrics, "/readyz"), &["cannot write to its data folder"]);
    assert_says(turned_away(folder.path(), address, ""), &["cannot write to its data folder"]);
    assert!(get(metrics, "/healthz").contains(" 200 ") && metric(metrics, "accepting") == 0);
    fs::rename(folder.path().join("away"), folder.path().join("relay")).unwrap();
    eventually(|| get(metrics, "/readyz").contains(" 200 "));
    host(folder.path(), address, "");
}

#[test]
fn handshakes_of_noise_are_not_charged_to_the_address_that_they_claim() {
    let relay = Relay::start(config().with_max_per_address(4).with_connect_rate(1)).unwrap();
    let (socket, mut rng) = (UdpSocket::bind("127.0.0.1:0").unwrap(), Rng::new(1));
    socket.connect(("127.0.0.1", relay.address().port())).unwrap();
    socket.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
    let mut noise = |count: usize| std::iter::repeat_with(|| rng.below(256) as u8).take(count).collect::<Vec<_>>();
    for _ in 0..200 {
        // The plain part of an Initial packet of QUIC 1, whose length says that 1,200 bytes follow.
        socket.send(&[&[0xc0, 0, 0, 0, 1, 8][..], &noise(8), &[0, 0, 0x44, 0xb0], &noise(1200)].concat()).unwrap();
        // An unknown version is answered, which shows that the packet before has been read.
        socket.send(&[&[0xc0, 1, 2, 3, 4, 8][..], &noise(8), &[0], &noise(1200)].concat()).unwrap();
        let mut answer = [0xff; 2048];
        while answer[1..5] != [0; 4] {
            socket.recv(&mut answer).unwrap();
        }
    }
    let hosts = [0; 4].map(|_| Session::<Theatre>::host(relay.address(), setup(2, &[]), Options::new()));
    assert!(hosts.iter().all(Result::is_ok));
}

#[test]
fn a_library_on_a_wildcard_address_makes_no_invite_that_nobody_can_dial() {
    let on_any = config().with_listen(([0, 0, 0, 0], 0).into());
    let refusal = Relay::start(on_any.clone()).unwrap().create_match(&setup(1, &[])).unwrap_err();
    assert_says(refusal, &["0.0.0.0", "nobody can dial", "public address"]);
    let relay = Relay::start(on_any.with_public_address("relay.invalid".parse().unwrap())).unwrap();
    assert_eq!(relay.create_match(&setup(1, &[])).unwrap().invites().play().relay().host(), "relay.invalid");
}

/// Stands in for a resolver whose first nameserver is dead, and whose second then dies too.
#[cfg(target_os = "linux")]
const SLOW_RESOLVER: &str = r#"
    #define _GNU_SOURCE
    #include <dlfcn.h>
    #include <unistd.h>
    int getaddrinfo(const char *name, const char *service, const void *hints, void *found) {
        static int calls;
        sleep(calls++ ? 3600 : 5);
        int (*real)(const char *, const char *, const void *, void *) = dlsym(RTLD_NEXT, "getaddrinfo");
        return real("127.0.0.1", service, hints, found);
    }
"#;

#[cfg(target_os = "linux")]
#[test]
fn a_slow_lookup_is_waited_for_once_and_a_redial_needs_neither_a_nameserver_nor_the_roots() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("resolver.c"), SLOW_RESOLVER).unwrap();
    let mut cc = std::process::Command::new("cc");
    assert!(cc.current_dir(&folder).args(words("-shared -fPIC resolver.c -o resolver.so")).status().unwrap().success());
    certify(folder.path(), "relay.test");
    let flags = words("--cert cert --key key");
    let (first, address) = relay(folder.path(), &flags);
    let by_name = address.split('#').next().unwrap().replace("127.0.0.1", "relay.test");
    let mut host = command("intercut", folder.path());
    host.env("SSL_CERT_FILE", "ca").env("LD_PRELOAD", folder.path().join("resolver.so"));
    let mut host =
        Process::start(host.args(words(&format!("host circuit --relay {by_name} --headless --json --ticks 100"))));
    host.event("started");
    fs::remove_file(folder.path().join("ca")).unwrap();
    drop(first);
    let _relay = relay_at(folder.path(), &address, &flags);
    host.ends_with(0).event("reconnected");
}

#[test]
fn every_series_of_the_metrics_starts_at_0() {
    let relay = Relay::start(config().with_metrics(([127, 0, 0, 1], 0).into())).unwrap();
    let ends =
        ["finished", "disputed", "abandoned", "moved"].map(|it| format!("ended_matches_total{{result=\"{it}\"}}"));
    let refusals = ["WrongInvite", "Busy", "HostKey"].map(|it| format!("refusals_total{{kind=\"{it}\"}}"));
    for name in ends.iter().chain(&refusals) {
        assert_eq!(metric(&relay.metrics_address().unwrap().to_string(), name), 0);
    }
}

/// A relay with its data in a folder, the address of its metrics, and two matches of one player each.
fn two_matches(folder: &std::path::Path) -> (Relay, String, [intercut_server::HostedMatch; 2], [Playing; 2]) {
    let relay = Relay::start(config().with_data(folder).with_metrics(([127, 0, 0, 1], 0).into())).unwrap();
    let matches =
        [0; 2].map(|_| relay.create_match(&long(1, &[]).with_speed(Speed::from_percent(1000).unwrap())).unwrap());
    let players = matches
        .each_ref()
        .map(|made| Playing::start(Session::connect(made.invites().play(), Options::new()).unwrap(), 300));
    players[1].reach(20);
    let metrics = relay.metrics_address().unwrap().to_string();
    (relay, metrics, matches, players)
}

fn secrets(folder: &std::path::Path) -> usize {
    folder
        .read_dir()
        .unwrap()
        .filter(|entry| entry.as_ref().unwrap().path().extension() == Some("secret".as_ref()))
        .count()
}

#[test]
fn a_panic_costs_only_its_own_connection_or_match() {
    let folder = tempdir().unwrap();
    let (relay, metrics, _, players) = two_matches(folder.path());
    relay.plant_panic(Part::Connection);
    let redialled = players.map(Playing::finish).map(|it| it.notices.contains(&Notice::Reconnected));
    assert!(redialled[0] != redialled[1] && metric(&metrics, "panics_total") == 1);

    let folder = tempdir().unwrap();
    let (relay, metrics, matches, players) = two_matches(folder.path());
    relay.plant_panic(Part::Match);
    let errors = players.map(|player| player.end().error);
    let broken = errors.iter().position(Option::is_some).unwrap();
    assert_says(errors[broken].clone().unwrap(), &["failed on this match"]);
    eventually(|| relay.matches() == 0);
    assert!(errors[1 - broken].is_none() && get(&metrics, "/healthz").contains(" 200 "));
    assert_eq!((relay.outcome(matches[broken].id()).unwrap(), secrets(folder.path())), (Outcome::Suspended, 1));
}

#[test]
fn a_relay_that_cannot_read_its_socket_is_unhealthy_and_keeps_its_matches_secrets() {
    let folder = tempdir().unwrap();
    let terms = Terms::new().with_return_timeout(Duration::from_secs(3));
    let relay =
        Relay::start(config().with_data(folder.path()).with_terms(terms).with_metrics(([127, 0, 0, 1], 0).into()))
            .unwrap();
    let made = relay.create_match(&long(1, &[])).unwrap();
    // With TCP to fall back on, the player would go on.
    let udp_only = Proxy::start(([127, 0, 0, 1], relay.address().port()).into(), Weather::default(), 1);
    let invite = udp_only.route(&made.invites().play().to_string()).parse().unwrap();
    let player =
        Playing::start(Session::connect(&invite, Options::new().with_patience(Duration::from_secs(5))).unwrap(), 0);
    player.reach(5);
    relay.plant_panic(Part::Socket);
    eventually(|| get(&relay.metrics_address().unwrap().to_string(), "/healthz").contains(" 503 "));
    assert_eq!((made.wait(Duration::from_secs(60)), secrets(folder.path())), (Outcome::Suspended, 1));
}
