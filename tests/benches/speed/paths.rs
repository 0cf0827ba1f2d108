//! What finding paths costs, in time and in memory.

use std::time::Instant;

use intercut_client::LoadedMap;
use intercut_sim::Simulation;
use intercut_sim::skirmish::Skirmish;
use intercut_tests::large_maps::{walkers, wood_to_roam};
use intercut_tests::process::{intercut, relay, words};

use crate::figures::{Spread, memory, millis, verdict};

const RUNS: usize = 5;
/// A minute, and ten.
const WALKED_TICKS: u32 = 1200;
const ROAMED_TICKS: u32 = 12_000;

pub(crate) fn run() {
    let maps = [45, 100].map(|count| LoadedMap::parse(&walkers(1024, count)).unwrap());
    let walk = |map: &LoadedMap| {
        let mut sim = Simulation::<Skirmish>::start(map.setup().scenario()).unwrap();
        let start = Instant::now();
        for _ in 0..WALKED_TICKS {
            sim.step(&[]);
        }
        millis(start.elapsed())
    };
    let runs = [(); RUNS].map(|()| maps.each_ref().map(walk));
    let [few, many] = [0, 1].map(|index| runs.iter().map(|run| run[index]).collect::<Spread>());
    let ratio: Spread = runs.iter().map(|[few, many]| many / few).collect();
    println!("Milliseconds for a minute on a wooded map of 1,024 by 1,024: median of {RUNS} runs (least to most).");
    println!("45 walkers with a goal each: {few:.0}");
    println!("100 walkers: {many:.0}, {ratio} times that (at most 2.5: {})", verdict(ratio.median() <= 2.5));

    let megabytes = roaming_client() * 1.024 / 1000.0;
    println!(
        "a client's peak memory in ten minutes under --bot: {megabytes:.1} MB (at most 40: {})",
        verdict(megabytes <= 40.0)
    );
}

/// The peak in KiB of the real program, with no window.
fn roaming_client() -> f64 {
    let folder = tempfile::tempdir().unwrap();
    let (_relay, address) = relay(folder.path(), &[]);
    // A scene is what makes the client say that the time has come.
    let signal = format!(
        "triggers = [{{ when = {{ time = {} }}, do = [{{ play = 'time' }}] }}]\nscenes.time.length = 60",
        ROAMED_TICKS / 20
    );
    std::fs::write(folder.path().join("map.toml"), format!("{}\n{signal}", wood_to_roam())).unwrap();
    let line = format!("host map.toml --relay {address} --bot 1 --speed 20 --headless --json");
    let mut client = intercut(folder.path(), words(&line));
    client.event("scene_started");
    memory(&client.id().to_string(), "VmHWM")
}
