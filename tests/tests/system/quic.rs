//! The libraries over real QUIC, on loopback.

use std::fs::File;
use std::time::Duration;

use intercut_net::{LogReader, MatchSetup, Options, Session, SessionError, Speed, Status, Verdict, verify};
use intercut_server::{Config, Relay};
use intercut_sim::Game;
use intercut_sim::skirmish::Skirmish;
use intercut_tests::assert_says;
use intercut_tests::theatre::{Cue, MACHINE, Theatre};

use crate::matches::setup;

pub(crate) fn config() -> Config {
    Config::new().with_listen(([127, 0, 0, 1], 0).into())
}

pub(crate) fn play<G: Game>(mut session: Session<G>, machine: usize) -> Result<Session<G>, SessionError> {
    MACHINE.set(machine);
    while session.status() != Status::Finished {
        session.update(Duration::ZERO, |_| {})?;
        session.wait(Duration::from_secs(1));
    }
    Ok(session)
}

fn play_pair<G: Game>(
    relay: &Relay,
    setup: MatchSetup,
    options: [Options; 2],
) -> [Result<Session<G>, SessionError>; 2] {
    let [first, second] = options;
    let host = Session::<G>::host(relay.address(), setup.with_speed(Speed::FASTEST), first).unwrap();
    let guest = Session::<G>::connect(host.invites().unwrap().play(), second).unwrap();
    let guest = std::thread::spawn(|| play(guest, 1));
    [play(host, 0), guest.join().unwrap()]
}

#[test]
fn one_relay_runs_matches_of_different_games_at_once() {
    let relay = Relay::start(config()).unwrap();
    let large = setup(2, &[]).with_files([("large.toml", &*"#".repeat(5 << 20))]);
    std::thread::scope(|scope| {
        for setup in [setup(2, &[]), large] {
            scope.spawn(|| {
                let [host, guest] = play_pair::<Theatre>(&relay, setup, Default::default()).map(Result::unwrap);
                assert_eq!((host.simulation().hash(), host.setup()), (guest.simulation().hash(), guest.setup()));
            });
        }
        let waygate = intercut_client::load_map("demo").unwrap().setup().clone();
        let [host, _] = play_pair::<Skirmish>(&relay, waygate, Default::default()).map(Result::unwrap);
        assert!(host.game().outcome().is_some());
    });
}

#[test]
fn a_planted_nondeterminism_is_caught_live_and_in_every_log() {
    let folder = tempfile::tempdir().unwrap();
    let relay = Relay::start(config().with_data(folder.path())).unwrap();
    let options = ["a.iclog", "b.iclog"].map(|name| Options::new().with_log(folder.path().join(name)));
    for ended in play_pair::<Theatre>(&relay, setup(2, &[(150, Cue::OnlyOn(1, Box::new(Cue::Count)))]), options) {
        assert!(matches!(ended, Err(SessionError::Disputed(tick)) if tick.get() == 150));
    }
    let logs: Vec<_> = folder
        .path()
        .read_dir()
        .unwrap()
        .map(|it| it.unwrap().path())
        .filter(|it| it.extension() == Some("iclog".as_ref()))
        .collect();
    assert_eq!(logs.len(), 3);
    for log in logs {
        let report = verify::<Theatre>(LogReader::new(File::open(&log).unwrap()).unwrap()).unwrap();
        assert_eq!(report.tick().get(), 150);
        assert_eq!(matches!(report.verdict(), Verdict::Diverged(_)), log.ends_with("b.iclog"), "{report:?}");
    }
}

#[test]
fn a_relay_keeps_its_certificate_and_never_replaces_a_damaged_one() {
    let folder = tempfile::tempdir().unwrap();
    let fingerprint = || Relay::start(config().with_data(folder.path())).map(|relay| relay.address().fingerprint());
    assert_eq!(fingerprint().unwrap(), fingerprint().unwrap());
    let file = folder.path().join("identity.pem");
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::PermissionsExt::mode(&file.metadata().unwrap().permissions()) & 0o077, 0);
    std::fs::write(&file, "damaged").unwrap();
    assert_says(fingerprint().unwrap_err(), &["identity.pem", "certificate"]);
    assert_eq!(std::fs::read(&file).unwrap(), b"damaged");
}

#[test]
fn a_relay_that_shuts_down_says_so() {
    let relay = Relay::start(config()).unwrap();
    let session = Session::<Theatre>::host(relay.address(), setup(2, &[]), Options::new()).unwrap();
    assert!(
        !format!("{:?}", session.invites())
            .contains(session.invites().unwrap().play().to_string().split(['/', '#']).nth(4).unwrap())
    );
    relay.shut_down();
    assert_says(play(session, 0).err().unwrap(), &["shut down", "unfinished"]);
}
