//! The CPU's work for one frame of the built-in battle, with all 10,000 units in view.

use std::time::{Duration, Instant};

use intercut_sim::Simulation;
use intercut_sim::skirmish::Skirmish;

const BUDGET: Duration = Duration::from_millis(4);

fn main() {
    let map = intercut_client::load_map("battle").expect("the map is built in");
    let mut sim = Simulation::<Skirmish>::start(map.setup().scenario()).expect("the map is sound");
    // The armies meet on about tick 150.
    (0..200).for_each(|_| sim.step(&[]));
    let mut prepare = intercut_client::test_hooks::frame_preparer(&map, &sim);
    prepare(&sim, 0.0);
    // Every frame follows a new tick, as at 20 frames a second. At 60, two in three have less to do.
    let mut frames: Vec<_> = (0..200)
        .map(|_| {
            sim.step(&[]);
            let start = Instant::now();
            let units = prepare(&sim, 0.5);
            (start.elapsed(), units)
        })
        .collect();
    frames.sort();
    let (fewest, median, worst) = (frames.iter().map(|frame| frame.1).min().unwrap(), frames[100].0, frames[199].0);
    println!("at least {fewest} units in view: median {median:.2?}, worst {worst:.2?} (budget: {BUDGET:?})");
}
