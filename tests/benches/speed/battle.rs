//! The reference game's big fight, and what Intercut adds to it.

use std::time::{Duration, Instant};

use intercut_client::LoadedMap;
use intercut_net::{Options, Session, Speed};
use intercut_server::{Config, Relay};
use intercut_sim::skirmish::Skirmish;
use intercut_sim::{Game, Scenario, Seat, SetupError, Simulation, Start, Step};
use serde::{Deserialize, Serialize};

use crate::figures::{Spread, memory, millis, verdict};

const RUNS: usize = 5;
/// The heaviest stretch of a fight is this many ticks.
const STRETCH: usize = 200;

/// The built-in battle with so many units, on a map with the same room for each.
fn battle(units: u32) -> LoadedMap {
    let scale = (f64::from(units) / 10_000.0).sqrt();
    let mut text = include_str!("../../../client/maps/battle.toml").replace("5000", &(units / 2).to_string());
    let by_scale = |length: u32| (f64::from(length) * scale).round();
    for [x, z] in [[256, 256], [128, 96], [128, 128], [128, 160], [70, 128], [186, 128]] {
        text = text.replace(&format!("[{x}, {z}]"), &format!("[{},{}]", by_scale(x), by_scale(z)));
    }
    for size in [4, 6] {
        text = text.replace(&format!("size = {size} "), &format!("size={} ", f64::from(size) * scale));
    }
    LoadedMap::parse(&text).unwrap()
}

/// Each tick's milliseconds and its living units, until the end or until no more than `left` live.
fn fight(map: &LoadedMap, left: usize) -> Vec<(f64, usize)> {
    let (mut sim, mut ticks) = (Simulation::<Skirmish>::start(map.setup().scenario()).unwrap(), Vec::new());
    while !sim.is_finished() && sim.game().units().len() > left {
        let start = Instant::now();
        sim.step(&[]);
        ticks.push((millis(start.elapsed()), sim.game().units().len()));
    }
    ticks
}

fn mean(ticks: &[(f64, usize)]) -> f64 {
    ticks.iter().map(|tick| tick.0).sum::<f64>() / ticks.len() as f64
}

fn from_first_death(ticks: &[(f64, usize)]) -> &[(f64, usize)] {
    &ticks[ticks.partition_point(|tick| tick.1 == ticks[0].1)..]
}

pub(crate) fn simulation() {
    let runs = [(); RUNS].map(|()| fight(&intercut_client::load_map("battle").unwrap(), 0));
    let each = |figure: &dyn Fn(&[(f64, usize)]) -> f64| runs.iter().map(|run| figure(run)).collect::<Spread>();
    let whole = each(&|run| mean(from_first_death(run)));
    let early = each(&|run| mean(from_first_death(&run[..run.partition_point(|tick| tick.1 > 9000)])));
    let heaviest = each(&|run| run.windows(STRETCH).map(mean).fold(0.0, f64::max));
    let worst = each(&|run| run.iter().map(|tick| tick.0).fold(0.0, f64::max));
    let megabytes = memory("self", "VmHWM") * 1.024 / 1000.0;
    println!("10,000 units, {} ticks. Milliseconds a tick: median of {RUNS} runs (least to most).", runs[0].len());
    println!("from the first death to the end: {whole}, {:.1} times real time", 50.0 / whole.median());
    println!("while over 9,000 live: {early} (at most 2.5: {})", verdict(early.median() <= 2.5));
    println!("the heaviest 10 s: {heaviest}");
    println!("the worst tick: {worst} (at most 10: {})", verdict(worst.median() <= 10.0));
    println!("the process's peak memory: {megabytes:.0} MB (under 100: {})", verdict(megabytes < 100.0));

    println!("From the first death until one in twenty has died, in three runs:");
    let sizes = [1000, 10_000, 100_000];
    let cost = |units: u32| mean(from_first_death(&fight(&battle(units), units as usize / 20 * 19)));
    let runs = [(); 3].map(|()| sizes.map(cost));
    for (index, units) in sizes.into_iter().enumerate() {
        print!("{units} units: {}", runs.iter().map(|run| run[index]).collect::<Spread>());
        match index.checked_sub(1).map(|less| runs.iter().map(|run| run[index] / run[less]).collect::<Spread>()) {
            Some(ratio) => println!(", {ratio:.1} times the last (at most 12: {})", verdict(ratio.median() <= 12.0)),
            None => println!(),
        }
    }
}

/// The reference game's state, which it never steps. A tick of it is the ledger, the encoding and the hash.
#[derive(Serialize, Deserialize)]
struct Frozen(Skirmish);

impl Game for Frozen {
    const NAME: &'static str = "frozen";
    const RULES: u32 = 1;
    type Setup = Skirmish;
    type Order = ();
    type Cache = ();

    fn start(cx: &mut Start<'_, Self>) -> Result<Self, SetupError> {
        Ok(Self(cx.setup().clone()))
    }

    fn step(&mut self, (): &mut (), _: &mut Step<'_, Self>) {}
}

pub(crate) fn overhead() {
    const COUNTED: std::ops::Range<u32> = 400..1400;
    let (map, folder) = (intercut_client::load_map("battle").unwrap(), tempfile::tempdir().unwrap());
    let relay = Relay::start(Config::new().with_listen(([127, 0, 0, 1], 0).into())).unwrap();
    let original = map.setup().scenario();
    let scenario = Scenario::from_encoded(original.game().clone(), original.encoded_setup().into());
    let scenario = scenario.with_seed(original.seed()).with_seat(Seat::human("Red")).with_seat(Seat::computer("Blue"));
    let setup = intercut_net::MatchSetup::new(scenario.clone()).with_speed(Speed::from_percent(400).unwrap());
    let options = Options::new().with_log(folder.path().join("own.iclog"));
    let mut session = Session::<Skirmish>::host(relay.address(), setup, options).unwrap();
    let (mut twin, mut frozen, mut ticks) = (Simulation::<Skirmish>::start(&scenario).unwrap(), None, Vec::new());
    let time = |work: &mut dyn FnMut()| {
        let start = Instant::now();
        work();
        millis(start.elapsed())
    };
    let mut hashed = None;
    while session.simulation().next_tick().get() < COUNTED.end {
        session.wait(Duration::from_millis(20));
        // Whichever runs a tick second finds the processor warm, so they take turns to go first.
        if hashed.is_none() && twin.next_tick().get() % 2 == 0 {
            hashed = Some(time(&mut || twin.step(&[])));
        }
        let mut has_stepped = false;
        let whole = time(&mut || has_stepped = session.step(Duration::ZERO).unwrap());
        if !has_stepped {
            continue;
        }
        let hashed = hashed.take().unwrap_or_else(|| time(&mut || twin.step(&[])));
        assert_eq!(twin.hash(), session.simulation().hash());
        frozen.take_if(|_| twin.tick().get() % 200 == 0);
        let frozen = frozen.get_or_insert_with(|| {
            let scenario = Scenario::new::<Frozen>(twin.game()).unwrap().with_seat(Seat::human("Red"));
            Simulation::<Frozen>::start(&scenario).unwrap()
        });
        // A real tick encodes state that it has just worked on, so only the second of two is timed.
        frozen.step(&[]);
        let hashing = time(&mut || frozen.step(&[]));
        ticks.extend(COUNTED.contains(&twin.tick().get()).then_some([whole, hashed, hashing]));
    }
    let stretches =
        ticks.chunks(STRETCH).map(|ticks| [0, 1, 2].map(|part| ticks.iter().map(|it| it[part]).sum::<f64>()));
    let each = |share: fn([f64; 3]) -> f64| {
        stretches.clone().map(|sums| 100.0 * share(sums) / (sums[1] - sums[2])).collect::<Spread>()
    };
    let all = each(|[whole, hashed, hashing]| whole - hashed + hashing);
    println!("Percent of the bare step, in five stretches of the fight: median (least to most).");
    println!("the ledger, the encoding and the hash: {:.1}", each(|sums| sums[2]));
    println!("the session, its log and its keyframes: {:.1}", each(|sums| sums[0] - sums[1]));
    println!("together: {all:.1} (at most 10: {})", verdict(all.median() <= 10.0));
}
