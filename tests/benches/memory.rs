//! A real relay's memory after six minutes of play and after six hours, at 20 times normal speed. It needs Linux.

use std::time::{Duration, Instant};

use intercut_net::{MatchSetup, Options, Session, Speed, Status};
use intercut_sim::Tick;
use intercut_tests::players::Playing;
use intercut_tests::process::{relay, words};
use intercut_tests::theatre::{Cue, Theatre};

const SIX_MINUTES: u32 = 7200;
const SIX_HOURS: u32 = 432_000;
const LAST_TICK: u32 = SIX_HOURS + 30_000;

/// All that a process has resident, and the part of that which is not its program, in KiB.
fn memory(process: u32) -> [f64; 2] {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).unwrap();
    ["VmRSS:", "RssAnon:"]
        .map(|name| status.lines().find_map(|line| line.strip_prefix(name)).map(words).unwrap()[0].parse().unwrap())
}

/// Plays to the end, with an order on every fourth tick.
fn play(mut session: Session<Theatre>) {
    let mut due = 0;
    while session.status() != Status::Finished {
        session.update(Duration::ZERO, |_| {}).expect("the match goes on");
        if session.simulation().tick().get() >= due {
            due += 4;
            // The last may come after the end.
            let _ = session.order(&vec![1; 12]);
        }
        session.wait(Duration::from_millis(20));
    }
}

/// Gives the memory at each time, and how long a spectator then takes to catch up.
fn measure(flags: &str) -> ([[f64; 2]; 2], Duration) {
    let folder = tempfile::tempdir().unwrap();
    let (relay, address) = relay(folder.path(), &words(flags));
    let timetable: Vec<_> = (0..LAST_TICK).step_by(400).map(|tick| (tick, Cue::Digest)).collect();
    let setup = MatchSetup::new(Theatre::scenario(2, &timetable)).with_last_tick(Tick::new(LAST_TICK));
    let setup = setup.with_speed(Speed::from_percent(2000).unwrap());
    let host = Session::<Theatre>::host(&address.parse().unwrap(), setup, Options::new()).unwrap();
    let invites = host.invites().unwrap().clone();
    std::thread::spawn(|| play(host));
    let guest = Playing::start(Session::connect(invites.play(), Options::new()).unwrap(), 0);
    let figures = [SIX_MINUTES, SIX_HOURS].map(|tick| {
        guest.reach(tick);
        memory(relay.id())
    });
    let began = Instant::now();
    let late = Playing::start(Session::connect(invites.spectate(), Options::new()).unwrap(), 0);
    while late.tick() + 40 < guest.tick() {
        late.reach(late.tick() + 1);
    }
    let took = began.elapsed();
    assert_eq!(late.finish().session.simulation().hash(), guest.finish().session.simulation().hash());
    (figures, took)
}

fn main() {
    let runs = [("with snapshots", ""), ("with none, so from tick 0", "--max-snapshot 0")];
    for (name, run) in runs.map(|(name, flags)| (name, std::thread::spawn(|| measure(flags)))) {
        let ([early, late], took) = run.join().unwrap();
        println!("{name}, a late spectator catches up in {took:.2?}");
        for (index, what) in ["resident", "of that, its own data"].into_iter().enumerate() {
            let (early, late) = (early[index], late[index]);
            println!(
                "  {what}: {early} KiB after six minutes, {late} after six hours: {:.3} (budget: 1.1)",
                late / early
            );
        }
    }
}
