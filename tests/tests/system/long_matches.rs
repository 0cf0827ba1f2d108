//! A relay keeps only a match's latest turns in memory, and a keyframe now and then in its log.

use std::cell::Cell;

use intercut_net::relay::{Output, Terms};
use intercut_net::{Invites, LogReader, MatchSetup, Notice, Speed, Tape, Verdict, verify};
use intercut_sim::{Game, Scenario, Seat, SetupError, Start, Step, Tick};
use intercut_tests::fuzz::{log_of, records_of};
use intercut_tests::network::{Network, UP};
use intercut_tests::theatre::{Cue, Theatre};
use serde::{Deserialize, Serialize};

use crate::matches::assert_agree;
use crate::returning::{comings_and_goings, restores};

fn fast(scenario: Scenario, last_tick: u32) -> MatchSetup {
    MatchSetup::new(scenario).with_last_tick(Tick::new(last_tick)).with_speed(Speed::from_percent(1000).unwrap())
}

/// Runs to a tick, with an order on every tenth.
fn play_to(network: &mut Network<Theatre>, tick: u32) {
    while network.peers[0].next_tick() < tick {
        let next = network.peers[0].next_tick();
        network.run_to(0, next + 10);
        network.session(0).order(&vec![next as u8; 20]).unwrap();
    }
}

fn digests(last_tick: u32) -> Vec<(u32, Cue)> {
    (0..last_tick).step_by(500).map(|tick| (tick, Cue::Digest)).collect()
}

#[test]
fn a_sequencers_memory_does_not_grow_with_its_match_also_after_a_restart() {
    let held = |ticks: u32, restarts: bool| {
        let mut network = Network::<Theatre>::full(fast(Theatre::scenario(2, &digests(80_000)), 90_000));
        network.records = false;
        play_to(&mut network, ticks);
        if restarts {
            network.kill_relay();
            network.restart_relay();
        }
        -allocation_counter::measure(|| network.relay.sequencer = None).bytes_current
    };
    let (short, long, resumed) = (held(7200, false), held(72_000, false), held(72_000, true));
    // Its bookmarks in the log take up to 12 KiB, and no more however long it is.
    assert!(long.max(resumed) < short + (12 << 10) && short < 100 << 10, "{short}, {long} and {resumed} bytes");
}

#[test]
fn someone_who_gets_no_snapshot_is_sent_the_old_turns_from_the_log_and_checked_against_its_hashes() {
    let wrong = (700, Cue::OnlyOn(3, Box::new(Cue::Count)));
    let setup = fast(Theatre::scenario(2, &[digests(9000), vec![wrong]].concat()), 9000);
    let mut network = Network::<Theatre>::hosted(setup, Terms::new().with_snapshot_limit(0));
    network.join(Invites::play);
    play_to(&mut network, 500);
    network.peers[1].weather.is_cut_off = true;
    play_to(&mut network, 6000);
    network.peers[1].weather.is_cut_off = false;
    let [sound, odd] = [0; 2].map(|_| network.join(Invites::spectate));
    assert_agree(&mut network, &[0, 1, sound]);
    assert!(restores(&network.peers[1]).is_empty() && comings_and_goings(&network.peers[0]).len() == 2);
    assert!(network.peers[sound].hashes.iter().all(Option::is_some));
    assert!(network.peers[odd].notices.contains(&Notice::Repairing(Tick::new(700))));
}

#[test]
fn a_player_who_says_that_they_are_ready_from_far_behind_holds_up_no_ruling() {
    let mut network = Network::<Theatre>::full(fast(Theatre::scenario(2, &[]), 3000));
    network.run_to(1, 100);
    network.peers[1].weather.is_cut_off = true;
    network.peers[1].is_frozen = true;
    network.run_to(0, 2000);
    network.peers[1].weather.is_cut_off = false;
    network.run_for(1.5);
    network.inject(1, Output::Stream(vec![1, 0, 0, 0, 4]));
    network.run_to(0, 2999);
    network.run_for(0.1);
    assert!(network.relay.sequencer.as_ref().unwrap().end().is_some() && network.peers[1].traffic[UP].len() > 100);
    assert_eq!(comings_and_goings(&network.peers[0]).len(), 1);
}

thread_local! {
    static STEPS: Cell<u32> = const { Cell::new(0) };
}

/// A game that counts how often it is stepped.
#[derive(Serialize, Deserialize)]
struct Counted(u32);

impl Game for Counted {
    const NAME: &'static str = "counted";
    const RULES: u32 = 1;
    type Setup = ();
    type Order = ();
    type Cache = ();

    fn start(_: &mut Start<'_, Self>) -> Result<Self, SetupError> {
        Ok(Self(0))
    }

    fn step(&mut self, _: &mut (), _: &mut Step<'_, Self>) {
        self.0 = self.0.wrapping_mul(31).wrapping_add(7);
        STEPS.set(STEPS.get() + 1);
    }
}

#[test]
fn a_relays_log_has_a_keyframe_each_minute_by_which_it_seeks_and_a_false_one_is_found() {
    let scenario = Scenario::new::<Counted>(&()).unwrap().with_seat(Seat::human("A")).with_seat(Seat::human("B"));
    let mut network = Network::<Counted>::full(fast(scenario, 5000));
    network.run_out();
    let (folder, log) = (tempfile::tempdir().unwrap(), network.relay.disk.bytes());
    std::fs::write(folder.path().join("log"), &log).unwrap();
    for (tick, steps) in [(4850, 51), (2399, 1200), (2400, 1), (1000, 1001)] {
        let mut tape = Tape::<Counted>::open(folder.path().join("log")).unwrap();
        STEPS.set(0);
        tape.seek(Tick::new(tick)).unwrap();
        assert_eq!((Some(tape.simulation().hash()), STEPS.get()), (network.peers[0].hashes[tick as usize], steps));
    }

    let mut records: Vec<_> = records_of(&log).map(|(tag, payload)| (tag, payload.to_vec())).collect();
    let verdict = |records: &[(u8, Vec<u8>)]| {
        let log = log_of(records.iter().map(|(tag, payload)| (*tag, &payload[..])));
        verify::<Counted>(LogReader::new(std::io::Cursor::new(log)).unwrap()).unwrap().verdict().clone()
    };
    assert_eq!(verdict(&records), Verdict::Ok);
    let keyframes: Vec<_> = (0..records.len()).filter(|at| records[*at].0 == 0x88).collect();
    assert_eq!(keyframes.len(), 4);
    *records[keyframes[2]].1.last_mut().unwrap() ^= 1;
    assert!(matches!(verdict(&records), Verdict::Damaged(what) if what.contains("keyframe")));
}
