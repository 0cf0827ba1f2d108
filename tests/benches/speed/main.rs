//! Measures Intercut beside its peers and its floors. `docs/performance.md` gives the methods and the figures.
//!
//! ```sh
//! cargo bench --workspace --features peers --bench speed              # every row
//! cargo bench --workspace --features peers --bench speed -- cameras   # some rows
//! ```
//!
//! It needs Linux, for the CPU time and the memory of a process. All traffic stays on loopback.

mod battle;
mod cameras;
mod figures;
mod game;
mod links;
mod load;
mod log_size;
mod network;
mod paths;
mod peer;
mod relay;
mod servers;
mod swarm;

const ROWS: [(&str, fn()); 9] = [
    ("simulation", battle::simulation),
    ("overhead", battle::overhead),
    ("paths", paths::run),
    ("log", log_size::run),
    ("cameras", cameras::run),
    ("delay", network::delay),
    ("bandwidth", network::bandwidth),
    ("relay", relay::run),
    ("threads", relay::threads),
];

fn main() {
    let wanted: Vec<_> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    if let [role, rest @ ..] = &wanted[..]
        && role == "serve"
    {
        return servers::serve(rest);
    }
    let names = ROWS.map(|row| row.0);
    assert!(wanted.iter().all(|name| names.contains(&name.as_str())), "the rows are {names:?}");
    let processors = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let model = processors.lines().find_map(|line| line.strip_prefix("model name")?.split_once(':')).map(|it| it.1);
    println!("{} cores of{}", std::thread::available_parallelism().unwrap(), model.unwrap_or(" an unknown processor"));
    for (name, run) in ROWS.into_iter().filter(|row| wanted.is_empty() || wanted.iter().any(|name| name == row.0)) {
        println!("\n## {name}");
        let before = figures::machine_time();
        run();
        let after = figures::machine_time();
        let share = 100.0 * (after.stolen - before.stolen) / (after.all - before.all).max(1.0);
        println!("The virtual machine's host took {share:.1}% of the time.");
    }
}
