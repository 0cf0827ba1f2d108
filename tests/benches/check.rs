//! Loads and checks the built-in maps, as an author's editor would on every save.

use std::time::{Duration, Instant};

use intercut_client::{World, load_map};

const BUDGET: Duration = Duration::from_secs(1);

fn main() {
    for name in ["waygate", "endings", "council"] {
        let mut times = [(); 9].map(|()| {
            let start = Instant::now();
            let map = load_map(name).expect("the map is built in");
            std::hint::black_box(intercut_present::check::<World>(map.setup().scenario(), map.scenes()))
                .expect("the map is sound");
            start.elapsed()
        });
        times.sort();
        println!("{name}: median {:.1?}, worst {:.1?} (budget: {BUDGET:?})", times[4], times[8]);
    }
}
