//! Whole matches between the real sequencer and sessions, on virtual time.

use std::time::Duration;

use intercut_net::relay::{Output, Terms};
use intercut_net::{
    Invites, Link, MatchSetup, Options, OrderError, Refusal, RefusalKind, SessionError, Status, Verdict,
};
use intercut_sim::EndReason::{PlayedOut, Skipped};
use intercut_sim::skirmish::Skirmish;
use intercut_sim::{Change, PlayerSet, PlayingId, Tick};
use intercut_tests::network::{DOWN, Network, Peer};
use intercut_tests::theatre::{Cue, Theatre, play};
use intercut_tests::{A, B, C, assert_says};

pub(crate) const FIRST: PlayingId = PlayingId::new(1);

/// A scene on tick 100, and the end after tick 400.
pub(crate) fn setup(humans: usize, more: &[(u32, Cue)]) -> MatchSetup {
    MatchSetup::new(Theatre::scenario(humans, &[&[(100, play("scene"))], more].concat())).with_last_tick(Tick::new(400))
}

/// Runs out, and asserts that these clients and the relay's log agree on every tick.
#[track_caller]
pub(crate) fn assert_agree(network: &mut Network<Theatre>, peers: &[usize]) {
    network.run_out();
    let report = network.verify();
    assert_eq!((report.verdict(), report.compared().get()), (&Verdict::Ok, report.tick().get() + 1));
    for &peer in peers {
        assert_eq!(network.session(peer).status(), Status::Finished, "{:?}", network.peers[peer].error);
        let mut pairs = network.peers[peer].hashes.iter().zip(&network.peers[peers[0]].hashes);
        assert!(pairs.all(|(own, first)| own.zip(*first).is_none_or(|(own, first)| own == first)));
        assert_eq!(network.session(peer).simulation().hash(), report.hash());
    }
}

#[track_caller]
pub(crate) fn refusal(peer: &Peer<Theatre>) -> &Refusal {
    match &peer.error {
        Some(SessionError::Refused(refusal)) => refusal,
        other => panic!("not refused: {other:?}"),
    }
}

pub(crate) fn ticks_of(peer: &Peer<Theatre>, wanted: impl Fn(&Change) -> bool) -> Vec<u32> {
    peer.changes.iter().filter(|(_, change)| wanted(change)).map(|change| change.0).collect()
}

#[test]
fn one_skips_one_watches_and_a_spectator_draws_nothing() {
    let mut network = Network::<Theatre>::full(setup(2, &[]));
    network.join(Invites::spectate);
    network.run_to(0, 120);
    network.session(0).skip(FIRST);
    assert!(network.session(0).skips().contains(FIRST), "the skip is local before any round trip");
    assert_agree(&mut network, &[0, 1, 2]);
    assert_eq!(network.session(1).game().ends, [(300, PlayedOut)]);
    assert_eq!(ticks_of(&network.peers[1], |change| matches!(change, Change::Skipped { player: A, .. })), [121]);
}

#[test]
fn skips_from_a_spectator_and_from_outside_the_audience_change_nothing() {
    let run = |meddles: bool| {
        let scenario = Theatre::scenario(2, &[(100, Cue::Play("scene".into(), A.into())), (400, Cue::Finish)]);
        let mut network = Network::<Theatre>::full(MatchSetup::new(scenario));
        let spectator = network.join(Invites::spectate);
        network.run_to(0, 120);
        if meddles {
            [1, spectator].into_iter().for_each(|peer| network.session(peer).skip(FIRST));
            assert_eq!(network.session(spectator).order(&vec![1]), Err(OrderError::Spectator));
        }
        assert_agree(&mut network, &[0, 1, spectator]);
        network.peers.remove(0).hashes
    };
    assert_eq!(run(true), run(false));
}

#[test]
fn a_skip_and_an_instant_goodbye_reach_a_late_player_in_order() {
    let mut network = Network::<Theatre>::full(setup(3, &[]));
    network.peers[1].weather.delay = Duration::from_millis(300);
    network.run_to(2, 150);
    network.session(2).skip(FIRST);
    network.session(2).leave().unwrap();
    assert_agree(&mut network, &[0, 1]);
    let last_words: Vec<_> =
        network.peers[1].changes.iter().filter(|(tick, _)| *tick == 151).map(|change| &change.1).collect();
    assert!(matches!(last_words[..], [Change::Skipped { player: C, .. }, Change::Left(C)]), "{last_words:?}");
    assert_eq!(network.peers[0].changes, network.peers[1].changes);
}

#[test]
fn silence_is_a_departure_after_three_seconds_and_slows_nobody() {
    let mut network = Network::<Theatre>::full(setup(3, &[]));
    network.run_to(0, 100);
    [0, 1].into_iter().for_each(|peer| network.session(peer).skip(FIRST));
    network.peers[2].weather.is_cut_off = true;
    assert_agree(&mut network, &[0, 1]);
    assert_eq!(network.session(0).game().ends, [(161, Skipped)]);
    assert_eq!((network.peers[0].stalls, network.peers[1].stalls), (0, 0));
    assert!(network.peers[2].stalls > 0);
    assert_says(network.peers[2].error.clone().unwrap(), &["nothing came", "unfinished"]);
}

#[test]
fn orders_of_any_size_are_applied_once_and_in_order_on_a_bad_link() {
    let mut network = Network::<Theatre>::full(setup(2, &[]));
    network
        .peers
        .iter_mut()
        .for_each(|peer| (peer.weather.delay, peer.weather.loss) = (Duration::from_millis(100), 30));
    let sizes = (0..200u8).map(|number| (number, if number % 50 == 7 { 60_000 } else { 1 + usize::from(number) * 3 }));
    for (number, size) in sizes.clone() {
        network.run_to(0, number.into());
        [0, 1].into_iter().for_each(|peer| network.session(peer).order(&vec![number; size]).unwrap());
    }
    assert_agree(&mut network, &[0, 1]);
    for seat in [A, B] {
        let applied = network.session(0).game().orders.iter().filter(|order| order.0 == seat);
        assert!(applied.map(|order| (order.2, order.1 as usize)).eq(sizes.clone()));
    }
}

#[test]
fn copies_follow_only_on_a_lossy_link() {
    let datagrams = |loss| {
        let mut network = Network::<Theatre>::full(setup(1, &[]));
        network.peers[0].weather.loss = loss;
        assert_agree(&mut network, &[0]);
        network.peers[0].traffic[1].len()
    };
    assert!((400..420).contains(&datagrams(0)));
    assert!((1500..1650).contains(&datagrams(10)));
}

#[test]
fn an_overloaded_relay_sends_no_copies() {
    let mut network = Network::<Theatre>::full(setup(1, &[]));
    network.peers[0].weather.loss = 10;
    network.run_to(0, 100);
    let mut datagrams_for = |lateness| {
        let sequencer = network.relay.sequencer.as_mut().unwrap();
        let (mut datagrams, _) = (0, sequencer.take_tally());
        for _ in 0..12 {
            sequencer.handle_timeout(sequencer.poll_timeout().unwrap() + Duration::from_millis(lateness));
            datagrams += std::iter::from_fn(|| sequencer.poll_output()).count();
        }
        datagrams as u64 / sequencer.take_tally().turns
    };
    assert_eq!([datagrams_for(0), datagrams_for(8)], [4, 1]);
}

#[test]
fn a_flood_of_orders_is_held_to_the_allowance_and_still_leaves_room_to_skip() {
    let mut network = Network::<Theatre>::full(setup(1, &[]));
    let mut refused = 0;
    network.run_until(|network| {
        refused += usize::from(network.session(0).order(&vec![0; 8 << 10]) == Err(OrderError::Backlog));
        network.peers[0].next_tick() > 100
    });
    let applied = network.session(0).game().orders.len() * 8;
    assert!(refused > 0 && (256 + 70..=256 + 82).contains(&applied), "{applied} KiB in five seconds");
    network.session(0).skip(FIRST);
    assert!(network.session(0).skips().contains(FIRST));
    assert_agree(&mut network, &[0]);
}

#[test]
fn the_lobby_waits_for_every_seat_and_frees_one_that_is_given_up() {
    let mut network = Network::<Theatre>::hosted(setup(3, &[]), Terms::new());
    let quitter =
        network.add(Link::join::<Theatre>(&network.invite(Invites::play), Options::new().with_name("guest")).unwrap());
    network.run_until(|network| network.now > Duration::from_secs(60));
    assert_eq!(network.session(0).status(), Status::Lobby);
    let lobby: Vec<_> =
        network.session(0).occupants().iter().map(|it| (it.seat(), it.name().to_owned(), it.is_ready())).collect();
    assert_eq!(lobby, [(A, String::new(), true), (B, "guest".into(), true)]);

    network.session(quitter).leave().unwrap();
    network.run_until(|network| network.session(0).occupants().len() == 1);
    let peers = [0, network.join(Invites::play), network.join(Invites::play)];
    assert_eq!(peers.map(|peer| network.session(peer).seat().unwrap()), [A, B, C]);
    assert_agree(&mut network, &peers);
}

#[test]
fn a_lobby_that_times_out_starts_and_a_latecomer_catches_up() {
    let mut network =
        Network::<Theatre>::hosted(setup(2, &[]), Terms::new().with_lobby_timeout(Duration::from_secs(5)));
    network.run_to(0, 50);
    network.session(0).order(&vec![1; 30_000]).unwrap();
    network.run_to(0, 200);
    let late = network.join(Invites::play);
    assert_agree(&mut network, &[0, late]);
    assert_eq!(ticks_of(&network.peers[0], |change| *change == Change::Left(B)), [0]);
    assert!(matches!(ticks_of(&network.peers[0], |change| *change == Change::Returned(B))[..], [201..210]));
}

#[test]
fn each_bad_arrival_gets_its_own_refusal_and_the_match_goes_on() {
    let mut network = Network::<Theatre>::full(setup(2, &[]));
    let invite = network.invite(Invites::play);
    let wrong_key = format!("intercut://relay.test/{}/{}", invite.match_id(), "0".repeat(32)).parse().unwrap();
    let arrivals = [
        (Link::join::<Theatre>(&invite, Options::new()), RefusalKind::MatchFull, "every seat is taken"),
        (Link::join::<Theatre>(&wrong_key, Options::new()), RefusalKind::WrongInvite, "opens no match"),
        (Link::join::<Skirmish>(&invite, Options::new()), RefusalKind::OtherGame, "this client plays \"skirmish\""),
    ];
    for (link, kind, words) in arrivals {
        let peer = network.add(link.unwrap());
        assert_eq!(refusal(&network.peers[peer]).kind(), kind);
        assert_says(refusal(&network.peers[peer]), &[words]);
    }
    assert_agree(&mut network, &[0, 1]);
}

#[test]
fn spectators_have_a_limit() {
    let mut network = Network::<Theatre>::hosted(setup(2, &[]), Terms::new());
    (0..257).for_each(|_| _ = network.join(Invites::spectate));
    assert!(network.peers[256].error.is_none());
    assert_says(refusal(&network.peers[257]), &["256 spectators"]);
}

/// Adds A's skip of the first playing to turn 150, in the datagrams of a match with no orders.
fn forge_skip(output: Output) -> Output {
    let Output::Datagram(datagram) = output else { return output };
    let ends: Vec<usize> = (1..datagram.len()).filter(|at| datagram[*at] < 0x80).take(3).collect();
    let first =
        datagram[ends[1] + 1..=ends[2]].iter().rev().fold(0, |number, byte| number << 7 | u32::from(byte & 0x7f));
    let (head, turns) = datagram.split_at(ends[2] + 1);
    let turns =
        turns.iter().zip(first..).flat_map(|(byte, tick)| if tick == 150 { vec![2, 0x10, 1] } else { vec![*byte] });
    Output::Datagram(head.iter().copied().chain(turns).collect())
}

#[test]
fn any_change_to_one_machines_state_is_reported_everywhere_on_its_tick() {
    let only_on_b = |cue| (150, Cue::OnlyOn(1, Box::new(cue)));
    let only_on_a = |cue| (150, Cue::OnlyOn(0, Box::new(cue)));
    let for_all = || Cue::Play("fixed".into(), PlayerSet::ALL);
    let faults = [
        ("the game", vec![only_on_b(Cue::Count)]),
        (
            "an audience",
            vec![only_on_a(Cue::Play("fixed".into(), A.into())), only_on_b(Cue::Play("fixed".into(), B.into()))],
        ),
        ("an end tick", vec![only_on_a(for_all()), only_on_b(play("long"))]),
        ("the game's end", vec![only_on_b(Cue::Finish)]),
        ("a skip set", vec![]),
    ];
    for (what, timetable) in faults {
        let mut network = Network::<Theatre>::full(setup(2, &timetable));
        network.join(Invites::spectate);
        if timetable.is_empty() {
            network.peers[1].tamper[DOWN] = Some(Box::new(forge_skip));
        }
        network.run_out();
        for peer in &network.peers {
            assert!(
                matches!(peer.error, Some(SessionError::Disputed(tick)) if tick.get() == 150),
                "{what}: {:?}",
                peer.error
            );
            let session = peer.session.as_ref().unwrap();
            assert!(session.desyncs()[0].outvoted().is_empty(), "nobody is blamed");
            let (tick, snapshot) = session.desync_state().unwrap();
            let mut kept = session.setup().start::<Theatre>().unwrap();
            kept.restore(snapshot).unwrap();
            assert_eq!((tick.get(), Some(kept.hash())), (150, peer.hashes[150]));
        }
        let report = network.verify();
        assert_eq!((report.verdict(), report.tick().get()), (&Verdict::Disputed(A.into()), 150), "{what}");
    }
}

#[test]
fn a_player_whose_game_stands_still_cannot_hold_up_the_end() {
    let mut network = Network::<Theatre>::full(setup(2, &[]));
    network.run_to(1, 50);
    network.peers[1].is_frozen = true;
    network.run_until(|network| network.peers[0].is_done());
    network.peers[1].is_frozen = false;
    assert_agree(&mut network, &[0, 1]);
    assert_says(format!("{:?}", network.peers[1].notices), &["stood still"]);
}

#[test]
fn a_slow_reader_gets_the_end_or_reports_an_unfinished_match() {
    for relay_waits in [true, false] {
        let mut network = Network::<Theatre>::full(setup(1, &[]));
        let slow = network.join(Invites::spectate);
        network.run_to(0, 370);
        network.peers[slow].weather.delay = Duration::from_secs(1);
        network.peers[slow].weather.is_cut_off = !relay_waits;
        network.run_until(|network| network.peers[0].is_done());
        if relay_waits {
            assert_agree(&mut network, &[0, slow]);
        } else {
            network.kill_relay();
            network.run_out();
            assert_says(network.peers[slow].error.clone().unwrap(), &["unfinished"]);
        }
    }
}

#[test]
fn a_match_that_everyone_leaves_is_closed_with_its_departures() {
    let mut network = Network::<Theatre>::full(setup(2, &[]));
    network.run_to(0, 50);
    [0, 1].into_iter().for_each(|peer| network.session(peer).leave().unwrap());
    network.run_out();
    assert_eq!((network.verify().verdict(), network.verify().tick().get()), (&Verdict::Unfinished, 51));
}

#[test]
fn a_player_who_has_finished_waits_for_one_who_is_far_behind_but_keeps_pace() {
    let setup = MatchSetup::new(Theatre::scenario(2, &[(2000, Cue::Finish)])).with_speed(intercut_net::Speed::FASTEST);
    let mut network = Network::<Theatre>::full(setup);
    network.run_until(|network| {
        // One update a second is 40 ticks, twice normal speed and a tenth of this match's.
        network.peers[1].is_frozen = network.now.subsec_millis() != 0;
        network.peers[1].is_done()
    });
    assert!(network.now > Duration::from_secs(45));
    assert_agree(&mut network, &[0, 1]);
    assert_eq!(network.session(0).order(&vec![]), Err(OrderError::Closed));
}
