//! What an operator and a matchmaker do with a relay.

use std::fs;
use std::io::{Read, Write};
use std::net::{TcpStream, UdpSocket};
use std::path::Path;
use std::time::{Duration, Instant, SystemTime};

use intercut_net::{MatchEnd, Options, RefusalKind, Session, SessionError, Speed};
use intercut_server::{Outcome, Relay, Terms};
use intercut_tests::process::{Process, command, intercut, relay, relay_at, words};
use intercut_tests::theatre::Theatre;
use intercut_tests::{A, B, C, assert_says};

use crate::matches::setup;
use crate::outages::{host, relay_log};
use crate::quic::{config, play};

const PATIENCE: Duration = Duration::from_secs(60);

/// Looks again and again at something that gives no event.
#[track_caller]
pub(crate) fn eventually(mut holds: impl FnMut() -> bool) {
    let deadline = Instant::now() + PATIENCE;
    while !holds() {
        assert!(Instant::now() < deadline, "it never came to hold");
        std::thread::sleep(Duration::from_millis(20));
    }
}

pub(crate) fn get(address: &str, path: &str) -> String {
    let (mut stream, mut answer) = (TcpStream::connect(address).unwrap(), String::new());
    write!(stream, "GET {path} HTTP/1.1\r\nHost: relay\r\n\r\n").unwrap();
    stream.read_to_string(&mut answer).map(|_| answer).unwrap()
}

/// What a host is told who is turned away.
pub(crate) fn turned_away(folder: &Path, address: &str, flags: &str) -> String {
    intercut(folder, words(&format!("host demo --relay {address} --headless {flags}"))).ends_with(1).err
}

pub(crate) fn text<'a>(event: &'a serde_json::Value, field: &str) -> &'a str {
    event[field].as_str().unwrap()
}

#[test]
fn off_loopback_a_match_needs_the_host_key_which_is_made_printed_and_kept() {
    let folder = tempfile::tempdir().unwrap();
    let (relay, listening) = relay_at(folder.path(), "0.0.0.0:0", &[]);
    let (key, address) = (text(&listening, "host_key"), text(&listening, "address").replace("0.0.0.0", "127.0.0.1"));
    assert_says(turned_away(folder.path(), &address, ""), &["needs a host key", "--host-key"]);
    assert_says(turned_away(folder.path(), &address, "--host-key guess"), &["host key is wrong"]);
    let (host, join) = host(folder.path(), &address, &format!("--ticks 5 --host-key {key}"));
    intercut(folder.path(), words(&join)).ends_with(0);
    drop((host, relay));
    assert_eq!(relay_at(folder.path(), "0.0.0.0:0", &[]).1["host_key"], key);
    assert_eq!(relay_at(folder.path(), "127.0.0.1:0", &[]).1.get("host_key"), None);
}

#[test]
fn invites_carry_the_public_address_and_the_relay_says_which_port_to_forward() {
    let folder = tempfile::tempdir().unwrap();
    let flags = words("--listen 127.0.0.1:0 --public-address relay.invalid:9000");
    let mut relay = Process::start(command("intercut-relay", folder.path()).args(flags));
    let address = relay.line().replace("Listening on ", "");
    while !relay.line().starts_with("Forward UDP port 9000") {}
    let fingerprint = address.split_once('#').unwrap().1;
    assert_says(host(folder.path(), &address, "").1, &["intercut://relay.invalid:9000/", fingerprint]);
}

/// Writes an authority as `ca`, its certificate for a name as `cert` and `key`, and a stranger's key as `other`.
pub(crate) fn certify(folder: &Path, name: &str) {
    let mut terms = rcgen::CertificateParams::new([]).unwrap();
    terms.is_ca = rcgen::IsCa::Ca(rcgen::BasicConstraints::Unconstrained);
    terms.distinguished_name.push(rcgen::DnType::CommonName, "Test authority");
    let authority = rcgen::CertifiedIssuer::self_signed(terms, rcgen::KeyPair::generate().unwrap()).unwrap();
    let key = rcgen::KeyPair::generate().unwrap();
    let certificate = rcgen::CertificateParams::new([name.into()]).unwrap().signed_by(&key, &authority).unwrap();
    let other = rcgen::KeyPair::generate().unwrap().serialize_pem();
    for (name, pem) in
        [("ca", authority.pem()), ("cert", certificate.pem()), ("key", key.serialize_pem()), ("other", other)]
    {
        fs::write(folder.join(name), pem).unwrap();
    }
}

#[test]
fn a_pem_certificate_is_trusted_by_its_authority_and_a_wrong_key_is_explained() {
    let folder = tempfile::tempdir().unwrap();
    certify(folder.path(), "localhost");
    let (_relay, address) = relay(folder.path(), &words("--cert cert --key key"));
    let by_name = address.split('#').next().unwrap().replace("127.0.0.1", "localhost");
    assert_says(turned_away(folder.path(), &by_name, ""), &["not trusted"]);
    let hosting = format!("host circuit --relay {by_name} --headless --json --ticks 3");
    let trusting = Process::start(command("intercut", folder.path()).env("SSL_CERT_FILE", "ca").args(words(&hosting)));
    assert!(!text(&trusting.ends_with(0).event("invite"), "play").contains('#'));

    for (flags, cause) in [
        ("--cert cert --key other", "not a usable one"),
        ("--cert key --key key", "no certificate"),
        ("--cert cert --key none", "none"),
    ] {
        let refused = Process::start(
            command("intercut-relay", folder.path()).args(words(&format!("--listen 127.0.0.1:0 {flags}"))),
        );
        assert_says(refused.ends_with(2).err, &[cause]);
    }
}

#[test]
fn a_match_runs_over_ipv6() {
    let folder = tempfile::tempdir().unwrap();
    if UdpSocket::bind("[::1]:0").is_err() {
        let refused = Process::start(command("intercut-relay", folder.path()).args(["--listen", "[::1]:0"]));
        return assert_says(refused.ends_with(2).err, &["cannot listen on UDP [::1]:0"]);
    }
    let (_relay, listening) = relay_at(folder.path(), "[::1]:0", &[]);
    let (host, join) = host(folder.path(), text(&listening, "address"), "--ticks 5");
    assert_says(&join, &["intercut://[::1]:"]);
    assert_eq!(
        intercut(folder.path(), words(&join)).ends_with(0).event("finished"),
        host.ends_with(0).event("finished")
    );
}

#[test]
fn each_cap_turns_a_newcomer_away_by_name_and_the_first_host_stays() {
    let caps = [
        ("--max-matches 1", "cap of 1 matches"),
        ("--max-connections 1", "relay is at its cap of 1 connections"),
        ("--max-per-address 1", "this address is at the relay's cap of 1 connections"),
    ];
    for (flags, cause) in caps {
        let folder = tempfile::tempdir().unwrap();
        let (_relay, address) = relay(folder.path(), &words(flags));
        let (first, _) = host(folder.path(), &address, "");
        assert_says(turned_away(folder.path(), &address, ""), &[cause]);
        first.signal("INT");
        assert_eq!(first.ends_with(3).events(&["reconnecting"]).len(), 0);
        eventually(|| {
            intercut(folder.path(), words(&format!("host circuit --relay {address} --headless --ticks 1"))).end().code
                == Some(0)
        });
    }
    let relay = Relay::start(config().with_connect_rate(1).with_max_per_address(2)).unwrap();
    let attempts = (0..1000).map(|_| Session::<Theatre>::host(relay.address(), setup(2, &[]), Options::new()).err());
    assert!(attempts.flatten().any(|error| error.to_string().contains("no more connections just now")));
}

#[test]
fn at_its_disk_cap_a_relay_pauses_its_matches_and_makes_no_more_until_there_is_room() {
    let folder = tempfile::tempdir().unwrap();
    let (_relay, address) = relay(folder.path(), &words("--max-disk 1MiB"));
    let (mut host, join) = host(folder.path(), &address, "--ticks 400 --speed 2");
    let guest = intercut(folder.path(), words(&join));
    host.event("started");
    fs::write(folder.path().join("relay/filler"), vec![0; 1 << 20]).unwrap();
    assert_eq!(host.text_of("paused", "reason"), "disk_full");
    assert_says(turned_away(folder.path(), &address, ""), &["disk is full"]);
    fs::remove_file(folder.path().join("relay/filler")).unwrap();
    host.event("resumed");
    assert_eq!(host.ends_with(0).event("finished"), guest.ends_with(0).event("finished"));
    intercut(folder.path(), ["verify", &relay_log(folder.path())]).ends_with(0);
}

#[test]
fn retention_deletes_only_old_logs_of_matches_that_are_over_and_one_folder_has_one_relay() {
    let folder = tempfile::tempdir().unwrap();
    let days = [
        ("000000000000000a.iclog", 8),
        ("000000000000000b.iclog", 6),
        ("000000000000000c.iclog", 8),
        ("000000000000000c.secret", 8),
        ("notes.iclog", 8),
    ];
    fs::create_dir(folder.path().join("relay")).unwrap();
    let path = |name: &str| folder.path().join("relay").join(name);
    for (name, age) in days {
        fs::File::create(path(name))
            .unwrap()
            .set_modified(SystemTime::now() - Duration::from_secs(age * 86_400))
            .unwrap();
    }
    drop(relay(folder.path(), &[]));
    assert_eq!(days.map(|(name, _)| path(name).exists()), [true; 5]);
    let _relay = relay(folder.path(), &words("--retain-days 7"));
    assert_eq!(days.map(|(name, _)| path(name).exists()), [false, true, true, true, true]);
    let second =
        Process::start(command("intercut-relay", folder.path()).args(words("--listen 127.0.0.1:0 --data relay")));
    assert_says(second.ends_with(2).err, &["another relay is using it"]);
}

#[cfg(unix)]
#[test]
fn sigterm_drains_the_relay_and_metrics_follow_and_no_secret_is_ever_written_out() {
    let folder = tempfile::tempdir().unwrap();
    let flags = "--listen 127.0.0.1:0 --data relay --json --metrics 127.0.0.1:0 --host-key open-sesame-42";
    let mut relay =
        Process::start(command("intercut-relay", folder.path()).env("RUST_LOG", "trace").args(words(flags)));
    let listening = relay.event("listening");
    let (address, monitor) = (text(&listening, "address"), text(&listening, "metrics"));
    assert_says(get(monitor, "/healthz") + get(monitor, "/readyz").as_str(), &["200 OK", "ok\nHTTP/1.1 200 OK"]);
    let (host, join) = host(folder.path(), address, "--ticks 100 --speed 5 --host-key open-sesame-42 --log host.iclog");
    let seat_file =
        || fs::read_to_string(folder.path().join("intercut/seats").read_dir().unwrap().next().unwrap().unwrap().path());
    let ticket = seat_file()
        .unwrap()
        .lines()
        .find_map(|line| line.strip_prefix("secret ").map(|it| it[it.len() - 33..it.len() - 1].to_owned()));
    let entropy = fs::read(folder.path().join(relay_log(folder.path())).with_extension("secret")).unwrap();

    relay.signal("TERM");
    assert_eq!(relay.event("draining")["matches"], 1);
    assert_says(turned_away(folder.path(), address, "--host-key open-sesame-42"), &["draining"]);
    assert_says(get(monitor, "/readyz") + get(monitor, "/healthz").as_str(), &["503", "draining", "200 OK"]);
    let metrics = get(monitor, "/metrics");
    assert_says(
        &metrics,
        &["\nintercut_matches 1\n", "\nintercut_accepting 0\n", "intercut_refusals_total{kind=\"Busy\"} 1", "# EOF"],
    );
    let guest =
        Process::start(command("intercut", folder.path()).env("RUST_LOG", "trace").args(words(&join))).ends_with(0);
    assert_eq!(guest.event("finished"), host.ends_with(0).event("finished"));
    let relay = relay.ends_with(0);
    intercut(folder.path(), ["verify", &relay_log(folder.path())]).ends_with(0);
    assert!(!folder.path().join(relay_log(folder.path())).with_extension("secret").exists());

    let hex = |bytes: &[u8]| bytes.iter().map(|byte| format!("{byte:02x}")).collect::<String>();
    let logs =
        [relay_log(folder.path()), "host.iclog".into()].map(|log| fs::read(folder.path().join(log)).unwrap()).concat();
    let all = [relay.out, relay.err, guest.out, guest.err, metrics, hex(&logs), String::from_utf8_lossy(&logs).into()]
        .concat();
    assert!(all.contains(join.split('/').nth(3).unwrap()) && all.contains("TRACE"), "the match's id is no secret");
    for secret in [join.split(['/', '#']).nth(4).unwrap(), &ticket.unwrap(), &hex(&entropy), "open-sesame-42"] {
        assert!(secret.len() >= 14 && !all.contains(secret), "{secret}");
    }
}

#[cfg(unix)]
#[test]
fn a_second_signal_or_the_timeout_ends_a_drain_and_the_same_join_returns_after_a_restart() {
    for timeout in ["7200", "0.2"] {
        let folder = tempfile::tempdir().unwrap();
        let (mut relay, address) = relay(folder.path(), &["--drain-timeout", timeout]);
        let (mut host, join) = host(folder.path(), &address, "--name host");
        let guest = intercut(folder.path(), words(&join));
        host.event("scene_started");
        relay.signal("TERM");
        relay.event("draining");
        (timeout == "7200").then(|| relay.signal("TERM"));
        relay.ends_with(0);
        [host, guest].into_iter().for_each(|player| assert_says(player.ends_with(1).err, &["shut down"]));

        let (_relay, listening) = relay_at(folder.path(), &address, &words("--metrics 127.0.0.1:0"));
        let mut players = ["--name host", ""].map(|name| intercut(folder.path(), words(&format!("{join} {name}"))));
        assert_eq!(players.each_mut().map(|player| player.text_of("started", "player")), ["Red", "Blue"]);
        let metrics = || get(text(&listening, "metrics"), "/metrics");
        eventually(|| metrics().contains("intercut_returns_total 2") && !metrics().contains("intercut_turns_total 0"));
    }
}

#[test]
fn a_matchmaker_makes_a_match_hands_out_its_seats_and_reads_the_result() {
    let folder = tempfile::tempdir().unwrap();
    let relay = Relay::start(config().with_data(folder.path())).unwrap();
    let made = relay.create_match(&setup(2, &[]).with_speed(Speed::FASTEST)).unwrap();
    assert_eq!((made.wait(Duration::ZERO), made.seat_invite(C)), (Outcome::Running, None));
    let connect = |seat| {
        Session::<Theatre>::connect(&made.seat_invite(seat).unwrap().to_string().parse().unwrap(), Options::new())
    };
    let [first_try, second, first] = [B, B, A].map(|seat| connect(seat).unwrap());
    assert_eq!([first.seat(), second.seat()], [Some(A), Some(B)]);
    assert!(matches!(play(first_try, 0), Err(SessionError::Refused(it)) if it.kind() == RefusalKind::SeatTaken));
    let second = std::thread::spawn(|| play(second, 1).unwrap());
    let hash = play(first, 0).unwrap().simulation().hash();
    let outcome = made.wait(PATIENCE);
    assert!(
        matches!(outcome, Outcome::Ended(MatchEnd::Finished { tick, hash: agreed, .. }) if (tick.get(), agreed) == (400, hash))
    );

    let waiting = relay.create_match(&setup(2, &[])).unwrap();
    drop((second.join(), relay));
    assert_eq!(waiting.wait(PATIENCE), Outcome::Suspended);
    let relay =
        Relay::start(config().with_data(folder.path()).with_terms(Terms::new().with_lobby_timeout(Duration::ZERO)))
            .unwrap();
    assert_eq!(relay.outcome(made.id()).unwrap(), outcome);
    eventually(|| relay.outcome(waiting.id()).unwrap() == Outcome::Abandoned);
    assert!(relay.drain(PATIENCE) && relay.create_match(&setup(2, &[])).is_err());
}
