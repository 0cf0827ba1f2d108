//! The time from an order to its tick in Chromium, beside a native player's in the same match. Run `tests/web/run` first.

use std::fs;
use std::net::SocketAddr;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use intercut_net::{Due, MatchSetup, Options, Status, TurnStream};
use intercut_server::{Config, Relay};
use intercut_sim::{GameId, Ledger, NEWEST_ENGINE_RULES, PlayerSet, Scenario, Seat, Tick};
use intercut_tests::in_workspace;
use intercut_tests::network::Weather;
use intercut_tests::proxy::Proxy;

/// Two minutes.
const LAST_TICK: Tick = Tick::new(2400);
/// The orders of the first six seconds do not count.
const WARM_UP: usize = 30;
const ROUND_TRIP_MS: f64 = 100.0;
const BUDGET_MS: f64 = 20.0;

fn main() {
    let page = tempfile::tempdir().unwrap();
    fs::write(page.path().join("index.html"), "<!doctype html>").unwrap();
    for name in ["intercut.js", "intercut.wasm"] {
        fs::copy(in_workspace("client/web/package/dist").join(name), page.path().join(name)).unwrap();
    }
    let relay = Relay::start(Config::new().with_listen(([127, 0, 0, 1], 0).into()).with_web(page.path())).unwrap();
    let address = SocketAddr::from(([127, 0, 0, 1], relay.address().port()));
    let (delay, jitter) = (Duration::from_secs_f64(ROUND_TRIP_MS / 2000.0), Duration::from_millis(10));
    let [own, browsers] =
        [(); 2].map(|()| Proxy::with_tcp(address, Weather { delay, jitter, loss: 5, ..Weather::default() }));

    let scenario = Scenario::from_encoded(GameId::new("delay", 1, NEWEST_ENGINE_RULES), Vec::new());
    let scenario = scenario.with_seat(Seat::human("Native")).with_seat(Seat::human("Browser"));
    let way = own.route(&relay.address().to_string()).parse().unwrap();
    let stream = TurnStream::host(&way, MatchSetup::new(scenario).with_last_tick(LAST_TICK), Options::new()).unwrap();
    let invite = browsers.route(&stream.invites().unwrap().play().to_string());
    let mut node = Command::new("node");
    node.arg(in_workspace("client/web/tests/delay.js")).args([&relay.address().page(), &invite, "webtransport"]);
    let node = node.stdout(Stdio::piped()).spawn().unwrap();
    let native = play(stream);
    let browser = serde_json::from_slice(&node.wait_with_output().unwrap().stdout).unwrap();

    println!("Milliseconds above a round trip of {ROUND_TRIP_MS}, with 5% loss each way:");
    let [native, browser] = [("native", native), ("WebTransport", browser)].map(|(name, mut delays)| {
        let delays = &mut delays[WARM_UP..];
        delays.sort_by(f64::total_cmp);
        let mean = delays.iter().sum::<f64>() / delays.len() as f64 - ROUND_TRIP_MS;
        let worst = delays[delays.len() * 99 / 100] - ROUND_TRIP_MS;
        println!("{name}: mean {mean:.1}, 99th percentile {worst:.1}, of {} orders", delays.len());
        mean
    });
    let verdict = if browser - native <= BUDGET_MS { "holds" } else { "MISSED" };
    println!("The browser's mean is {:+.1} ms from the native one (at most {BUDGET_MS}: {verdict})", browser - native);
}

/// Five orders a second, which fall evenly over a tick's period. It gives the milliseconds that each took.
fn play(mut stream: TurnStream) -> Vec<f64> {
    let (mut ledger, mut start) = (Ledger::new(PlayerSet::EMPTY), None);
    let (mut given, mut delays) = (Vec::<Instant>::new(), Vec::new());
    while stream.status() != Status::Finished {
        while let Some(due) = stream.poll(Duration::ZERO, &mut ledger).unwrap() {
            let Due::Turn(orders) = due else { continue };
            for _ in orders.iter().filter(|(seat, _)| Some(*seat) == stream.seat()) {
                delays.push(given[delays.len()].elapsed().as_secs_f64() * 1000.0);
            }
            stream.end_turn(&mut ledger, xxhash_rust::xxh3::xxh3_64(&[]), Some(&[])).unwrap();
        }
        let due = 0.2 * given.len() as f64 + 0.1 * (given.len() as f64 * 0.618_034).fract();
        if stream.status() == Status::Playing && start.get_or_insert_with(Instant::now).elapsed().as_secs_f64() >= due {
            given.push(Instant::now());
            stream.order(&[0]).unwrap();
        }
        std::thread::sleep(Duration::from_micros(400));
    }
    delays
}
