//! Runs the network simulator on many seeds, on every core: `simulate [failover] FIRST COUNT`.

use std::process::ExitCode;
use std::sync::Mutex;

use intercut_tests::simulator::{Census, simulate, simulate_failover};

fn main() -> ExitCode {
    let mut arguments = std::env::args().skip(1).peekable();
    let simulate = if arguments.next_if_eq("failover").is_some() { simulate_failover } else { simulate };
    let numbers: Result<Vec<u64>, _> = arguments.map(|number| number.parse()).collect();
    let Ok([first, count]) = numbers.as_deref() else {
        eprintln!("usage: simulate [failover] FIRST_SEED COUNT");
        return ExitCode::from(2);
    };
    let (seeds, totals) = (Mutex::new(*first..first.saturating_add(*count)), Mutex::new((Census::new(), 0)));
    let work = || {
        for seed in std::iter::from_fn(|| seeds.lock().unwrap().next()) {
            let (outcome, (census, failures)) = (simulate(seed, None), &mut *totals.lock().unwrap());
            *failures += outcome.as_ref().inspect_err(|why| println!("{why}")).map_or(1, |_| 0);
            outcome.into_iter().flatten().for_each(|(what, count)| *census.entry(what).or_default() += count);
        }
    };
    std::thread::scope(|scope| {
        (0..std::thread::available_parallelism().map_or(1, usize::from)).for_each(|_| _ = scope.spawn(work))
    });
    let (census, failures) = totals.into_inner().unwrap();
    println!("{failures} of {count} seeds fail, with {census:#?}");
    ExitCode::from(u8::from(failures > 0))
}
