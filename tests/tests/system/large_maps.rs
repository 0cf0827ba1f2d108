//! Maps that are large in one way each: what they keep in memory, and how much of them `check` plays.

use std::cell::Cell;
use std::collections::BTreeMap;

use intercut_client::{LoadedMap, World};
use intercut_present::{GameStage, Scene, Stage, Subjects};
use intercut_sim::skirmish::{Command, Map, Order, Skirmish, Unit};
use intercut_sim::{FxVec2, Record, Rng, Scenario, Simulation, Tick, encode_order};
use intercut_tests::A;
use intercut_tests::large_maps::{campaign, walkers, wood_to_roam};

fn start(text: &str) -> Simulation<Skirmish> {
    Simulation::start(LoadedMap::parse(text).unwrap().setup().scenario()).unwrap()
}

#[test]
fn walkers_in_a_wood_take_the_very_paths_that_they_took_in_the_first_release() {
    let mut sim = start(&walkers(256, 100));
    for _ in 0..1200 {
        sim.step(&[]);
    }
    assert_eq!(sim.hash().to_string(), "b177235cb9105cb0");
}

#[test]
fn the_fields_of_old_goals_are_dropped() {
    let (mut sim, mut rng) = (start(&wood_to_roam()), Rng::new(1));
    let memory = allocation_counter::measure(|| {
        for _ in 0..600 {
            let units = sim.game().units().iter().map(Unit::id).collect();
            let command = Command::Move(FxVec2::from_ints(rng.below(256) as i32, rng.below(256) as i32));
            sim.step(&[Record::order(A, encode_order::<Skirmish>(&Order { units, command }).unwrap())]);
            for _ in 0..19 {
                sim.step(&[]);
            }
        }
    });
    assert!(memory.bytes_total > 20 << 20 && memory.bytes_max < 3 << 20, "{memory:?}");
}

thread_local! {
    static LATEST_ASKED: Cell<Tick> = const { Cell::new(Tick::ZERO) };
}

/// The reference game's stage, which notes the latest tick on which it is asked whether the game is at rest.
struct Noting(World);

impl Stage for Noting {
    fn subjects(&self, name: &str, out: &mut Subjects) {
        self.0.subjects(name, out);
    }
}

impl GameStage for Noting {
    type Game = Skirmish;

    fn new(sim: &Simulation<Skirmish>) -> Self {
        Self(GameStage::new(sim))
    }

    fn force(scenario: &Scenario, map: &Map, scene: &Scene, marks: &BTreeMap<String, Tick>) -> Option<Scenario> {
        World::force(scenario, map, scene, marks)
    }

    fn is_at_rest(sim: &Simulation<Skirmish>) -> bool {
        LATEST_ASKED.set(LATEST_ASKED.get().max(sim.tick()));
        World::is_at_rest(sim)
    }
}

#[test]
fn check_stops_playing_a_game_that_is_at_rest_but_waits_for_a_timer_or_a_delay() {
    let check = |more: &str| {
        let map = LoadedMap::parse(&format!("{}{more}", campaign(3))).unwrap();
        LATEST_ASKED.set(Tick::ZERO);
        let findings = intercut_present::check::<Noting>(map.setup().scenario(), map.scenes()).unwrap();
        (findings.iter().filter(|finding| finding.code() == "skip-trap").count(), LATEST_ASKED.get().get() / 20)
    };
    assert!(matches!(check(""), (0, 1..30)));
    assert!(matches!(check("[[triggers]]\nwhen = { time = 100 }\ndo = []"), (0, 100..130)));
    let late_trap = "[[triggers]]\nwhen = { scene_ended = 's1', reason = 'played_out' }\nafter = 200\ndo = []";
    assert!(matches!(check(late_trap), (1, 200..230)));
}
