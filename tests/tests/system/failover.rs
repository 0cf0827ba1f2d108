//! A match and its spare, on virtual time. `spares` has real processes.

use std::time::Duration;

use intercut_net::relay::{Output, Role, Terms};
use intercut_net::{Invites, Link, Notice, Options, Pause, Refusal, RefusalKind, Status};
use intercut_sim::{PlayerId, Rng};
use intercut_tests::assert_says;
use intercut_tests::network::{Network, Node, Tamper, UP, address, spare_address};
use intercut_tests::theatre::Theatre;

use crate::hostile::mutated_output;
use crate::matches::{assert_agree, refusal};
use crate::returning::{comings_and_goings, long, restores, returner};

const TAIL: [u8; 2] = [16, 5];

fn hosted(humans: usize) -> Network<Theatre> {
    let mut network = Network::new(Terms::new(), 1);
    network
        .add(Link::host::<Theatre>(&address(), long(humans, &[]), Options::new().with_spare(spare_address())).unwrap());
    network
}

fn full(humans: usize) -> Network<Theatre> {
    let mut network = hosted(humans);
    (1..humans).for_each(|_| _ = network.join(Invites::play));
    network
}

/// Adds a player whose program, like 0.1's, knows nothing of spares.
fn add_old_client(network: &mut Network<Theatre>) -> usize {
    let link = Link::join::<Theatre>(&network.invite(Invites::play), Options::new()).unwrap();
    network.add_with(link, |peer| peer.can_follow = false)
}

/// Has every player give an order on each of these ticks.
fn order_through(network: &mut Network<Theatre>, ticks: std::ops::Range<u32>) {
    for tick in ticks {
        network.run_to(0, tick);
        (0..network.peers.len()).for_each(|peer| network.session(peer).order(&vec![tick as u8]).unwrap());
    }
}

#[track_caller]
fn assert_orders(network: &mut Network<Theatre>, ticks: std::ops::Range<u32>) {
    for peer in 0..network.peers.len() {
        let orders = network.session(0).game().orders.iter().filter(|order| Some(order.0) == PlayerId::new(peer));
        assert_eq!(orders.map(|order| u32::from(order.2)).collect::<Vec<_>>(), ticks.clone().collect::<Vec<_>>());
    }
}

fn has_moved(network: &Network<Theatre>, peer: usize) -> bool {
    network.peers[peer].notices.contains(&Notice::Moved(spare_address()))
}

#[test]
fn when_the_relay_is_lost_or_drains_the_match_goes_on_at_the_spare_and_nobody_leaves_or_rolls_back() {
    for (humans, is_lost, longest_stall) in [(1, true, 3000), (2, true, 3000), (5, true, 3000), (3, false, 400)] {
        let mut network = full(humans);
        order_through(&mut network, 100..135);
        if is_lost {
            network.kill_relay()
        } else {
            network.drain(Node::Relay)
        }
        order_through(&mut network, 135..160);
        assert!(network.relay.is_done(), "a drain does not wait for the end");
        assert_agree(&mut network, &(0..humans).collect::<Vec<_>>());
        assert_orders(&mut network, 100..160);
        for (index, peer) in network.peers.iter().enumerate() {
            assert!(has_moved(&network, index) && restores(peer).is_empty() && comings_and_goings(peer).is_empty());
            assert!(peer.longest_gap < Duration::from_millis(longest_stall), "{:?}", peer.longest_gap);
        }
    }
}

#[test]
fn a_lobby_moves_too_and_a_newcomer_comes_by_the_spares_address() {
    let mut network = hosted(2);
    network.run_for(1.0);
    network.kill_relay();
    network.run_until(|network| has_moved(network, 0));
    let link = Link::join::<Theatre>(&network.invite(Invites::play), Options::new().with_spare(spare_address()));
    let newcomer = network.add(link.unwrap());
    assert_agree(&mut network, &[0, newcomer]);
    assert_eq!(network.session(newcomer).seat(), PlayerId::new(1));
}

#[test]
fn a_player_who_crashes_with_the_relay_finds_the_spare_in_their_seat_file() {
    let folder = tempfile::tempdir().unwrap();
    let mut network = hosted(2);
    network.add(returner(folder.path()));
    network.run_to(0, 300);
    network.kill_relay();
    network.crash(1);
    // The lowest seat is half of the voters, so the spare takes over, and holds the match for three seconds.
    network.run_to(0, 320);
    assert!((4.0..6.5).contains(&network.peers[0].longest_gap.as_secs_f32()), "{:?}", network.peers[0].longest_gap);
    network.revive(1, returner(folder.path()));
    assert_agree(&mut network, &[0, 1]);
    assert_eq!(comings_and_goings(&network.peers[0]).len(), 2);
}

#[test]
fn false_or_cut_turns_change_nothing_that_another_player_holds() {
    let spoilers: [fn(&mut Vec<u8>); 3] = [
        |bytes| *bytes.last_mut().unwrap() ^= 1,
        |bytes| *bytes = Vec::new(),
        // One more turn, in which the second player leaves.
        |bytes| {
            bytes.splice(6..6, [1, 0x21]);
            bytes[0] += 2;
        },
    ];
    for spoil in spoilers {
        let mut network = full(2);
        order_through(&mut network, 100..112);
        let tamper: Tamper = Box::new(move |mut output| {
            if let Output::Stream(bytes) = &mut output
                && bytes[4..].starts_with(&TAIL)
            {
                spoil(bytes);
            }
            output
        });
        // The liar is a quorum alone, and comes first.
        network.peers[0].tamper[UP] = Some(tamper);
        network.cut(Node::Peer(1), Node::Spare);
        network.run_for(0.1);
        network.kill_relay();
        network.run_for(3.5);
        let held = network.peers[1].hashes.clone();
        assert!(network.has_polled && network.peers[0].traffic[UP].len() > 3);
        network.heal();
        assert_agree(&mut network, &[1, 0]);
        assert!(restores(&network.peers[1]).is_empty() && network.peers[1].hashes.starts_with(&held));
        assert_orders(&mut network, 100..112);
    }
}

#[test]
fn a_player_who_reaches_only_the_spare_cannot_move_a_match_that_others_are_playing() {
    let mut network = full(2);
    network.run_to(0, 100);
    network.cut(Node::Peer(0), Node::Relay);
    network.run_for(20.0);
    assert!(!network.has_polled && network.peers[1].next_tick() > 480);
    network.heal();
    assert_agree(&mut network, &[0, 1]);
    assert_eq!((has_moved(&network, 0), network.spare.role()), (false, Some(Role::Released)));

    // When nobody is left with the first relay, it hands the match over.
    let mut network = full(2);
    network.run_to(0, 100);
    (0..2).for_each(|peer| network.cut(Node::Peer(peer), Node::Relay));
    assert_agree(&mut network, &[0, 1]);
    assert_eq!(network.relay.role(), Some(Role::HandedOver));
}

#[test]
fn a_relay_that_is_cut_off_with_a_minority_holds_the_match_and_says_why_also_after_a_restart() {
    let mut network = hosted(3);
    network.join(Invites::play);
    let old = add_old_client(&mut network);
    order_through(&mut network, 100..101);
    network.partition(&[Node::Relay, Node::Peer(1), Node::Peer(old)]);
    network.run_for(1.0);
    network.session(1).order(&vec![101]).unwrap();
    for _ in 0..2 {
        network.run_for(14.0);
        assert_eq!([1, old].map(|peer| network.session(peer).pause()), [Some(Pause::Isolated), Some(Pause::Other)]);
        assert!(network.peers[1].next_tick() < 180 && has_moved(&network, 0));
        network.kill_relay();
        network.restart_relay();
    }
    network.run_for(2.0);
    network.heal();
    assert_agree(&mut network, &[0]);
    assert_agree(&mut network, &[1]);
    assert_eq!(network.session(0).game().orders.iter().filter(|order| order.2 == 101).count(), 1);
    assert_says(refusal(&network.peers[old]), &["moved to its spare", "spare.test", "update the client"]);
}

#[test]
fn without_its_spare_a_match_ends_on_its_players_word_and_a_goodbye_costs_no_quorum() {
    for leaves in [false, true] {
        let mut network = full(2);
        network.run_to(0, 100);
        network.kill(Node::Spare);
        network.run_to(0, 300);
        if leaves {
            network.session(0).leave().unwrap();
        }
        assert_agree(&mut network, &[1]);
        assert!(network.peers[1].longest_gap < Duration::from_millis(100));
    }
    // Someone who vanishes may be with the spare.
    let mut network = full(2);
    network.run_to(0, 100);
    network.kill(Node::Spare);
    network.crash(0);
    network.run_out();
    assert!(network.peers[1].notices.contains(&Notice::Paused(Pause::Isolated)));
    assert_says(network.peers[1].error.clone().unwrap(), &["neither its spare nor enough of the players"]);
}

#[test]
fn a_match_is_not_handed_over_with_a_client_that_cannot_follow_or_to_a_spare_that_drains() {
    let mut network = hosted(2);
    add_old_client(&mut network);
    network.run_to(0, 100);
    network.drain(Node::Relay);
    assert_agree(&mut network, &[0, 1]);
    assert_eq!([network.relay.role(), network.spare.role()], [Some(Role::Serving), Some(Role::Released)]);

    let mut network = full(2);
    network.run_to(0, 100);
    network.drain(Node::Spare);
    network.drain(Node::Relay);
    network.run_for(1.0);
    assert_eq!((network.spare.is_done(), network.session(0).status()), (true, Status::Playing));
    network.crash(0);
    assert_agree(&mut network, &[1]);
}

#[test]
fn a_match_is_lost_with_its_spare_only_if_it_is_handed_over_before_the_spare_is_missed() {
    let drained_after = |seconds| {
        let mut network = full(2);
        network.run_to(0, 100);
        network.kill(Node::Spare);
        network.run_for(seconds);
        network.drain(Node::Relay);
        network
    };
    assert_agree(&mut drained_after(1.6), &[0, 1]);

    let mut network = drained_after(0.1);
    network.run_until(|network| network.peers.iter().all(|peer| peer.is_done()));
    assert_says(network.peers[0].error.clone().unwrap(), &["neither its spare"]);
}

#[test]
fn a_spare_or_a_relay_of_the_first_release_is_named_as_too_old() {
    let old = "the relay speaks protocol version 1 and this client version 2: update the relay";
    let refusal = Refusal::new(RefusalKind::ProtocolVersion, old).to_stream_bytes();
    let link = || Link::host::<Theatre>(&address(), long(2, &[]), Options::new().with_spare(spare_address())).unwrap();
    let host = link();
    host.handle_stream(Duration::ZERO, &refusal);
    assert_says(host.poll_session::<Theatre>().err().unwrap(), &["too old to have a spare"]);

    let mut network = Network::<Theatre>::new(Terms::new(), 1);
    network.enter(link(), |_| {});
    network.run_until(|network| network.forge_answer(&refusal));
    assert_says(network.relay.sequencer.unwrap().spare_answer().unwrap().unwrap_err(), &["Intercut 0.1", "Update it"]);
}

#[test]
fn a_goodbye_that_is_lost_while_the_spare_is_silent_is_said_again_on_the_players_return() {
    let folder = tempfile::tempdir().unwrap();
    let options = || Options::new().with_state(folder.path()).with_spare(spare_address());
    let mut network = Network::<Theatre>::new(Terms::new(), 1);
    network.add(Link::host::<Theatre>(&address(), long(1, &[]), options()).unwrap());
    network.run_to(0, 100);
    network.kill(Node::Spare);
    for tick in [200, 300] {
        network.run_to(0, tick);
        network.session(0).leave().unwrap();
        network.crash(0);
        network.revive(0, Link::join::<Theatre>(&network.invite(Invites::play), options()).unwrap());
    }
    assert_agree(&mut network, &[0]);
}

#[test]
fn a_spare_that_resigns_stays_until_the_first_relay_has_heard_that_and_synced_it() {
    let mut network = full(2);
    network.run_to(0, 100);
    network.cut(Node::Relay, Node::Spare);
    network.drain(Node::Spare);
    network.drain(Node::Relay);
    network.run_for(20.0);
    assert!(!network.spare.is_done() && network.session(0).pause() == Some(Pause::Isolated));
    network.heal();
    assert_agree(&mut network, &[0, 1]);
}

#[test]
fn garbage_between_the_relays_or_from_a_player_who_waits_at_the_spare_panics_neither() {
    let garble = |seed: u64| -> Option<Tamper> {
        let mut rng = Rng::new(seed);
        Some(Box::new(move |output| if rng.chance(1, 3) { mutated_output(&output, &mut rng) } else { output }))
    };
    for seed in 0..40 {
        let mut network = full(3);
        network.records = false;
        network.run_to(0, 30);
        network.backbone_tamper = garble(seed);
        order_through(&mut network, 100..120);
        network.kill_relay();
        network.peers[2].tamper[UP] = garble(!seed);
        network.run_to(0, 140);
        assert!(has_moved(&network, 1) && restores(&network.peers[0]).is_empty(), "seed {seed}");
        assert_eq!(*network.verify().verdict(), intercut_net::Verdict::Unfinished);
    }
}

#[test]
fn players_who_cannot_follow_need_no_voter_who_has_said_goodbye() {
    let mut network = hosted(2);
    let old = add_old_client(&mut network);
    network.run_to(0, 100);
    network.session(0).leave().unwrap();
    network.run_to(old, 200);
    network.kill(Node::Spare);
    assert_agree(&mut network, &[old]);
}
