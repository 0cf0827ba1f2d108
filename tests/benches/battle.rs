//! Fights the built-in battle of 10,000 units to its end on one core, with a hash on every tick.

use std::time::{Duration, Instant};

use intercut_sim::skirmish::Skirmish;
use intercut_sim::{Simulation, TICKS_PER_SECOND};

fn main() {
    let map = intercut_client::load_map("battle").expect("the map is built in");
    let mut sim = Simulation::<Skirmish>::start(map.setup().scenario()).expect("the map is sound");
    let mut ticks = Vec::new();
    while !sim.is_finished() {
        let start = Instant::now();
        sim.step(&[]);
        ticks.push(start.elapsed());
    }
    let total: Duration = ticks.iter().sum();
    let game_time = Duration::from_secs(ticks.len() as u64) / TICKS_PER_SECOND;
    println!("{:?} on tick {}, with {} units left", sim.game().outcome(), sim.tick(), sim.game().units().len());
    println!("{:.1} times real time (budget: 1)", game_time.div_duration_f64(total));
    println!(
        "a tick takes {:.2?} on average, and {:.2?} at worst",
        total / ticks.len() as u32,
        ticks.iter().max().unwrap()
    );
}
