//! How long play stalls when a real relay is killed or drained, and how long a join takes with UDP dropped.

use std::time::{Duration, Instant};

use intercut_net::{MatchSetup, Options, Session};
use intercut_sim::Tick;
use intercut_tests::network::Weather;
use intercut_tests::players::Playing;
use intercut_tests::process::relay;
use intercut_tests::proxy::Proxy;
use intercut_tests::theatre::Theatre;

const RUNS: u32 = 9;

fn setup(last_tick: u32) -> MatchSetup {
    MatchSetup::new(Theatre::scenario(2, &[])).with_last_tick(Tick::new(last_tick))
}

fn proxy(address: &str, weather: Weather) -> Proxy {
    Proxy::with_tcp(address.split('#').next().unwrap().parse().unwrap(), weather)
}

/// The longest that either player waits for a tick. Each run signals at another moment of the relay's second.
fn stall(signal: &str, round_trip: Duration, run: u32) -> Duration {
    let folders = [0; 2].map(|_| tempfile::tempdir().unwrap());
    let [(first, address), (_spare, spare)] = folders.each_ref().map(|folder| relay(folder.path(), &[]));
    let proxies = [&address, &spare].map(|it| proxy(it, Weather { delay: round_trip / 2, ..Weather::default() }));
    let options = Options::new().with_spare(proxies[1].route(&spare).parse().unwrap());
    let host = Session::host(&proxies[0].route(&address).parse().unwrap(), setup(90), options).unwrap();
    let guest = Session::connect(host.invites().unwrap().play(), Options::new()).unwrap();
    let players = [host, guest].map(|session| Playing::start(session, 70));
    players[0].reach(30 + 20 * run / RUNS);
    first.signal(signal);
    first.end();
    let [first_folder, _spare_folder] = folders;
    first_folder.close().unwrap();
    players.map(|player| player.finish().longest_stall).into_iter().max().unwrap()
}

fn join_without_udp(_: u32) -> Duration {
    let folder = tempfile::tempdir().unwrap();
    let (_relay, address) = relay(folder.path(), &[]);
    let proxy = proxy(&address, Weather { is_cut_off: true, ..Weather::default() });
    let host = Session::host(&address.parse().unwrap(), setup(40), Options::new()).unwrap();
    let invite = proxy.route(&host.invites().unwrap().play().to_string()).parse().unwrap();
    let (host, began) = (Playing::start(host, 20), Instant::now());
    let guest = Playing::start(Session::connect(&invite, Options::new()).unwrap(), 20);
    guest.reach(1);
    let took = began.elapsed();
    assert_eq!(host.finish().session.simulation().hash(), guest.finish().session.simulation().hash());
    took
}

fn report(what: &str, budget: u32, measure: impl Fn(u32) -> Duration) {
    let mut times: Vec<_> = (0..RUNS).map(measure).collect();
    times.sort();
    println!(
        "{what}: median {:.2?}, worst {:.2?} of {RUNS} (budget: {budget} s)",
        times[times.len() / 2],
        times[times.len() - 1]
    );
}

fn main() {
    for round_trip in [0, 60].map(Duration::from_millis) {
        report(&format!("killed, at {round_trip:?}"), 5, |run| stall("KILL", round_trip, run));
        report(&format!("drained, at {round_trip:?}"), 1, |run| stall("TERM", round_trip, run));
    }
    report("a join with UDP dropped, to its second tick", 3, join_without_udp);
}
