//! Loads and checks maps, as an author's editor would on every save.

use std::time::{Duration, Instant};

use intercut_client::{LoadedMap, World, load_map};
use intercut_tests::large_maps::campaign;

/// The median and the worst of nine runs.
fn time(load: impl Fn() -> LoadedMap) -> [Duration; 2] {
    let mut times = [(); 9].map(|()| {
        let (start, map) = (Instant::now(), load());
        let findings = intercut_present::check::<World>(map.setup().scenario(), map.scenes());
        std::hint::black_box(findings).expect("the map is sound");
        start.elapsed()
    });
    times.sort();
    [times[4], times[8]]
}

fn main() {
    for name in ["waygate", "endings", "council"] {
        let [median, worst] = time(|| load_map(name).expect("the map is built in"));
        println!("{name}: median {median:.1?}, worst {worst:.1?} (budget: 1 s)");
    }
    let [[few, worst], [many, _]] =
        [30, 300].map(campaign).map(|text| time(|| LoadedMap::parse(&text).expect("the map is sound")));
    println!("200 units and 30 scenes that players set off: median {few:.1?}, worst {worst:.1?} (budget: 2 s)");
    println!("ten times the scenes: {many:.1?}, {:.1} times that (budget: 12)", many.div_duration_f64(few));
}
