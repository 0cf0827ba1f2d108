//! Clients that drop, crash, come late or go wrong, and the snapshots that bring them back. On virtual time.

use std::fs;
use std::path::Path;
use std::time::Duration;

use intercut_net::relay::{Output, Terms};
use intercut_net::{
    Invites, Link, LogReader, MatchSetup, Notice, Options, RefusalKind, SessionError, Status, Verdict, verify,
};
use intercut_present::{Pose, Presenter, Scenes, View};
use intercut_sim::EndReason::{PlayedOut, Skipped};
use intercut_sim::{Change, Tick};
use intercut_tests::lot::Lot;
use intercut_tests::network::{DOWN, Network, Peer, UP, address, keys};
use intercut_tests::theatre::{Cue, MACHINE, Theatre};
use intercut_tests::{A, B, C, assert_says};

use crate::matches::{FIRST, assert_agree, refusal, setup, ticks_of};

pub(crate) fn long(humans: usize, more: &[(u32, Cue)]) -> MatchSetup {
    setup(humans, more).with_last_tick(Tick::new(900))
}

/// A player who keeps their seat's secret and their log in this folder.
pub(crate) fn returner(folder: &Path) -> Link {
    let options = Options::new().with_state(folder.join("state")).with_log(folder.join("own.iclog"));
    Link::join::<Theatre>(keys().invites(&address()).play(), options).unwrap()
}

/// A full match whose last player is a [`returner`].
pub(crate) fn with_returner(setup: MatchSetup, folder: &Path) -> Network<Theatre> {
    let humans = setup.scenario().humans().len();
    let mut network = Network::hosted(setup, Terms::new());
    (2..humans).for_each(|_| _ = network.join(Invites::play));
    network.add(returner(folder));
    network
}

pub(crate) fn own_report(folder: &Path) -> intercut_net::Report {
    verify::<Theatre>(LogReader::new(fs::File::open(folder.join("own.iclog")).unwrap()).unwrap()).unwrap()
}

pub(crate) fn restores(peer: &Peer<Theatre>) -> Vec<u32> {
    peer.notices.iter().filter_map(|it| if let Notice::Restored(next) = it { Some(next.get()) } else { None }).collect()
}

pub(crate) fn comings_and_goings(peer: &Peer<Theatre>) -> Vec<u32> {
    ticks_of(peer, |change| matches!(change, Change::Left(_) | Change::Returned(_)))
}

fn streamed(outputs: &[Output]) -> usize {
    outputs.iter().map(|output| if let Output::Stream(bytes) = output { bytes.len() } else { 0 }).sum()
}

#[test]
fn a_new_address_is_no_departure_and_a_long_drop_is_one_with_a_return() {
    for (seconds, records) in [(0.0, 0), (6.0, 2)] {
        let mut network = Network::<Theatre>::full(long(2, &[]));
        network.run_to(1, 120);
        network.sever(1);
        network.peers[1].weather.is_cut_off = true;
        (0..3).for_each(|number| network.session(1).order(&vec![number]).unwrap());
        network.run_for(seconds);
        assert_eq!(network.session(1).status() == Status::Reconnecting, seconds > 0.0);
        network.peers[1].weather.is_cut_off = false;
        assert_agree(&mut network, &[0, 1]);
        assert_eq!((comings_and_goings(&network.peers[0]).len(), network.peers[0].stalls), (records, 0));
        assert_eq!(network.session(0).game().orders, [(B, 1, 0), (B, 1, 1), (B, 1, 2)]);
        assert!(matches!(network.peers[1].notices[..], [Notice::Reconnecting(_), Notice::Reconnected]));
    }
}

#[test]
fn while_one_of_eight_freezes_for_three_seconds_the_other_seven_never_stall() {
    let mut network = Network::<Theatre>::full(setup(8, &[]));
    network.run_to(7, 150);
    (network.peers[7].is_frozen, network.peers[7].weather.is_cut_off) = (true, true);
    network.run_for(3.0);
    (network.peers[7].is_frozen, network.peers[7].weather.is_cut_off) = (false, false);
    assert_agree(&mut network, &[0, 1, 2, 3, 4, 5, 6, 7]);
    assert!(network.peers[..7].iter().all(|peer| peer.stalls == 0 && peer.longest_gap <= Duration::from_millis(55)));
    assert!(network.peers[7].longest_gap >= Duration::from_secs(3));
}

#[test]
fn a_player_who_returns_in_mid_scene_sees_what_a_watcher_sees_and_counts_again() {
    let folder = tempfile::tempdir().unwrap();
    let mut network = with_returner(long(2, &[]), folder.path());
    network.run_to(1, 210);
    network.crash(1);
    network.run_for(1.0);
    network.revive(1, returner(folder.path()));
    network.run_until(|network| network.peers[1].is_live());
    network.run_until(|network| network.peers.iter().all(|peer| peer.next_tick() == 250));

    let scenes = Scenes::parse(
        "[scenes.scene]\nlength = 10\nsounds = [{ at = 1, cue = 'horn' }]\nlines = [{ at = 7, hold = 2, text = 'Now' }]
        shots = [{ at = 0, kind = 'path', keys = [{ at = 0, eye = [0, 5, 9], target = [0, 0, 0] }, { at = 9, eye = [9, 5, 0], target = [0, 0, 0] }] }]",
    );
    let [watched, entered] = [0, 1].map(|peer| {
        let (session, mut presenter) = (network.session(peer), Presenter::new(scenes.clone().unwrap()));
        let view = View::new(session.seat(), Pose::default(), [1280, 720]);
        let frame = presenter.frame(session.ledger(), session.skips(), &Lot::default(), &view);
        (frame.pose(), frame.bars(), frame.line().map(|line| line.text().to_owned()), frame.sounds().len())
    });
    assert_eq!((&entered, entered.2.as_deref(), entered.3), (&watched, Some("Now"), 0));

    network.session(0).skip(FIRST);
    assert_agree(&mut network, &[0, 1]);
    assert_eq!(network.session(0).game().ends, [(300, PlayedOut)]);
    assert_eq!((own_report(folder.path()), restores(&network.peers[1])), (network.verify(), vec![]));
    assert_eq!(folder.path().join("state").read_dir().unwrap().count(), 0, "nothing is left to return to");
}

#[test]
fn a_skip_that_never_left_the_machine_survives_its_crash() {
    let folder = tempfile::tempdir().unwrap();
    let mut network = with_returner(long(2, &[]), folder.path());
    network.run_to(1, 120);
    network.session(1).skip(FIRST);
    network.crash(1);
    #[cfg(unix)]
    for file in folder.path().join("state").read_dir().unwrap() {
        assert_eq!(
            std::os::unix::fs::PermissionsExt::mode(&file.unwrap().metadata().unwrap().permissions()) & 0o077,
            0
        );
    }
    network.revive(1, returner(folder.path()));
    network.run_until(|network| network.peers[1].session.is_some());
    assert!(network.session(1).skips().contains(FIRST));
    network.run_to(0, 159);
    network.session(0).skip(FIRST);
    assert_agree(&mut network, &[0, 1]);
    assert_eq!(network.session(0).game().ends, [(160, Skipped)]);
}

#[test]
fn a_returning_player_appends_only_to_their_own_log_and_sets_a_damaged_one_aside() {
    let folder = tempfile::tempdir().unwrap();
    let (mut network, log) = (with_returner(long(2, &[]), folder.path()), folder.path().join("own.iclog"));
    network.run_to(1, 450);
    network.crash(1);
    let stranger = Options::new().with_name("another").with_state(folder.path().join("state")).with_log(&log);
    assert_says(Link::join::<Theatre>(&network.invite(Invites::play), stranger).err().unwrap(), &["exists already"]);

    let mut bytes = fs::read(&log).unwrap();
    *bytes.iter_mut().nth_back(100).unwrap() ^= 1;
    fs::write(&log, &bytes).unwrap();
    network.revive(1, returner(folder.path()));
    assert_agree(&mut network, &[0, 1]);
    assert_eq!(own_report(folder.path()), network.verify());
    assert_eq!(fs::read(folder.path().join("own.iclog.damaged-1")).unwrap(), bytes);
}

#[test]
fn a_player_who_returns_long_after_gets_the_snapshot_of_the_one_who_played_on_alone() {
    let folder = tempfile::tempdir().unwrap();
    let mut network = with_returner(long(2, &[]).with_last_tick(Tick::new(1500)), folder.path());
    network.run_to(1, 450);
    network.crash(1);
    fs::remove_file(folder.path().join("own.iclog")).unwrap();
    network.run_to(0, 1300);
    network.revive(1, returner(folder.path()));
    assert_agree(&mut network, &[0, 1]);
    assert_eq!(restores(&network.peers[1]), [1200]);
    assert_eq!((own_report(folder.path()).verdict(), own_report(folder.path()).compared().get()), (&Verdict::Ok, 301));
}

#[test]
fn late_spectators_take_one_attested_snapshot_and_change_nothing() {
    for humans in [1, 2] {
        let run = |spectators: usize| {
            let mut network = Network::<Theatre>::full(long(humans, &[]));
            network.run_to(0, 610);
            let late: Vec<_> = (0..spectators).map(|_| network.join(Invites::spectate)).collect();
            assert_agree(&mut network, &[&[0][..], &late].concat());
            assert!(late.iter().all(|peer| restores(&network.peers[*peer]) == [600]));
            assert!(network.peers[0].longest_gap <= Duration::from_millis(55));
            let uploaded: usize = network.peers[..humans].iter().map(|peer| streamed(&peer.traffic[UP])).sum();
            (network.verify(), uploaded)
        };
        assert_eq!(run(1), run(20));
        assert_eq!(run(1).0, run(0).0);
    }
}

/// Changes the last byte of each stream message with this tag.
fn spoil(tag: u8) -> Option<intercut_tests::network::Tamper> {
    Some(Box::new(move |mut output| {
        if let Output::Stream(bytes) = &mut output {
            *bytes.last_mut().unwrap() ^= u8::from(bytes[4] == tag);
        }
        output
    }))
}

#[test]
fn a_false_snapshot_costs_only_its_sender() {
    let mut network = Network::<Theatre>::full(long(3, &[]));
    network.run_to(0, 450);
    // The relay asks whoever it heard from last, and among equals the last to come.
    network.peers[2].tamper[UP] = spoil(13);
    let late = network.join(Invites::spectate);
    assert_agree(&mut network, &[0, 1, late]);
    assert_says(refusal(&network.peers[2]), &["not the one that the players attested"]);
    assert_eq!(restores(&network.peers[late]), [400]);
}

#[test]
fn a_snapshot_is_not_taken_on_the_word_of_one_of_two_or_on_the_relays_nor_waited_for_for_ever() {
    let late_joiner = |tamper: &dyn Fn(&mut Network<Theatre>)| {
        let mut network = Network::<Theatre>::full(long(2, &[]));
        tamper(&mut network);
        network.run_to(0, 450);
        let late = network.join(Invites::spectate);
        assert_agree(&mut network, &[0, 1, late]);
        restores(&network.peers[late])
    };
    assert_eq!(late_joiner(&|network| network.peers[1].tamper[UP] = spoil(12)), [0; 0]);
    let withhold = |output| match output {
        Output::Stream(bytes) if bytes[4] == 13 => Output::Stream(Vec::new()),
        other => other,
    };
    assert_eq!(
        late_joiner(&|it| it.peers.iter_mut().for_each(|peer| peer.tamper[UP] = Some(Box::new(withhold)))),
        [0; 0]
    );

    let mut network = Network::<Theatre>::full(long(2, &[]));
    network.run_to(0, 450);
    let late = network.join(Invites::spectate);
    network.peers[late].tamper[DOWN] = spoil(6);
    assert_agree(&mut network, &[0, 1]);
    assert_says(network.peers[late].error.clone().unwrap(), &["relay broke the protocol", "attested"]);
}

#[test]
fn a_majority_repairs_the_odd_client_and_everyone_keeps_the_bad_ticks_state() {
    let folder = tempfile::tempdir().unwrap();
    let mut network = with_returner(setup(3, &[(150, Cue::OnlyOn(2, Box::new(Cue::Count)))]), folder.path());
    let spectator = network.join(Invites::spectate);
    assert_agree(&mut network, &[0, 1, 2, spectator]);
    assert_eq!(restores(&network.peers[2]), [151]);
    assert!(matches!(comings_and_goings(&network.peers[0])[..], [151..154, 152..165]));
    let counts = [0, 1, 2, spectator].map(|peer| {
        let session = network.session(peer);
        assert_eq!((session.desyncs()[0].tick().get(), session.desyncs()[0].outvoted()), (150, C.into()));
        let mut kept = session.setup().start::<Theatre>().unwrap();
        kept.restore(session.desync_state().unwrap().1).unwrap();
        (kept.tick().get(), kept.game().count)
    });
    assert_eq!(counts, [(150, 0), (150, 0), (150, 1), (150, 0)]);
    assert!(matches!(
        (own_report(folder.path()).verdict(), own_report(folder.path()).tick().get()),
        (Verdict::Diverged(_), 150)
    ));
    MACHINE.set(2);
    assert!(matches!(network.verify().verdict(), Verdict::Diverged(_)) && network.verify().tick().get() == 150);
}

#[test]
fn a_client_that_keeps_going_wrong_or_lies_about_its_hashes_is_dropped_after_three_repairs() {
    let faults: Vec<_> = (0..8).map(|number| (100 + 50 * number, Cue::OnlyOn(2, Box::new(Cue::Count)))).collect();
    for lies in [false, true] {
        let mut network = Network::<Theatre>::full(long(3, if lies { &[] } else { &faults }));
        network.run_to(0, 50);
        network.peers[2].tamper[UP] = lies.then(|| -> intercut_tests::network::Tamper {
            Box::new(|output| match output {
                Output::Datagram(bytes) if bytes.len() > 12 => {
                    Output::Datagram([&bytes[..bytes.len() - 1], &[0]].concat())
                }
                other => other,
            })
        });
        assert_agree(&mut network, &[0, 1]);
        assert_says(refusal(&network.peers[2]), &["differs", "after 3 repairs"]);
        assert_eq!((network.session(0).desyncs().len(), network.peers[0].stalls), (4, 0));
    }
}

#[test]
fn a_client_that_has_used_up_its_repairs_cannot_come_straight_back() {
    let folder = tempfile::tempdir().unwrap();
    let faults: Vec<_> = (0..4).map(|number| (100 + 50 * number, Cue::OnlyOn(2, Box::new(Cue::Count)))).collect();
    let mut network = with_returner(long(3, &faults), folder.path());
    network.run_until(|network| network.peers[2].error.is_some());
    network.crash(2);
    network.revive(2, returner(folder.path()));
    assert_agree(&mut network, &[0, 1]);
    assert_says(refusal(&network.peers[2]), &["diverged too often", "Come back in"]);
}

#[test]
fn the_match_waits_for_a_last_player_whom_the_relay_dropped() {
    let folder = tempfile::tempdir().unwrap();
    let mut network = with_returner(long(2, &[]), folder.path());
    network.run_to(1, 50);
    network.session(0).leave().unwrap();
    network.inject(1, Output::Datagram(Vec::new()));
    network.run_for(5.0);
    assert_eq!(refusal(&network.peers[1]).kind(), RefusalKind::Misbehaved);
    network.crash(1);
    network.revive(1, returner(folder.path()));
    assert_agree(&mut network, &[1]);
}

#[test]
fn a_spectator_that_goes_wrong_troubles_nobody_and_is_repaired_if_two_players_can() {
    for humans in [1, 2] {
        let mut network = Network::<Theatre>::full(long(humans, &[(150, Cue::OnlyOn(humans, Box::new(Cue::Count)))]));
        let spectator = network.join(Invites::spectate);
        assert_agree(&mut network, &[0]);
        assert!(network.session(0).desyncs().is_empty());
        match &network.peers[spectator].error {
            Some(SessionError::Diverged(tick)) => assert_eq!((humans, tick.get()), (1, 150)),
            _ => assert_eq!(
                (restores(&network.peers[spectator]), network.session(spectator).status()),
                (vec![200], Status::Finished)
            ),
        }
    }
}

#[test]
fn another_seats_identity_is_refused_and_the_seats_own_takes_it_over() {
    let folder = tempfile::tempdir().unwrap();
    let mut network = with_returner(long(2, &[]), folder.path());
    network.run_to(0, 50);
    // A second player of the same name, on the same machine, is a newcomer.
    let options = |folder: &Path| Options::new().with_state(folder.join("state"));
    let twin = network.add(Link::join::<Theatre>(&network.invite(Invites::play), options(folder.path())).unwrap());
    assert_eq!(refusal(&network.peers[twin]).kind(), RefusalKind::MatchFull);

    let file = folder
        .path()
        .join("state")
        .read_dir()
        .unwrap()
        .map(|it| it.unwrap().path())
        .find(|it| it.to_string_lossy().ends_with("1.seat"));
    let mut copy = |change: fn(String) -> String| {
        let (elsewhere, file) = (tempfile::tempdir().unwrap(), file.as_ref().unwrap());
        fs::create_dir(elsewhere.path().join("state")).unwrap();
        fs::write(
            elsewhere.path().join("state").join(file.file_name().unwrap()),
            change(fs::read_to_string(file).unwrap()),
        )
        .unwrap();
        network.add(Link::join::<Theatre>(&network.invite(Invites::play), options(elsewhere.path())).unwrap())
    };
    let (forger, mover) = (copy(|text| text.replace("secret 01", "secret 00")), copy(|text| text));
    assert_agree(&mut network, &[0, mover]);
    assert_says(refusal(&network.peers[forger]), &["not that of the seat"]);
    assert_eq!((refusal(&network.peers[1]).kind(), network.session(mover).seat()), (RefusalKind::SeatTaken, Some(B)));
    assert!(ticks_of(&network.peers[0], |change| *change == Change::Left(A)).is_empty());
}

#[test]
fn a_client_that_never_finishes_loading_loses_its_seat_to_one_that_does() {
    let mut network = Network::<Theatre>::hosted(setup(2, &[]), Terms::new());
    // The link answers the relay, and its game never takes a step.
    let link = Link::join::<Theatre>(&network.invite(Invites::play), Options::new()).unwrap();
    let sleeper = network.add_with(link, |peer| peer.is_frozen = true);
    network.run_for(125.0);
    network.peers[sleeper].is_frozen = false;
    let other = network.join(Invites::play);
    assert_agree(&mut network, &[0, other]);
    assert_says(refusal(&network.peers[sleeper]), &["did not finish loading", "120s"]);
}
