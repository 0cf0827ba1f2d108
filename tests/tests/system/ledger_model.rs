//! The ledger under engine rules 2, against a plain model, over random histories.

use std::collections::{BTreeMap, BTreeSet};

use intercut_sim::{
    Change, Condition, Decide, EndReason, Ledger, OptionRule, PlayOptions, PlayerId, PlayerSet, PlayingId,
    QuestionRule, Rng, SceneKey, SceneRule, Stop, Ticks, ViewerAction, ViewerCommand,
};
use intercut_tests::model::{Method, Model, Question, Request, Scene, Seats, Slip};

const TICKS: u32 = 40;

fn scene(id: usize, rng: &mut Rng) -> Scene {
    let length = 1 + rng.below(14);
    let mut beats: Vec<_> = (0..rng.below(4)).map(|_| rng.below(length + 1)).collect();
    beats.sort();
    let question = rng.chance(2, 5).then(|| {
        let (options, method) =
            (2 + rng.below(3), [Method::Majority, Method::First, Method::Lottery][rng.below(3) as usize]);
        let offered = 1 + rng.below(options);
        Question {
            at: rng.below(length),
            options: options as u8,
            offered: offered as u8,
            default: rng.below(offered) as u8,
            method,
        }
    });
    // A few are long enough to be deserted.
    let reader_limit = rng.chance(2, 5).then(|| if rng.chance(1, 8) { 2000 } else { 1 + rng.below(30) });
    Scene {
        id: format!("s{id}"),
        length,
        skippable: rng.chance(3, 4),
        is_transmission: rng.chance(1, 3),
        reader_limit,
        beats,
        question,
    }
}

fn rule(scene: &Scene) -> SceneRule {
    let rule = SceneRule::new(&scene.id, Ticks::new(scene.length))
        .with_skippable(scene.skippable)
        .with_transmission(scene.is_transmission)
        .with_reader_limit(scene.reader_limit.map(Ticks::new))
        .with_value("value");
    let rule = scene
        .beats
        .iter()
        .enumerate()
        .fold(rule, |rule, (index, at)| rule.with_beat(Ticks::new(*at), index.to_string()));
    scene.question.iter().fold(rule, |rule, question| {
        let option = |index| {
            OptionRule::new(format!("{index}"))
                .with_conditions((index >= question.offered).then_some(Condition::Value(0)), None)
        };
        let decide = [Decide::Majority, Decide::First, Decide::Lottery][question.method as usize];
        rule.with_question(
            QuestionRule::new(Ticks::new(question.at), (0..question.options).map(option), question.default)
                .with_decide(decide),
        )
    })
}

fn seats(players: PlayerSet) -> Seats {
    players.iter().map(PlayerId::index).collect()
}

/// A ledger's change, in the model's words.
fn sentence(change: &Change, scenes: &[Scene]) -> String {
    match change {
        Change::Started(playing) => format!("{} starts for {:?}", playing.id(), seats(playing.audience())),
        Change::Queued(playing) => format!("{} waits", playing.id()),
        Change::Skipped { playing, player, .. } => format!("{} skips {playing}", player.index()),
        Change::Voted { playing, player, option, .. } => format!("{} votes {option} in {playing}", player.index()),
        Change::Beat(beat) => format!("beat {} of {}", beat.name(), beat.playing()),
        Change::Answered(answer) => {
            let votes: BTreeMap<_, u8> =
                answer.votes().map(|(player, option)| (player.index(), option.parse().unwrap())).collect();
            let question =
                scenes.iter().find(|scene| scene.id == answer.scene()).and_then(|scene| scene.question.as_ref());
            let is_drawn =
                question.unwrap().method == Method::Lottery && answer.votes().any(|vote| vote.1 == answer.option());
            format!("{} is answered {} by {votes:?}", answer.playing(), if is_drawn { "?" } else { answer.option() })
        }
        Change::Ended(ending) => format!("{} ends {}", ending.playing().id(), ending.reason().name()),
        Change::Left(player) => format!("{} leaves", player.index()),
        Change::Returned(player) => format!("{} returns", player.index()),
        other => panic!("the model knows no {other:?}"),
    }
}

/// What must hold whatever the model says.
#[derive(Default)]
struct Promises {
    /// The beats and the answers of each playing that has not ended.
    open: BTreeMap<PlayingId, (usize, usize)>,
    ended: BTreeSet<PlayingId>,
    reasons: BTreeMap<&'static str, u32>,
}

impl Promises {
    fn check(&mut self, ledger: &Ledger) {
        for change in ledger.changes() {
            match change {
                Change::Started(playing) | Change::Queued(playing) => {
                    assert!(!self.ended.contains(&playing.id()), "a playing is back after its end");
                    self.open.entry(playing.id()).or_default();
                }
                Change::Beat(beat) => {
                    let (beats, answers) = self.open.get_mut(&beat.playing()).expect("a beat comes before the end");
                    assert_eq!(
                        (beat.name(), *answers),
                        (&beats.to_string()[..], 0),
                        "beats come once, in order, before the answer"
                    );
                    *beats += 1;
                }
                Change::Answered(answer) => {
                    self.open.get_mut(&answer.playing()).expect("an answer comes before the end").1 += 1
                }
                Change::Ended(ending) => {
                    let came = self.open.remove(&ending.playing().id()).expect("a playing ends once");
                    let scene = ending.playing().scene();
                    match ending.reason() {
                        EndReason::Stopped | EndReason::Expired => assert_eq!(came.1, 0),
                        _ => assert_eq!(
                            came,
                            (scene.beats().len(), scene.question().iter().count()),
                            "no beat or answer is lost"
                        ),
                    }
                    self.ended.insert(ending.playing().id());
                    *self.reasons.entry(ending.reason().name()).or_default() += 1;
                }
                _ => {}
            }
        }
        let mut taken = PlayerSet::EMPTY;
        for playing in ledger.playings() {
            assert!((taken & playing.audience()).is_empty(), "a viewer is in two active playings");
            taken = taken | playing.audience();
            let (stop, number) =
                playing.scene().stops().map(|it| it.0).zip(1..).find(|it| !playing.has_passed(it.0)).unwrap();
            let is_someone_there = playing.short_of(number) != playing.audience();
            let is_held_in_vain = is_someone_there && (playing.short_of(number) & ledger.connected()).is_empty();
            assert!(
                !is_held_in_vain || (stop == Stop::End && playing.is_asking()),
                "a reader waits for someone who has gone"
            );
        }
        for playing in ledger.waiting() {
            assert!(!(taken & playing.audience()).is_empty(), "a playing waits while its way is free");
            taken = taken | playing.audience();
        }
    }
}

struct History {
    rng: Rng,
    scenes: Vec<Scene>,
    rules: Vec<SceneRule>,
    ledger: Ledger,
    model: Model,
    /// The index of each playing's scene.
    played: Vec<usize>,
}

impl History {
    fn new(seed: u64, slip: Option<Slip>) -> Self {
        let mut rng = Rng::new(seed);
        let scenes: Vec<_> = (0..4).map(|id| scene(id, &mut rng)).collect();
        let humans = PlayerSet::from_bits(1 + rng.below(15) as u16);
        let (ledger, model) = (Ledger::new(humans).with_newest_rules(seed), Model::new(seats(humans), slip));
        Self { rng, rules: scenes.iter().map(rule).collect(), scenes, ledger, model, played: Vec::new() }
    }

    /// Any viewer's command, sound or not, or a departure or a return.
    fn record(&mut self) {
        let rng = &mut self.rng;
        let (seat, live) = (rng.below(5) as usize, self.model.numbers().concat());
        let number = if live.is_empty() || rng.chance(1, 10) {
            rng.below(8)
        } else {
            live[rng.below(live.len() as u32) as usize]
        };
        let own = self.played.get((number as usize).wrapping_sub(1)).copied().filter(|_| !rng.chance(1, 15));
        let (player, scene) = (PlayerId::new(seat).unwrap(), &self.scenes[own.unwrap_or(0)].id);
        let action = match rng.below(12) {
            0 => {
                self.ledger.leave(player);
                return self.model.connect(seat, false);
            }
            1 | 2 => {
                self.ledger.rejoin(player);
                return self.model.connect(seat, true);
            }
            3 | 4 => ViewerAction::Skip,
            5..=8 => ViewerAction::Reached(rng.below(6) as u16),
            _ => ViewerAction::Vote(rng.below(5) as u8),
        };
        match action {
            ViewerAction::Reached(count) => self.model.reach(seat, number, scene, count.into()),
            ViewerAction::Vote(option) => self.model.vote(seat, number, scene, option),
            _ => self.model.skip(seat, number, scene),
        }
        self.ledger.command(player, ViewerCommand::from_parts(PlayingId::new(number), SceneKey::of(scene), action));
    }

    /// What a game may do in its step.
    fn act(&mut self) {
        let rng = &mut self.rng;
        let index = rng.below(4) as usize;
        match rng.below(60) {
            0 => _ = (self.ledger.wind_down(), self.model.wind_down()),
            1..=6 => _ = (self.ledger.stop(&self.scenes[index].id), self.model.stop(Some(&self.scenes[index].id))),
            _ => {
                let audience =
                    if rng.chance(1, 3) { PlayerSet::ALL } else { PlayerSet::from_bits(rng.below(32) as u16) };
                let (queue, priority) = (rng.chance(1, 2), rng.below(3) as i32 - 1);
                let request = Request {
                    audience: seats(audience),
                    queue,
                    priority,
                    expires: rng.chance(1, 3).then(|| rng.below(8)),
                    value: rng.below(2).into(),
                };
                let options =
                    PlayOptions::new().with_queue(queue).with_priority(priority).with_value("value", request.value);
                let options =
                    request.expires.iter().fold(options, |options, wait| options.with_expiry(Ticks::new(*wait)));
                let number = self.ledger.play_with(&self.rules[index], audience, &options).ok().map(PlayingId::get);
                assert_eq!(number, self.model.play(&self.scenes[index], &request));
                self.played.extend(number.map(|_| index));
            }
        }
    }

    /// Says how the two first differ, if they do.
    fn run(mut self, promises: &mut Promises) -> Result<(), String> {
        // Now and then, everyone leaves and nothing happens for long enough that readers' scenes are deserted.
        let last = TICKS + if self.rng.chance(1, 100) { 620 } else { 0 };
        for tick in 0..=last {
            self.ledger.begin_tick();
            self.model.begin_tick();
            for player in PlayerSet::ALL.iter().filter(|_| tick == TICKS) {
                _ = (self.ledger.leave(player), self.model.connect(player.index(), false));
            }
            (0..self.rng.below(5)).filter(|_| tick < TICKS).for_each(|_| self.record());
            self.ledger.end_records();
            self.model.end_records();
            while tick < TICKS && self.rng.chance(1, 4) {
                self.act();
            }
            if tick == last {
                _ = (self.ledger.stop_all(), self.model.stop(None));
            }
            promises.check(&self.ledger);
            let told: Vec<_> = self.ledger.changes().iter().map(|change| sentence(change, &self.scenes)).collect();
            let numbers = [self.ledger.playings(), self.ledger.waiting()]
                .map(|all| Vec::from_iter(all.iter().map(|it| it.id().get())));
            if (&told, &numbers) != (&self.model.told, &self.model.numbers()) {
                return Err(format!(
                    "on tick {tick} the ledger has {told:?} {numbers:?}, and the model {:?}",
                    self.model.told
                ));
            }
        }
        assert_eq!(
            (promises.open.len(), std::mem::take(&mut promises.ended).len()),
            (0, self.played.len()),
            "each playing ends"
        );
        Ok(())
    }
}

#[test]
fn a_hundred_thousand_histories_go_as_the_model_says() {
    let mut promises = Promises::default();
    for seed in 0..100_000 {
        History::new(seed, None).run(&mut promises).unwrap_or_else(|why| panic!("seed {seed}: {why}"));
    }
    assert!(
        promises.reasons.len() == 6 && promises.reasons.values().all(|count| *count > 10_000),
        "{:?}",
        promises.reasons
    );
}

#[test]
fn a_rule_that_is_wrong_on_one_side_is_found() {
    for slip in [Slip::WaitsForTheAbsent, Slip::InterruptedGoesLast, Slip::TieIgnoresDefault, Slip::KeepsReached] {
        let is_found = (0..5000).any(|seed| History::new(seed, Some(slip)).run(&mut Promises::default()).is_err());
        assert!(is_found, "{slip:?}");
    }
}
