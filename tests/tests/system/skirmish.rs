//! The reference game: paths, crowds and fights.

use intercut_client::{LoadedMap, load_map};
use intercut_sim::skirmish::{Command, Order, Outcome, Skirmish, Team, Terrain, Unit, UnitId};
use intercut_sim::{Fx, FxVec2, PlayerId, Record, Simulation, encode_order};
use intercut_tests::{A, B, in_workspace};

use crate::scene_rules::run_to;

/// A map of 48 by 48 for Red and Blue on team 1, and Foe on team 2.
pub(crate) fn map_text(body: &str) -> String {
    let players =
        r#"[{ name = "Red", team = 1 }, { name = "Blue", team = 1 }, { name = "Foe", team = 2, computer = true }]"#;
    format!("format = 1\nname = \"Test\"\nsize = [48, 48]\nplayers = {players}\n{body}")
}

pub(crate) fn start(body: &str) -> Simulation<Skirmish> {
    Simulation::start(LoadedMap::parse(&map_text(body)).unwrap_or_else(|error| panic!("{error}")).setup().scenario())
        .unwrap()
}

fn at(x: i32, z: i32) -> FxVec2 {
    FxVec2::from_ints(x, z)
}

/// Orders every unit on the map, of which only the player's own obey.
fn order(sim: &mut Simulation<Skirmish>, player: PlayerId, command: Command) {
    let units = sim.game().units().iter().map(Unit::id).collect();
    sim.step(&[Record::order(player, encode_order::<Skirmish>(&Order { units, command }).unwrap())]);
}

/// The least gap between two bodies, in hundredths of a tile.
fn least_gap(units: &[Unit]) -> i64 {
    let gap = |a: &Unit, b: &Unit| (a.at() - b.at()).length() - a.kind().radius() - b.kind().radius();
    let gaps = units.iter().enumerate().flat_map(|(index, a)| units[..index].iter().map(move |b| gap(a, b)));
    gaps.min().map_or(100, |gap| (gap * Fx::from_int(100) + Fx::HALF).floor())
}

/// Steps until nobody has anywhere to go, checking each tick, and gives the ticks that it took.
fn settle(sim: &mut Simulation<Skirmish>, most: u32, mut check: impl FnMut(&[Unit])) -> u32 {
    let started = sim.tick();
    while sim.game().units().iter().any(|unit| unit.goal().is_some()) {
        let moving: Vec<_> = sim.game().units().iter().filter(|unit| unit.goal().is_some()).map(Unit::at).collect();
        assert!((sim.tick() - started).get() < most, "stuck at {moving:?}");
        sim.step(&[]);
        check(sim.game().units());
    }
    (sim.tick() - started).get()
}

const MAZE: [&str; 15] = [
    "###############",
    "#...#.....#...#",
    "#...#.###.#.#.#",
    "#...#.#.#...#.#",
    "#.###.#.#####.#",
    "#.#...#.....#.#",
    "#.#.#####.#.#.#",
    "#...#.....#...#",
    "#####.#########",
    "#.....#.......#",
    "#.#####.#####.#",
    "#.#...#.#.....#",
    "#.#.#.#.#.#...#",
    "#...#...#.#...#",
    "###############",
];

#[test]
fn a_squad_crosses_a_maze_without_sticking_or_overlapping() {
    for (width, kind, count) in [(1, "dwarf", 9), (2, "goblin", 30), (3, "archer", 60), (2, "buggy", 2)] {
        let is_wall = |x: i64, z: i64| {
            MAZE.get((z / width) as usize).and_then(|row| row.as_bytes().get((x / width) as usize)) == Some(&b'#')
        };
        let tiles = (0..48).flat_map(|x| (0..48).map(move |z| (x, z))).filter(|(x, z)| is_wall(*x, *z));
        let walls: String =
            tiles.map(|(x, z)| format!("{{ kind = \"wall\", size = 1, at = [{x}.5, {z}.5] }},")).collect();
        let (from, to) = (2.5 * width as f64, Fx::ratio(25 * width as i32, 2));
        let mut sim = start(&format!(
            "props = [{walls}]\nunits = [{{ kind = \"{kind}\", owner = \"Red\", at = [{from}, {from}], count = {count} }}]"
        ));
        order(&mut sim, A, Command::Move(FxVec2::new(to, to)));
        // The way is 84 cells long, and the slowest walk 0.13 tiles a tick.
        settle(&mut sim, 84 * width as u32 * 100 / 13 * 3 / 2, |units| {
            assert!(least_gap(units) >= 0, "{kind}s overlap by {}", -least_gap(units));
            assert!(units.iter().all(|unit| !is_wall(unit.at().x.floor(), unit.at().z.floor())));
        });
        for unit in sim.game().units() {
            assert!(
                (unit.at() - FxVec2::new(to, to)).length() < Fx::from_int(3 * width as i32),
                "a {kind} stopped at {:?}",
                unit.at()
            );
        }
    }
}

#[test]
fn friends_make_room_and_pass_each_other_even_in_a_corridor() {
    let corridor =
        r#"props = [{ kind = "wall", at = [24, 23.5], size = 48 }, { kind = "wall", at = [24, 25.5], size = 48 }]"#;
    for (props, count) in [("", 16), (corridor, 1)] {
        let squad =
            |owner, x| format!("{{ kind = \"dwarf\", owner = \"{owner}\", at = [{x}, 24.5], count = {count} }}");
        let mut sim = start(&format!("{props}\nunits = [{}, {}]", squad("Red", 10), squad("Blue", 38)));
        order(&mut sim, A, Command::Move(FxVec2::new(38.into(), Fx::ratio(49, 2))));
        order(&mut sim, B, Command::Move(FxVec2::new(10.into(), Fx::ratio(49, 2))));
        settle(&mut sim, 400, |units| assert!(count == 1 || least_gap(units) >= 0));
        assert!(sim.game().units().iter().all(|unit| (unit.at().x > 34.into()) == (unit.owner() == A)));
    }
}

#[test]
fn idle_units_stay_put_until_someone_needs_the_way() {
    let mut sim = start(
        r#"units = [{ kind = "dwarf", owner = "Blue", at = [24, 24], count = 49 }, { kind = "dwarf", owner = "Red", at = [10, 24] }]"#,
    );
    let places = |sim: &Simulation<Skirmish>| sim.game().units().iter().map(Unit::at).collect::<Vec<_>>();
    let before = places(&sim);
    run_to(&mut sim, 100, &[]);
    assert_eq!((places(&sim), before[24]), (before.clone(), at(24, 24)));
    order(&mut sim, A, Command::Move(at(38, 24)));
    settle(&mut sim, 330, |units| assert!(least_gap(units) >= 0));
    assert!((places(&sim)[49] - at(38, 24)).length() < Fx::ratio(1, 10));
    assert_ne!(places(&sim)[..49], before[..49]);
}

#[test]
fn units_spawned_on_one_spot_or_in_a_rock_come_apart() {
    let heap = r#"{ kind = "dwarf", owner = "Red", at = [24, 24] },"#.repeat(40);
    let mut sim = start(&format!(
        "props = [{{ kind = \"rock\", at = [10, 10], size = 3 }}]\nunits = [{heap} {{ kind = \"goblin\", owner = \"Red\", at = [10, 10], count = 20 }}]"
    ));
    run_to(&mut sim, 200, &[]);
    assert!(sim.game().units().len() == 60 && least_gap(sim.game().units()) >= 0);
    assert!(sim.game().units().iter().all(|unit| (unit.at() - at(10, 10)).length() > 3.into()));
}

#[test]
fn a_goal_that_cannot_be_reached_becomes_the_nearest_that_can() {
    let mut sim = start(
        "props = [{ kind = \"wall\", at = [24, 20.5], size = 48 }]\nunits = [{ kind = \"dwarf\", owner = \"Red\", at = [5, 5] }]",
    );
    order(&mut sim, A, Command::Move(at(30, 40)));
    settle(&mut sim, 300, |_| {});
    assert!((sim.game().units()[0].at() - at(30, 19)).length() < 1.into());
}

#[test]
fn a_patrol_goes_there_and_back_until_it_is_stopped() {
    let mut sim = start(
        r#"units = [{ kind = "goblin", owner = "Red", at = [10, 10] }, { kind = "goblin", owner = "Blue", at = [10, 30] }]"#,
    );
    order(&mut sim, A, Command::Patrol(vec![at(18, 10)]));
    let mut goals: Vec<_> =
        (1..220).map(|tick| (run_to(&mut sim, tick, &[]), sim.game().units()[0].goal().unwrap()).1).collect();
    goals.dedup();
    assert_eq!(goals, [at(18, 10), at(10, 10), at(18, 10), at(10, 10), at(18, 10)]);
    order(&mut sim, A, Command::Stop);
    assert_eq!(
        (sim.game().units()[0].goal(), sim.game().units()[1].at()),
        (None, at(10, 30)),
        "Blue's unit never obeyed Red"
    );
}

#[test]
fn a_move_walks_past_enemies_and_an_attack_fights_them() {
    let body = r#"units = [{ kind = "dwarf", owner = "Red", at = [4, 24] }, { kind = "buggy", owner = "Foe", at = [24, 28] }]"#;
    let [mut moved, mut attacked] = [start(body), start(body)];
    order(&mut moved, A, Command::Move(at(44, 24)));
    order(&mut attacked, A, Command::Attack(at(44, 24)));
    [&mut moved, &mut attacked].into_iter().for_each(|sim| run_to(sim, 900, &[]));
    assert_eq!(moved.game().unit(UnitId(1)).map(Unit::hp), Some(200));
    assert_eq!((attacked.game().outcome(), attacked.is_finished()), (Some(Outcome::Won(Team(1))), true));
}

#[test]
fn arrows_take_time_and_do_not_go_through_walls() {
    let units = r#"units = [{ kind = "archer", owner = "Red", at = [20, 24] }, { kind = "buggy", owner = "Foe", at = [26, 24] }]"#;
    let mut sim = start(units);
    run_to(&mut sim, 2, &[]);
    let hp = |sim: &Simulation<Skirmish>| sim.game().units()[1].hp();
    assert_eq!((sim.game().arrows().len(), hp(&sim)), (1, 200));
    run_to(&mut sim, 12, &[]);
    assert!((189..=193).contains(&hp(&sim)) && sim.game().units()[0].at() == at(20, 24));

    let mut walled = start(&format!("props = [{{ kind = \"wall\", at = [23.5, 24], heading = 90 }}]\n{units}"));
    run_to(&mut walled, 100, &[]);
    assert_eq!(hp(&walled), 200);
}

#[test]
fn the_buggy_jumps_off_the_ramp_on_every_lap() {
    let mut sim = Simulation::<Skirmish>::start(load_map("circuit").unwrap().setup().scenario()).unwrap();
    let altitudes: Vec<_> =
        (0..1320).map(|tick| (run_to(&mut sim, tick, &[]), sim.game().units()[0].altitude()).1).collect();
    let flights: Vec<_> = altitudes.split(Option::is_none).filter(|flight| !flight.is_empty()).collect();
    assert!(flights.len() >= 5, "{} jumps", flights.len());
    assert!(
        flights[..5].iter().all(|flight| flight.len() > 12 && flight.iter().max().unwrap().unwrap() > Fx::ratio(3, 2))
    );
}

#[test]
fn hills_and_ramps_raise_the_ground() {
    let sim = start(
        "hills = [{ at = [16, 16], radius = 9, height = 3 }]\nprops = [{ kind = \"ramp\", at = [40, 40], heading = 270 }]",
    );
    let terrain = Terrain::new(sim.setup());
    let heights = [at(16, 16), at(25, 16), at(42, 40), at(38, 40), at(37, 40)]
        .map(|at| (terrain.ground(at) * 10.into() + Fx::HALF).floor());
    assert_eq!(heights, [30, 0, 0, 11, 0]);
}

#[test]
fn a_cold_cache_on_every_tick_gives_the_same_hashes() {
    let log = std::fs::File::open(in_workspace("tests/released/0.1/logs/melee.iclog")).unwrap();
    let mut replay = intercut_net::Replay::<Skirmish>::new(intercut_net::LogReader::new(log).unwrap()).unwrap();
    let mut cold = Simulation::<Skirmish>::start(replay.setup().scenario()).unwrap();
    while replay.step().unwrap().is_none() {
        cold.step(replay.turn());
        assert_eq!(cold.hash(), replay.simulation().hash(), "on tick {}", cold.tick());
        cold.restore(replay.simulation().snapshot()).unwrap();
    }
    assert!(cold.is_finished());
}

#[test]
fn ten_thousand_units_fight_to_a_win() {
    let mut sim = Simulation::<Skirmish>::start(load_map("battle").unwrap().setup().scenario()).unwrap();
    assert_eq!(sim.game().units().len(), 10_000);
    run_to(&mut sim, 8000, &[]);
    assert_eq!((sim.game().outcome(), sim.is_finished()), (Some(Outcome::Won(Team(1))), true));
}

#[test]
fn a_spawn_past_the_limit_of_units_does_nothing() {
    let spawn = r#"{ spawn = { kind = "dwarf", owner = "Red", at = [24, 24], count = 60000 } }"#;
    let mut sim = start(&format!("triggers = [{{ when = {{ time = 0 }}, repeat = true, do = [{spawn}] }}]"));
    run_to(&mut sim, 2, &[]);
    assert_eq!((sim.game().units().len(), sim.game().units().last().unwrap().id()), (100_000, UnitId(99_999)));
}
