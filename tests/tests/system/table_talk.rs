//! Pause, speed and chat. On virtual time.

use std::time::Duration;

use intercut_net::relay::{Output, Terms};
use intercut_net::{Invites, Link, Notice, Options, OrderError, Pause, Speed, Status};
use intercut_sim::Change;
use intercut_sim::EndReason::PlayedOut;
use intercut_tests::network::{Network, Peer, UP};
use intercut_tests::theatre::Theatre;
use intercut_tests::{A, B, assert_says};

use crate::matches::{FIRST, assert_agree, refusal, setup, ticks_of};

fn heard(peer: &Peer<Theatre>) -> Vec<&str> {
    peer.notices.iter().filter_map(|it| if let Notice::Chat(chat) = it { Some(chat.text()) } else { None }).collect()
}

#[test]
fn in_a_pause_the_scene_holds_and_five_taps_are_one_skip() {
    let mut network = Network::<Theatre>::full(setup(2, &[]));
    network.run_to(0, 150);
    network.session(1).request_pause().unwrap();
    network.run_for(1.0);
    for _ in 0..5 {
        network.session(0).skip(FIRST);
        network.run_for(2.0);
        let watcher = network.session(1);
        assert_eq!(
            (watcher.status(), watcher.simulation().tick().get(), watcher.fraction()),
            (Status::Paused, 150, 1.0)
        );
    }
    assert!(matches!(network.session(0).pause(), Some(Pause::Player { seat: B, .. })));
    network.session(0).request_resume().unwrap();
    let resumed = network.now;
    network.run_to(1, 300);
    assert!((7500..7600).contains(&(network.now - resumed).as_millis()), "150 ticks remain, at their own pace");
    assert_agree(&mut network, &[0, 1]);
    assert_eq!(ticks_of(&network.peers[1], |change| matches!(change, Change::Skipped { player: A, .. })), [151]);
    assert_eq!((network.peers[1].stalls, &network.session(1).game().ends[..]), (0, &[(300, PlayedOut)][..]));
}

#[test]
fn a_pause_ends_with_its_players_budget() {
    let mut network =
        Network::<Theatre>::hosted(setup(2, &[]), Terms::new().with_pause_budget(Duration::from_secs(25)));
    let [_, spectator] = [Invites::play, Invites::spectate].map(|which| network.join(which));
    network.run_to(0, 20);
    assert_eq!(network.session(spectator).request_pause(), Err(OrderError::Spectator));
    // The shortest pause costs ten seconds.
    network.session(1).request_pause().unwrap();
    network.session(1).request_resume().unwrap();
    network.session(1).request_pause().unwrap();
    network.run_for(1.0);
    let began = network.now;
    network.run_until(|network| network.session(0).pause().is_none());
    assert_eq!((network.now - began).as_secs(), 14);
    network.session(1).request_pause().unwrap();
    network.run_for(1.0);
    assert_says(format!("{:?}", network.peers[1].notices.last()), &["used up"]);
    network.session(0).request_pause().unwrap();
    network.run_until(|network| network.session(spectator).status() == Status::Paused);
    assert_agree(&mut network, &[0, 1, spectator]);
}

#[test]
fn only_the_first_seat_sets_the_speed_and_a_restart_keeps_it() {
    let mut network = Network::<Theatre>::full(setup(2, &[]));
    let ticks_in_a_second = |network: &mut Network<Theatre>| {
        network.run_for(0.5);
        let before = network.peers[1].next_tick();
        network.run_for(1.0);
        network.peers[1].next_tick() - before
    };
    network.run_to(0, 10);
    network.session(1).request_speed(Speed::FASTEST).unwrap();
    assert_eq!(ticks_in_a_second(&mut network), 20);
    assert_says(format!("{:?}", network.peers[1].notices), &["only the first seat"]);
    for (percent, ticks) in [(25, 5), (200, 40)] {
        network.session(0).request_speed(Speed::from_percent(percent).unwrap()).unwrap();
        assert_eq!((ticks_in_a_second(&mut network), network.session(1).speed().percent()), (ticks, percent));
    }
    network.kill_relay();
    network.restart_relay();
    network.run_for(2.0);
    assert_eq!(ticks_in_a_second(&mut network), 40);
    assert_agree(&mut network, &[0, 1]);
    let mut steady = Network::<Theatre>::full(setup(2, &[]));
    steady.run_out();
    assert_eq!(network.verify(), steady.verify());
}

#[test]
fn chat_names_its_seat_stays_text_and_from_a_spectator_reaches_no_player() {
    let mut network = Network::<Theatre>::hosted(setup(2, &[]), Terms::new());
    let guest =
        network.add(Link::join::<Theatre>(&network.invite(Invites::play), Options::new().with_name("A")).unwrap());
    let spectators = [0; 2].map(|_| network.join(Invites::spectate));
    let text = "<b>naïve</b>\u{1b}[2J\n{0} 🏹";
    network.session(guest).chat(text).unwrap();
    network.run_for(0.1);
    network.session(spectators[0]).chat("behind you").unwrap();
    assert_eq!(network.session(0).chat(&"é".repeat(251)), Err(OrderError::ChatTooLong));
    (0..20).for_each(|_| network.session(0).chat("again").unwrap());
    assert_agree(&mut network, &[0, guest]);
    assert!(matches!(&network.peers[0].notices[0], Notice::Chat(chat) if (chat.seat(), chat.name()) == (Some(B), "A")));
    assert_eq!(heard(&network.peers[guest]), [&[text][..], &["again"; 8]].concat());
    assert!(heard(&network.peers[spectators[1]]).contains(&"behind you"));
    assert_says(format!("{:?}", network.peers[0].notices.last()), &["too many at once"]);
    assert!(!network.relay.disk.bytes().windows(5).any(|bytes| bytes == b"again"));
}

#[test]
fn a_client_that_reads_nothing_is_dropped_when_its_backlog_is_full() {
    let mut network = Network::<Theatre>::hosted(
        setup(9, &[]).with_last_tick(intercut_sim::Tick::new(900)),
        Terms::new().with_backlog(0),
    );
    (1..9).for_each(|_| _ = network.join(Invites::play));
    network.peers[8].tamper[UP] = Some(Box::new(|output| match output {
        Output::Stream(bytes) if bytes[4] == 7 => Output::Stream(Vec::new()),
        other => other,
    }));
    while !network.peers[8].is_done() {
        (0..8).for_each(|peer| network.session(peer).chat(&"x".repeat(500)).unwrap());
        network.run_for(1.0);
    }
    assert_agree(&mut network, &[0, 7]);
    assert_says(refusal(&network.peers[8]), &["64 KiB unread"]);
}
