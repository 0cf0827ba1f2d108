//! The ledger against a model that follows the written rules as plainly as it can.

use std::collections::BTreeSet;

use intercut_sim::{Change, EndReason, Ledger, PlayError, PlayerId, PlayerSet, PlayingId, SceneRule, Ticks};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

/// Seats 0 to 2 are human, and 3 is a computer.
const HUMANS: [usize; 3] = [0, 1, 2];

#[derive(Clone, Debug)]
enum Record {
    /// A player, and how many playings back from the newest.
    Skip(usize, u32),
    Leave(usize),
    Return(usize),
}

#[derive(Clone, Debug)]
enum Action {
    Play(usize, BTreeSet<usize>),
    Stop(usize),
}

type Turn = (Vec<Record>, Vec<Action>);

fn scene(index: usize) -> SceneRule {
    SceneRule::new(index.to_string(), Ticks::new([1, 4, 9, 6][index])).with_skippable(index != 3)
}

struct Playing {
    scene: usize,
    start: u32,
    audience: BTreeSet<usize>,
    skipped: BTreeSet<usize>,
    end: Option<(u32, EndReason)>,
}

#[derive(Default)]
struct Model {
    playings: Vec<Playing>,
    away: BTreeSet<usize>,
    /// A planted fault: those who are away still count as watching.
    waits_for_the_absent: bool,
}

impl Model {
    fn active(&mut self) -> impl Iterator<Item = &mut Playing> {
        self.playings.iter_mut().filter(|playing| playing.end.is_none())
    }

    fn end_the_skipped(&mut self, tick: u32) {
        let away = if self.waits_for_the_absent { BTreeSet::new() } else { self.away.clone() };
        for playing in self.active().filter(|playing| !playing.skipped.is_empty()) {
            if playing.audience.iter().all(|member| playing.skipped.contains(member) || away.contains(member)) {
                playing.end = Some((tick, EndReason::Skipped));
            }
        }
    }

    fn step(&mut self, tick: u32, (records, actions): &Turn) {
        for playing in self.active().filter(|playing| tick == playing.start + scene(playing.scene).length().get()) {
            playing.end = Some((tick, EndReason::PlayedOut));
        }
        for record in records {
            match *record {
                Record::Skip(player, back) => {
                    let playing = self.playings.iter_mut().rev().nth(back as usize);
                    let counts = |it: &&mut Playing| {
                        it.end.is_none() && scene(it.scene).skippable() && it.audience.contains(&player)
                    };
                    playing.filter(counts).map(|playing| playing.skipped.insert(player));
                }
                Record::Leave(player) => _ = self.away.insert(player),
                Record::Return(player) => _ = self.away.remove(&player),
            }
        }
        self.end_the_skipped(tick);
        for action in actions {
            match action {
                Action::Stop(scene) => self
                    .active()
                    .filter(|it| it.scene == *scene)
                    .for_each(|it| it.end = Some((tick, EndReason::Stopped))),
                Action::Play(scene, audience) => {
                    let audience = audience & &HUMANS.into();
                    for older in self.active().filter(|older| !older.audience.is_disjoint(&audience)) {
                        older.audience = &older.audience - &audience;
                        if older.audience.is_subset(&older.skipped) {
                            older.end = Some((tick, EndReason::Replaced));
                        }
                    }
                    self.end_the_skipped(tick);
                    self.playings.push(Playing {
                        scene: *scene,
                        start: tick,
                        audience,
                        skipped: BTreeSet::new(),
                        end: None,
                    });
                }
            }
        }
    }
}

fn set<'a>(players: impl IntoIterator<Item = &'a usize>) -> PlayerSet {
    players.into_iter().filter_map(|index| PlayerId::new(*index)).collect()
}

fn compare(turns: &[Turn], mut model: Model) -> Result<(), TestCaseError> {
    let mut ledger = Ledger::new(set(&HUMANS));
    let player = |index| PlayerId::new(index).unwrap();
    let mut ends = Vec::new();
    for (turn, tick) in turns.iter().zip(0..) {
        ledger.begin_tick();
        for record in &turn.0 {
            match *record {
                Record::Skip(who, back) => {
                    ledger.skip(player(who), PlayingId::new((model.playings.len() as u32).saturating_sub(back)))
                }
                Record::Leave(who) => _ = ledger.leave(player(who)),
                Record::Return(who) => _ = ledger.rejoin(player(who)),
            }
        }
        ledger.end_records();
        for action in &turn.1 {
            match action {
                Action::Play(index, audience) => _ = ledger.play(&scene(*index), set(audience)).unwrap(),
                Action::Stop(index) => ledger.stop(scene(*index).id()),
            }
        }
        model.step(tick, turn);

        ends.extend(ledger.changes().iter().filter_map(|change| match change {
            Change::Ended(ending) => Some((ending.playing().id().get(), (tick, ending.reason()))),
            _ => None,
        }));
        ends.sort_by_key(|end| end.0);
        let numbered = || (1..).zip(&model.playings);
        prop_assert_eq!(&ends, &numbered().filter_map(|(id, playing)| Some((id, playing.end?))).collect::<Vec<_>>());
        let active = numbered()
            .filter(|(_, it)| it.end.is_none())
            .map(|(id, it)| (id, it.start, set(&it.audience), set(&it.skipped)));
        let found = ledger.playings().iter().map(|it| (it.id().get(), it.start().get(), it.audience(), it.skipped()));
        prop_assert_eq!(found.collect::<Vec<_>>(), active.collect::<Vec<_>>());
    }
    Ok(())
}

fn run(waits_for_the_absent: bool) -> Result<(), String> {
    let record = prop_oneof![
        4 => (0..4usize, 0..3u32).prop_map(|(player, back)| Record::Skip(player, back)),
        1 => (0..4usize).prop_map(Record::Leave),
        1 => (0..4usize).prop_map(Record::Return),
    ];
    let action = prop_oneof![
        4 => (0..4usize, prop::collection::btree_set(0..4usize, 0..=4)).prop_map(|(scene, audience)| Action::Play(scene, audience)),
        1 => (0..4usize).prop_map(Action::Stop),
    ];
    let actions = prop_oneof![2 => Just(Vec::new()), 1 => prop::collection::vec(action, 1..3)];
    let turns = prop::collection::vec((prop::collection::vec(record, 0..4), actions), 1..40);
    let config = Config { cases: 2000, failure_persistence: None, ..Config::default() };
    let mut runner = TestRunner::new_with_rng(config, TestRng::from_seed(RngAlgorithm::ChaCha, &[1; 32]));
    runner
        .run(&turns, |turns| compare(&turns, Model { waits_for_the_absent, ..Model::default() }))
        .map_err(|error| error.to_string())
}

#[test]
fn the_ledger_agrees_with_the_model() {
    run(false).unwrap();
}

#[test]
fn the_comparison_catches_a_model_with_a_wrong_rule() {
    assert!(run(true).unwrap_err().contains("Leave"));
}

#[test]
fn lengths_and_playings_have_limits() {
    let mut ledger = Ledger::new(PlayerSet::EMPTY);
    for length in [0, 72_001] {
        assert_eq!(ledger.play(&SceneRule::new("s", Ticks::new(length)), PlayerSet::ALL), Err(PlayError::BadLength));
    }
    (0..256).for_each(|_| _ = ledger.play(&scene(2), PlayerSet::ALL).unwrap());
    assert_eq!(ledger.play(&scene(2), PlayerSet::ALL), Err(PlayError::TooManyPlayings));
}
