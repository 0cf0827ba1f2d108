//! Seeks in, and verifies, the hour-long log that the `rejoin` benchmark leaves.

use std::path::Path;
use std::time::{Duration, Instant};

use intercut_net::{Tape, Verifier};
use intercut_sim::skirmish::Skirmish;
use intercut_sim::{Rng, Tick};

const SEEKS: usize = 40;

fn main() {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let (long, short) = (folder.join("war.iclog"), folder.join("war-tenth.iclog"));
    let bytes = std::fs::read(&long).expect("run the `rejoin` benchmark first");
    std::fs::write(&short, &bytes[..bytes.len() / 10]).unwrap();
    let start = Instant::now();
    let mut tape = Tape::<Skirmish>::open(&long).unwrap();
    let last = tape.ticks().unwrap().end().get();
    println!("a log of {last} ticks and {:.1} MB opens in {:.2?}", bytes.len() as f64 / 1e6, start.elapsed());

    let mut rng = Rng::new(1);
    // Half are to the tick before a keyframe, which is the furthest from the last.
    let mut seeks: [Duration; SEEKS] = std::array::from_fn(|index| {
        let (tick, start) = (rng.below(last), Instant::now());
        tape.seek(Tick::new(if index % 2 == 0 { tick } else { tick / 200 * 200 + 199 })).unwrap();
        start.elapsed()
    });
    seeks.sort();
    println!("a seek: median {:.2?}, worst {:.2?} of {SEEKS} (budget: 0.5 s)", seeks[SEEKS / 2], seeks[SEEKS - 1]);

    // Allocations are counted on one thread only, so memory is that of a run on one.
    let verify = |log: &Path, threads| {
        let (start, mut compared) = (Instant::now(), 0);
        let run = || compared = Verifier::new().with_threads(threads).run::<Skirmish>(log).unwrap().compared().get();
        (allocation_counter::measure(run).bytes_max as f64 / 1e6, start.elapsed(), compared)
    };
    let [(tenth, _, few), (whole, alone, all), (_, together, _)] =
        [verify(&short, 1), verify(&long, 1), verify(&long, 2)];
    println!(
        "verifying: {alone:.2?} on one core, {together:.2?} on two: {:.2} times (budget: 1.7)",
        alone.div_duration_f64(together)
    );
    println!("its heap at most: {tenth:.2} MB for {few} ticks, and {whole:.2} MB for {all}");
}
