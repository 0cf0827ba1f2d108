//! Faults that other games have shipped, at the level of the simulation. Unless a test says otherwise, the scene
//! starts on tick 100 and lasts 200 ticks.

use intercut_sim::EndReason::{PlayedOut, Skipped, Stopped};
use intercut_sim::{Game, PlayerId, PlayerSet, PlayingId, Record, RestoreError, Simulation, encode_order};
use intercut_tests::theatre::{Cue, Theatre, play};
use intercut_tests::{A, B, C};

pub(crate) fn skip(player: PlayerId, playing: u32) -> Record {
    Record::skip(player, PlayingId::new(playing))
}

/// Steps through tick `last`, with each record on its tick.
pub(crate) fn run_to<G: Game>(sim: &mut Simulation<G>, last: u32, records: &[(u32, Record)]) {
    while sim.next_tick().get() <= last && !sim.is_finished() {
        let turn: Vec<_> =
            records.iter().filter(|(tick, _)| *tick == sim.next_tick().get()).map(|it| it.1.clone()).collect();
        sim.step(&turn);
    }
}

fn run(humans: usize, timetable: &[(u32, Cue)], records: &[(u32, Record)]) -> Simulation<Theatre> {
    let mut sim = Simulation::start(&Theatre::scenario(humans, timetable)).unwrap();
    run_to(&mut sim, 600, records);
    sim
}

#[test]
fn the_last_watchers_departure_ends_a_skipped_scene() {
    let sim = run(3, &[(100, play("scene"))], &[(120, skip(A, 1)), (130, skip(B, 1)), (160, Record::Left(C))]);
    assert_eq!(sim.game().ends, [(160, Skipped)]);
}

#[test]
fn a_scene_that_nobody_skipped_plays_out_though_everyone_left() {
    assert_eq!(
        run(2, &[(100, play("scene"))], &[(120, Record::Left(A)), (120, Record::Left(B))]).game().ends,
        [(300, PlayedOut)]
    );
}

#[test]
fn a_player_who_returns_counts_again() {
    let records = [(110, Record::Left(B)), (150, Record::Returned(B)), (150, skip(A, 1)), (170, skip(B, 1))];
    assert_eq!(run(2, &[(100, play("scene"))], &records).game().ends, [(170, Skipped)]);
}

#[test]
fn whatever_falls_on_the_end_tick_finds_the_scene_played_out() {
    let timetable = [(100, play("scene")), (300, Cue::Stop("scene".into())), (301, Cue::Stop("scene".into()))];
    let records = [(120, skip(A, 1)), (300, skip(B, 1)), (300, Record::Left(B))];
    assert_eq!(run(2, &timetable, &records).game().ends, [(300, PlayedOut)]);
}

#[test]
fn stale_repeated_foreign_and_forbidden_skips_change_nothing() {
    let timetable = [(100, Cue::Play("scene".into(), PlayerSet::from(A) | B.into())), (350, play("fixed"))];
    let computer = PlayerId::new(3).unwrap();
    let idle = [
        (50, skip(A, 1)),
        (130, skip(A, 1)),
        (140, skip(C, 1)),
        (140, skip(computer, 1)),
        (150, skip(B, 7)),
        (360, skip(A, 2)),
    ];
    let [mut plain, mut noisy] =
        [(); 2].map(|()| Simulation::<Theatre>::start(&Theatre::scenario(3, &timetable)).unwrap());
    for tick in 0..600 {
        run_to(&mut plain, tick, &[(120, skip(A, 1))]);
        run_to(&mut noisy, tick, &[&[(120, skip(A, 1))], &idle[..]].concat());
        assert_eq!(plain.hash(), noisy.hash(), "on tick {tick}");
    }
    assert_eq!(noisy.game().ends, [(300, PlayedOut), (550, PlayedOut)]);
}

#[test]
fn a_skip_changes_the_hash_and_leaves_the_game_hash() {
    let [mut watched, mut skipped] =
        [(); 2].map(|()| Simulation::<Theatre>::start(&Theatre::scenario(2, &[(100, play("scene"))])).unwrap());
    run_to(&mut watched, 120, &[]);
    run_to(&mut skipped, 120, &[(120, skip(A, 1))]);
    assert_ne!(watched.hash(), skipped.hash());
    assert_eq!(watched.game_hash(), skipped.game_hash());
}

#[test]
fn the_end_of_a_match_stops_its_scenes_and_the_game_sees_it() {
    for (timetable, records) in
        [(vec![(150, Cue::Finish), (150, play("long"))], vec![]), (vec![], vec![(150, Record::LastTick)])]
    {
        let sim = run(2, &[vec![(100, play("scene"))], timetable].concat(), &records);
        assert_eq!((sim.tick().get(), &sim.game().ends[..]), (150, &[(150, Stopped)][..]));
        assert!(sim.is_finished() && sim.ledger().playings().is_empty());
    }
}

#[test]
fn orders_arrive_during_a_scene_and_one_that_does_not_decode_is_dropped() {
    let good = Record::order(A, encode_order::<Theatre>(&vec![7]).unwrap());
    let bad = [vec![], vec![1, 7, 0], vec![253, 255, 255, 255, 255, 255, 255, 255, 255]]
        .map(|bytes| (150, Record::order(B, bytes)));
    assert_eq!(run(2, &[(100, play("fixed"))], &[&bad[..], &[(150, good)]].concat()).game().orders, [(A, 1, 7)]);
}

#[test]
fn a_snapshot_from_any_tick_of_a_scene_resumes_to_the_same_hashes() {
    let (scenario, records) = (Theatre::scenario(2, &[(100, play("scene"))]), [(120, skip(A, 1)), (220, skip(B, 1))]);
    let mut sim = Simulation::<Theatre>::start(&scenario).unwrap();
    let history: Vec<_> = (0..=320)
        .map(|tick| {
            run_to(&mut sim, tick, &records);
            (sim.snapshot().to_vec(), sim.hash())
        })
        .collect();
    for from in 99..=301 {
        let mut resumed = Simulation::<Theatre>::start(&scenario).unwrap();
        resumed.restore(&history[from].0).unwrap();
        for (tick, (_, hash)) in history.iter().enumerate().skip(from) {
            run_to(&mut resumed, tick as u32, &records);
            assert_eq!(resumed.hash(), *hash, "on tick {tick}, from {from}");
        }
        assert_eq!(resumed.game().ends, [(220, Skipped)]);
    }
    let mut other = Simulation::<Theatre>::start(&scenario.with_seed(9)).unwrap();
    assert_eq!(other.restore(&history[100].0), Err(RestoreError::OtherSetup));
}
