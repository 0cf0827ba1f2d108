//! Engine rules 2 through `Step`, beside engine rules 1. `ledger_model.rs` holds the ledger itself to a model.

use std::hash::{Hash, Hasher};

use intercut_sim::EndReason::{self, Answered, Expired, PlayedOut, Replaced, Stopped};
use intercut_sim::{
    Decide, Event, Game, Ledger, OptionRule, PlayError, PlayOptions, PlayerSet, PlayingId, QuestionRule, Record,
    Scenario, SceneKey, SceneRule, Seat, SetupError, Simulation, Start, Step, Ticks, ViewerAction, ViewerCommand,
};
use intercut_tests::{A, B, C, assert_says};
use serde::{Deserialize, Serialize};

use crate::scene_rules::run_to;

fn command(playing: u32, scene: &str, action: ViewerAction) -> ViewerCommand {
    ViewerCommand::from_parts(PlayingId::new(playing), SceneKey::of(scene), action)
}

fn parley(decide: Decide) -> SceneRule {
    let question = QuestionRule::new(Ticks::new(10), ["pay", "fight", "flee"].map(OptionRule::new), 1);
    SceneRule::new("parley", Ticks::new(100))
        .with_beat(Ticks::new(5), "horn")
        .with_question(question.with_decide(decide))
}

/// Plays each scene of its setup on its tick, and `sequel` for each answer. The name `end` asks to finish.
#[derive(Default, Serialize, Deserialize)]
struct Saga {
    heard: Vec<String>,
    ends: Vec<(u32, String, EndReason)>,
}

impl Game for Saga {
    const NAME: &'static str = "saga";
    const RULES: u32 = 1;
    type Setup = Vec<(u32, String)>;
    type Order = ();
    type Cache = ();

    fn start(_: &mut Start<'_, Self>) -> Result<Self, SetupError> {
        Ok(Self::default())
    }

    fn step(&mut self, _: &mut (), cx: &mut Step<'_, Self>) {
        let now = cx.tick().get();
        for (_, scene) in cx.setup().iter().filter(|cue| cue.0 == now) {
            let done = match scene.as_str() {
                "end" => cx.finish_after_scenes(),
                "brief" => {
                    cx.play_with(scene, PlayerSet::ALL, &PlayOptions::new().with_expiry(Ticks::new(3))).map(drop)
                }
                "urgent" => cx.play_with(scene, PlayerSet::ALL, &PlayOptions::new().with_priority(1)).map(drop),
                _ => cx.play(scene, PlayerSet::ALL).map(drop),
            };
            self.heard.extend(done.err().map(|error| format!("{now} {error}")));
        }
        while let Some(event) = cx.next_event() {
            match event {
                Event::Beat(beat) => self.heard.push(format!("{now} {}", beat.name())),
                Event::Answered(answer) => {
                    let votes: Vec<_> =
                        answer.votes().map(|(seat, option)| format!("{}{option}", seat.index())).collect();
                    self.heard.push(format!("{now} {} {}", answer.option(), votes.join(",")));
                    cx.play("sequel", PlayerSet::ALL).unwrap();
                }
                Event::SceneEnded(ending) => self.ends.push((now, ending.scene().into(), ending.reason())),
                _ => {}
            }
        }
    }
}

fn scenario(cues: &[(u32, &str)], decide: Decide) -> Scenario {
    let cues = cues.iter().map(|(tick, scene)| (*tick, scene.to_string())).collect();
    let cutscenes = ["cut", "sequel"].map(|id| SceneRule::new(id, Ticks::new(20)));
    let radios = ["radio", "brief", "urgent"].map(|id| SceneRule::new(id, Ticks::new(10)).with_transmission(true));
    let seats = ["Red", "Blue", "Green"].map(Seat::human).into_iter();
    seats
        .fold(Scenario::new::<Saga>(&cues).unwrap(), Scenario::with_seat)
        .with_scenes(cutscenes.into_iter().chain(radios).chain([parley(decide)]))
}

fn run(scenario: &Scenario, records: &[(u32, Record)]) -> Simulation<Saga> {
    let mut sim = Simulation::start(scenario).unwrap();
    run_to(&mut sim, 300, records);
    sim
}

fn ends(sim: &Simulation<Saga>) -> Vec<(u32, &str, EndReason)> {
    sim.game().ends.iter().map(|(tick, scene, reason)| (*tick, scene.as_str(), *reason)).collect()
}

fn vote(tick: u32, seat: intercut_sim::PlayerId, option: u8) -> (u32, Record) {
    (tick, Record::viewer(seat, command(1, "parley", ViewerAction::Vote(option))))
}

#[test]
fn transmissions_of_one_tick_wait_their_turn_by_priority_and_destroy_no_cutscene() {
    let cues = [(0, "cut"), (1, "radio"), (1, "brief"), (1, "urgent")];
    let sim = run(&scenario(&cues, Decide::Majority), &[]);
    assert_eq!(
        ends(&sim),
        [(4, "brief", Expired), (20, "cut", PlayedOut), (30, "urgent", PlayedOut), (40, "radio", PlayedOut)]
    );
}

#[test]
fn a_replaced_playing_gives_its_beats_and_its_answer_and_what_they_set_off_waits() {
    let sim = run(&scenario(&[(0, "parley"), (3, "cut")], Decide::Majority), &[vote(2, B, 2)]);
    assert_eq!(sim.game().heard, ["3 horn", "3 flee 1flee"]);
    assert_eq!(ends(&sim), [(3, "parley", Replaced), (23, "cut", PlayedOut), (43, "sequel", PlayedOut)]);
}

#[test]
fn a_tie_goes_to_the_default_if_that_is_in_it_and_a_vote_outlives_its_voters_leaving() {
    let parley = scenario(&[(0, "parley")], Decide::Majority);
    let answer = |records: &[(u32, Record)]| run(&parley, records).game().heard[1].clone();
    assert_eq!(answer(&[]), "100 fight ");
    assert_eq!(answer(&[vote(20, A, 0), vote(21, B, 1)]), "100 fight 0pay,1fight");
    assert_eq!(
        answer(&[vote(20, A, 2), (21, Record::Left(A)), vote(22, B, 0), (30, Record::Left(C))]),
        "30 pay 0flee,1pay"
    );
    assert_eq!(answer(&[vote(1, A, 0), vote(2, A, 2), vote(2, B, 2), vote(2, C, 0)]), "10 flee 0flee,1flee,2pay");
}

#[test]
fn a_vote_that_is_stale_foreign_or_for_no_option_changes_no_hash() {
    let parley = scenario(&[(0, "parley")], Decide::Majority).with_seat(Seat::computer("Foe"));
    let hashes = |records: &[(u32, Record)]| {
        let mut sim = Simulation::<Saga>::start(&parley).unwrap();
        (0..130).map(|tick| (run_to(&mut sim, tick, records), sim.hash()).1).collect::<Vec<_>>()
    };
    let idle = [
        vote(20, A, 3),
        vote(20, intercut_sim::PlayerId::new(3).unwrap(), 0),
        vote(105, A, 0),
        (20, Record::viewer(A, command(2, "parley", ViewerAction::Vote(0)))),
        (20, Record::viewer(A, command(1, "cut", ViewerAction::Vote(0)))),
        (20, Record::viewer(A, command(1, "cut", ViewerAction::Skip))),
        (20, Record::viewer(A, command(1, "parley", ViewerAction::Reached(4)))),
    ];
    assert_eq!(hashes(&idle), hashes(&[]));
    assert_ne!(hashes(&[vote(20, A, 0)]), hashes(&[]));
}

#[test]
fn a_lottery_draws_by_the_seed_and_leaves_the_games_random_numbers_alone() {
    let mut wins = 0;
    for seed in 0..300 {
        let parley = scenario(&[(0, "parley")], Decide::Lottery).with_seed(seed);
        let sim = run(&parley, &[vote(20, A, 0), vote(20, B, 2), vote(20, C, 2)]);
        assert_eq!((sim.rng(), ends(&sim)[0]), (run(&parley, &[]).rng(), (20, "parley", Answered)));
        wins += u32::from(sim.game().heard[1].starts_with("20 pay"));
    }
    assert!((75..125).contains(&wins), "{wins}");
}

#[test]
fn a_game_with_a_result_waits_for_its_cutscenes_and_the_transmissions_of_that_tick() {
    let cues = [(0, "cut"), (1, "radio"), (5, "urgent"), (5, "end"), (6, "radio")];
    let sim = run(&scenario(&cues, Decide::Majority), &[]);
    assert_eq!(ends(&sim), [(5, "radio", Stopped), (20, "cut", PlayedOut), (30, "urgent", PlayedOut)]);
    assert_eq!((sim.is_finished(), sim.tick().get()), (true, 30));
    assert_eq!(sim.game().heard, [format!("6 {}", PlayError::AfterResult)]);
}

#[test]
fn a_snapshot_of_any_tick_goes_on_to_the_same_end() {
    let saga = scenario(&[(0, "parley"), (1, "radio"), (1, "urgent"), (45, "cut")], Decide::Lottery);
    let records = [vote(3, A, 0), vote(12, B, 2), vote(15, C, 1)];
    let (mut sim, end) = (Simulation::<Saga>::start(&saga).unwrap(), run(&saga, &records).hash());
    for tick in 0..100 {
        run_to(&mut sim, tick, &records);
        let mut restored = Simulation::<Saga>::start(&saga).unwrap();
        restored.restore(sim.snapshot()).unwrap();
        run_to(&mut restored, 300, &records);
        assert_eq!(restored.hash(), end, "from tick {tick}");
    }
}

#[test]
fn under_the_old_rules_the_new_calls_are_errors_and_newer_rules_are_refused_by_name() {
    let old = Scenario::new::<Saga>(&vec![(0, "urgent".into()), (0, "end".into())]).unwrap();
    let old = old.with_seat(Seat::human("Red")).with_scene(SceneRule::new("urgent", Ticks::new(5)));
    assert_eq!(old.game().engine_rules(), 1);
    assert_eq!(run(&old, &[]).game().heard, [0, 0].map(|tick| format!("{tick} {}", PlayError::OldRules)));
    assert!(run(&old.clone().with_engine_rules(2), &[]).is_finished());
    assert_says(Simulation::<Saga>::start(&old.with_engine_rules(3)).err().unwrap(), &["engine", "3"]);
    assert_eq!(Ledger::new(A.into()).play(&parley(Decide::First), A.into()), Err(PlayError::OldRules));
}

#[test]
fn a_role_or_a_value_that_the_scene_lacks_and_a_full_queue_are_errors() {
    let mut ledger = Ledger::new(A.into()).with_newest_rules(0);
    let radio = SceneRule::new("radio", Ticks::new(9)).with_transmission(true);
    let mut play = |options: PlayOptions| ledger.play_with(&radio, A.into(), &options);
    assert_eq!(play(PlayOptions::new().with_cast("scout", 1)), Err(PlayError::UnknownRole("scout".into())));
    assert_eq!(play(PlayOptions::new().with_value("gold", 1)), Err(PlayError::UnknownValue("gold".into())));
    assert_eq!(
        (0..300).find_map(|count| Some((count, play(PlayOptions::new()).err()?))),
        Some((257, PlayError::TooManyWaiting))
    );
}

/// Keeps all that it is fed.
#[derive(Default)]
struct Recorder(Vec<u8>);

impl Hasher for Recorder {
    fn finish(&self) -> u64 {
        0
    }

    fn write(&mut self, bytes: &[u8]) {
        self.0.extend(bytes);
    }
}

fn fed(value: &impl Hash) -> Vec<u8> {
    let mut recorder = Recorder::default();
    value.hash(&mut recorder);
    recorder.0
}

#[test]
fn a_ledger_that_another_game_saved_under_the_old_rules_loads_and_hashes_as_it_did() {
    const SAVED: &str = r#"{"next_tick":1,"started":1,"humans":3,"connected":3,"playings":[{"id":1,"scene":{"id":"cut","length":20,"skippable":true},"start":0,"audience":3,"skipped":1}]}"#;
    let both = PlayerSet::from(A) | B.into();
    let mut ledger = Ledger::new(both);
    ledger.begin_tick();
    let playing = ledger.play(&SceneRule::new("cut", Ticks::new(20)), both).unwrap();
    ledger.skip(A, playing);
    assert_eq!(
        (serde_json::to_string(&ledger).unwrap(), &serde_json::from_str(SAVED).unwrap()),
        (SAVED.into(), &ledger)
    );

    // These are the fields of 0.1, in its order, as `derive` encodes and hashes them.
    let fields = (1u32, 1u32, both, both, vec![(1u32, ("cut", 20u32, true), 0u32, both, PlayerSet::from(A))]);
    let config = bincode::config::standard();
    assert_eq!(
        bincode::serde::encode_to_vec(&ledger, config).unwrap(),
        bincode::serde::encode_to_vec(&fields, config).unwrap()
    );
    assert_eq!(fed(&ledger), fed(&fields));

    let mut newer = ledger.with_newest_rules(5);
    newer.play_with(&parley(Decide::First), both, &PlayOptions::new().with_queue(true)).unwrap();
    assert_eq!(serde_json::from_str::<Ledger>(&serde_json::to_string(&newer).unwrap()).unwrap(), newer);
    let bytes = bincode::serde::encode_to_vec(&newer, config).unwrap();
    assert_eq!(bincode::serde::decode_from_slice::<Ledger, _>(&bytes, config).unwrap().0, newer);
}
