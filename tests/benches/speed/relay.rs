//! The relay with a thousand connections, beside two floors.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::thread::sleep;
use std::time::{Duration, Instant};

use intercut_server::{Config, Relay};

use crate::figures::{Spread, memory, verdict};
use crate::load::{self, CONNECTIONS, Counts};
use crate::swarm;

/// The players in a match, their round trip in milliseconds, and whether the match names a spare. Under 25 ms, QUIC's
/// acknowledgements cannot wait for the next tick, and the relay sends twice the packets.
const CASES: [(usize, u64, bool); 4] = [(2, 60, true), (8, 60, true), (2, 0, true), (2, 60, false)];
const ROUNDS: usize = 3;
const SETTLING: Duration = Duration::from_secs(2);
const MEASURED: Duration = Duration::from_secs(10);

/// What is measured.
#[derive(Clone, Copy)]
struct Server {
    kind: &'static str,
    threads: usize,
    /// Those that it may run on, for `taskset`.
    cores: &'static str,
    has_spare: bool,
}

struct Cost {
    /// For each connection: microseconds of CPU a second, and KiB.
    cpu: f64,
    memory: f64,
    /// The busiest thread's share of a core, in percent.
    busiest: f64,
    turns: u64,
    lost: u64,
    /// The shares of turns sealed within 1, 2, 5 and 10 ms of their time.
    on_time: Vec<f64>,
}

/// Each thread's seconds, by its folder.
fn cpu_times(process: u32) -> BTreeMap<PathBuf, f64> {
    let threads = std::fs::read_dir(format!("/proc/{process}/task")).unwrap().flatten().map(|thread| thread.path());
    let seconds = |thread: &Path| {
        let nanoseconds: f64 =
            std::fs::read_to_string(thread.join("schedstat")).ok()?.split(' ').next()?.parse().ok()?;
        Some(nanoseconds / 1e9)
    };
    threads.filter_map(|thread| seconds(&thread).map(|seconds| (thread, seconds))).collect()
}

/// How many seals were within each of the histogram's bounds.
fn lateness(metrics: &str) -> Vec<f64> {
    let (mut stream, mut text) = (TcpStream::connect(metrics).unwrap(), String::new());
    stream.write_all(b"GET /metrics HTTP/1.0\r\n\r\n").and_then(|()| stream.read_to_string(&mut text)).unwrap();
    let buckets = text.lines().filter(|line| line.starts_with("intercut_seal_lateness_seconds_bucket"));
    buckets.map(|line| line.rsplit(' ').next().unwrap().parse().unwrap()).collect()
}

fn measure(Server { kind, threads, cores, has_spare }: Server, players: usize, round_trip: Duration) -> Cost {
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let identity = rcgen::generate_simple_self_signed(["localhost".to_owned()]).unwrap();
    std::fs::write(folder.path().join("cert.pem"), identity.cert.pem()).unwrap();
    std::fs::write(folder.path().join("key.pem"), identity.signing_key.serialize_pem()).unwrap();
    // The spare is in this process, beside the players. It keeps its copies in memory, so as to leave the disk alone.
    let spare = Relay::start(Config::new().with_listen(([127, 0, 0, 1], 0).into()).with_connect_rate(10_000)).unwrap();
    let mut command = Command::new("taskset");
    command.args(["-c", cores]).arg(std::env::current_exe().unwrap()).args(["serve", kind, &players.to_string()]);
    command.arg(folder.path()).arg(threads.to_string()).args(has_spare.then(|| spare.address().to_string()));
    let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(server.stdout.take().unwrap()).lines().map(Result::unwrap);
    let first = lines.next().unwrap();
    let (port, metrics) = first.split_once(' ').map_or((first.as_str(), None), |it| (it.0, Some(it.1)));
    let (address, idle) =
        (SocketAddr::from(([127, 0, 0, 1], port.parse().unwrap())), memory(&server.id().to_string(), "VmRSS"));
    let invites = lines.take(if metrics.is_some() { CONNECTIONS / players } else { 0 });
    let (invites, counts) = (invites.map(|it| it.parse().unwrap()).collect::<Vec<_>>(), Arc::new(Counts::default()));
    let (config, seen) = (load::client_config(identity.cert.der().clone()), counts.clone());
    let players_thread = std::thread::spawn(move || match kind {
        "udp" => load::runtime().block_on(async {
            for _ in 0..CONNECTIONS {
                tokio::spawn(load::raw_player(address, seen.clone()));
                tokio::time::sleep(swarm::ARRIVAL_GAP).await;
            }
            while !seen.is_over.load(Relaxed) {
                tokio::time::sleep(Duration::from_millis(100)).await;
            }
        }),
        _ => swarm::run((address, config), round_trip, |index| invites.get(index / players), &seen),
    });
    let arrived = Instant::now() + swarm::ARRIVAL_GAP * CONNECTIONS as u32;
    while counts.playing.load(Relaxed) < CONNECTIONS as u64 {
        assert!(arrived.elapsed() < Duration::from_secs(20), "not every player of {kind} is playing");
        sleep(Duration::from_millis(50));
    }
    sleep(SETTLING);
    let look = || {
        (Instant::now(), cpu_times(server.id()), counts.turns.load(Relaxed), metrics.map(lateness).unwrap_or_default())
    };
    let before = look();
    sleep(MEASURED);
    let after = look();
    let (seconds, turns) = ((after.0 - before.0).as_secs_f64(), after.2 - before.2);
    // A session runs turns only in order, so one that is lost would leave its player behind for good.
    let behind = (seconds * 20.0 - 1.0) * CONNECTIONS as f64 - turns as f64;
    let seals: Vec<_> = after.3.iter().zip(&before.3).map(|(after, before)| after - before).collect();
    let shares = after.1.iter().map(|(thread, time)| (time - before.1.get(thread).unwrap_or(&0.0)) / seconds);
    let cost = Cost {
        cpu: shares.clone().sum::<f64>() * 1e6 / CONNECTIONS as f64,
        busiest: 100.0 * shares.fold(0.0, f64::max),
        memory: (memory(&server.id().to_string(), "VmRSS") - idle) / CONNECTIONS as f64,
        turns,
        lost: counts.lost.load(Relaxed) + behind.max(0.0) as u64,
        on_time: seals.iter().take(4).map(|count| 100.0 * count / seals[seals.len() - 1]).collect(),
    };
    eprintln!(
        "{kind}, matches of {players}: {:.0} microseconds, {:.0} KiB, {} lost, {:.1?}",
        cost.cpu, cost.memory, cost.lost, cost.on_time
    );
    counts.is_over.store(true, Relaxed);
    players_thread.join().unwrap();
    server.wait().unwrap();
    cost
}

/// Keeps this thread, and those that it starts, to some cores.
fn pin(cores: &str) {
    Command::new("taskset").args(["-pc", cores, &std::process::id().to_string()]).output().unwrap();
}

pub(crate) fn run() {
    println!("For each of {CONNECTIONS} connections: median of {ROUNDS} runs (least to most).");
    pin("1");
    for (players, round_trip, has_spare) in CASES {
        let kinds = ["relay", "quinn", "udp"];
        // Each gets one core, whatever threads it has.
        let servers = kinds.map(|kind| Server { kind, threads: 1, cores: "0", has_spare });
        let rounds =
            [(); ROUNDS].map(|()| servers.map(|server| measure(server, players, Duration::from_millis(round_trip))));
        let each = |figure: &dyn Fn(&[Cost; 3]) -> f64| rounds.iter().map(figure).collect::<Spread>();
        println!("Matches of {players}, {round_trip} ms away, with {} spare:", if has_spare { "a" } else { "no" });
        for (index, kind) in kinds.into_iter().enumerate() {
            let (cpu, memory) = (each(&|it| it[index].cpu), each(&|it| it[index].memory));
            let [turns, lost] =
                rounds.iter().fold([0; 2], |sum, it| [sum[0] + it[index].turns, sum[1] + it[index].lost]);
            println!("  {kind}: {cpu:.0} microseconds of CPU a second, {memory:.1} KiB; {turns} turns, {lost} lost");
        }
        let (ratio, on_time) = (each(&|it| it[0].cpu / it[1].cpu), |bound: usize| each(&|it| it[0].on_time[bound]));
        println!("  CPU beside quinn: {ratio} (at most 1.1: {})", verdict(ratio.median() <= 1.1));
        println!("  CPU beside raw UDP: {}", each(&|it| it[0].cpu / it[2].cpu));
        println!("  under 64 KiB: {}", verdict(each(&|it| it[0].memory).percentile(100) < 64.0));
        println!(
            "  percent sealed within 2 ms: {}; 5 ms: {} (at least 99: {})",
            on_time(1),
            on_time(2),
            verdict(on_time(2).median() >= 99.0)
        );
        println!("  no turn lost: {}", verdict(rounds.iter().all(|it| it[0].lost == 0)));
    }
    pin("0-1023");
}

/// The relay with one thread and with two. Nothing is pinned, so it shares the cores with its load.
pub(crate) fn threads() {
    println!("{CONNECTIONS} connections in matches of 2, 60 ms away: median of {ROUNDS} runs (least to most).");
    let servers = [1, 2].map(|threads| Server { kind: "relay", threads, cores: "0-1023", has_spare: true });
    let rounds = [(); ROUNDS].map(|()| servers.map(|server| measure(server, 2, Duration::from_millis(60))));
    for (index, Server { threads, .. }) in servers.into_iter().enumerate() {
        let each = |figure: fn(&Cost) -> f64| rounds.iter().map(|round| figure(&round[index])).collect::<Spread>();
        println!("With --threads {threads}:");
        println!("  percent of a core for the busiest thread: {:.0}", each(|it| it.busiest));
        println!("  microseconds of CPU a second for each connection: {:.0}", each(|it| it.cpu));
        println!("  percent sealed within 5 ms: {}", each(|it| it.on_time[2]));
        println!("  no turn lost: {}", verdict(rounds.iter().all(|round| round[index].lost == 0)));
    }
}
