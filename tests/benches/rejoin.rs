//! Plays an hour of an endless war over real QUIC, and times rejoining it after six minutes and after sixty. It leaves
//! the host's log for the `replay` benchmark.

use std::path::Path;
use std::time::{Duration, Instant};

use intercut_net::{Options, Session, Speed, Status};
use intercut_server::{Config, Relay};
use intercut_sim::Tick;
use intercut_sim::skirmish::Skirmish;
use intercut_tests::war::{census, endless_war};

/// Each is just before a keyframe, where there is the most to run again.
const STOPS: [(&str, u32); 2] = [("six minutes", 7390), ("an hour", 72_190)];
const RUNS: usize = 5;

fn run_until(session: &mut Session<Skirmish>, mut done: impl FnMut(&mut Session<Skirmish>) -> bool) {
    while !done(session) {
        if !session.step(Duration::ZERO).expect("the match goes on") {
            session.wait(Duration::from_millis(20));
        }
    }
}

fn main() {
    let (folder, log) = (tempfile::tempdir().unwrap(), Path::new(env!("CARGO_TARGET_TMPDIR")).join("war.iclog"));
    let _ = std::fs::remove_file(&log);
    let relay = Relay::start(Config::new().with_listen(([127, 0, 0, 1], 0).into()).with_data(folder.path())).unwrap();
    let setup = endless_war().setup().clone().with_last_tick(Tick::new(72_400));
    let mut host = Session::<Skirmish>::host(relay.address(), setup, Options::new().with_log(&log)).unwrap();
    let invites = host.invites().unwrap().clone();
    let hosting = std::thread::spawn(move || {
        let (mut counts, mut asked) = (Vec::new(), Speed::NORMAL);
        run_until(&mut host, |host| {
            let tick = host.simulation().tick().get();
            counts.extend((tick > 1200 && tick % 100 == 0).then(|| census(host.simulation())));
            // It slows down ahead of each stop, so that the stop is exact.
            let is_near = STOPS.iter().any(|(_, stop)| (stop - 1500..*stop + 5).contains(&tick));
            let speed = Speed::from_percent(if is_near { 200 } else { 1500 }).unwrap();
            if host.status() == Status::Playing && std::mem::replace(&mut asked, speed) != speed {
                host.request_speed(speed).unwrap();
            }
            host.status() == Status::Finished
        });
        counts
    });

    let player = || {
        Session::<Skirmish>::connect(invites.play(), Options::new().with_state(folder.path().join("state"))).unwrap()
    };
    let spectator = || Session::<Skirmish>::connect(invites.spectate(), Options::new()).unwrap();
    let time = |connect: &dyn Fn() -> Session<Skirmish>| {
        let mut times = [0; RUNS].map(|_| {
            let (start, mut session) = (Instant::now(), connect());
            run_until(&mut session, |session| session.is_live());
            start.elapsed()
        });
        times.sort();
        format!("median {:.2?}, worst {:.2?}", times[RUNS / 2], times[RUNS - 1])
    };
    let mut guest = player();
    for (name, stop) in STOPS {
        run_until(&mut guest, |guest| guest.simulation().tick().get() >= stop);
        guest.request_pause().unwrap();
        run_until(&mut guest, |guest| guest.status() == Status::Paused);
        println!(
            "after {name} (tick {}), with {} units (budget: 3 s)",
            guest.simulation().tick(),
            guest.game().units().len()
        );
        drop(guest);
        println!("  a player, from their own log:         {}", time(&player));
        println!("  a spectator, from an attested snapshot: {}", time(&spectator));
        guest = player();
        run_until(&mut guest, |guest| guest.is_live());
        guest.request_resume().unwrap();
    }
    run_until(&mut guest, |guest| guest.status() == Status::Finished);
    let counts = hosting.join().unwrap();
    for (index, what) in ["alive", "moving", "fighting"].into_iter().enumerate() {
        let (sum, least) =
            (counts.iter().map(|it| it[index]).sum::<usize>(), counts.iter().map(|it| it[index]).min().unwrap());
        println!("{what}: {} on average, {least} at least", sum / counts.len());
    }
}
