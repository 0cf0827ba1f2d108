//! A game that runs its own state, over the real relay.

use std::fs::File;
use std::path::Path;
use std::time::Duration;

use intercut_net::{
    Due, LogReader, MatchSetup, Notice, Options, OrderError, SessionError, Speed, Status, TurnLog, TurnStream, Verdict,
};
use intercut_server::Relay;
use intercut_sim::{
    GameId, Ledger, PlayerSet, Rng, Scenario, SceneRule, Seat, Tick, Ticks, ViewerAction, ViewerCommand,
};
use intercut_tests::assert_says;

use crate::quic::config;

/// It adds up its orders and its ticks.
#[derive(Default)]
struct Sum {
    total: u64,
    /// The planted fault: a tick on which it counts wrongly, once.
    slips_on: Option<u32>,
    restores: u32,
}

impl Sum {
    /// Says whether it was a turn.
    fn take(&mut self, due: Due, ledger: &mut Ledger, setup: &MatchSetup) -> bool {
        let Due::Turn(orders) = due else {
            self.total =
                if let Due::Restore(bytes) = &due { u64::from_le_bytes(bytes[..].try_into().unwrap()) } else { 0 };
            self.restores += u32::from(due != Due::Start);
            return false;
        };
        self.total += 1 + 1000 * orders.iter().map(|(_, bytes)| u64::from(bytes[0])).sum::<u64>();
        self.total += u64::from(self.slips_on.take_if(|tick| *tick == ledger.tick().get()).is_some());
        if ledger.tick() == Tick::new(10) {
            ledger.play(&setup.scenario().scenes()[0], PlayerSet::ALL).unwrap();
        }
        true
    }
}

struct Machine {
    stream: TurnStream,
    ledger: Ledger,
    game: Sum,
}

impl Machine {
    fn new(stream: Result<TurnStream, SessionError>) -> Self {
        Self { stream: stream.unwrap(), ledger: Ledger::new(PlayerSet::EMPTY), game: Sum::default() }
    }

    fn run(&mut self) {
        while let Some(due) = self.stream.poll(Duration::ZERO, &mut self.ledger).unwrap() {
            if self.game.take(due, &mut self.ledger, self.stream.setup()) {
                let snapshot = self.stream.wants_snapshot().then(|| self.game.total.to_le_bytes());
                self.stream.end_turn(&mut self.ledger, self.game.total, snapshot.as_ref().map(|it| &it[..])).unwrap();
            }
        }
    }
}

fn run_until(machines: &mut [Machine], is_done: impl Fn(&Machine) -> bool) {
    while !machines.iter().all(&is_done) {
        machines[0].stream.wait(Duration::from_millis(2));
        for machine in machines.iter_mut() {
            machine.run();
        }
    }
}

fn setup(humans: usize, last_tick: u32) -> MatchSetup {
    let scenario = Scenario::from_encoded(GameId::new("sum", 3, 2), b"a map".into());
    let scenario = (0..humans).fold(scenario, |scenario, index| scenario.with_seat(Seat::human(index.to_string())));
    MatchSetup::new(scenario.with_scene(SceneRule::new("long", Ticks::new(60_000))))
        .with_speed(Speed::FASTEST)
        .with_last_tick(Tick::new(last_tick))
}

fn replay(path: &Path, mut game: Sum) -> (Verdict, u32, u64) {
    let mut log = TurnLog::new(LogReader::new(File::open(path).unwrap()).unwrap(), "sum", 3).unwrap();
    let mut ledger = Ledger::new(PlayerSet::EMPTY);
    while let Some(due) = log.poll(&mut ledger).unwrap() {
        if game.take(due, &mut ledger, log.setup()) {
            log.end_turn(&mut ledger, game.total);
        }
    }
    let (verdict, tick) = log.verdict().unwrap();
    (verdict.clone(), tick.get(), game.total)
}

#[test]
fn players_order_skip_pause_and_return_by_their_own_snapshots_and_every_log_replays() {
    let folder = tempfile::tempdir().unwrap();
    let relay = Relay::start(config().with_data(folder.path().join("relay"))).unwrap();
    let log = |name: &str| folder.path().join(format!("{name}.iclog"));
    let options = |name: &str| Options::new().with_name(name).with_log(log(name)).with_state(folder.path());
    let host = Machine::new(TurnStream::host(relay.address(), setup(2, 1200), options("a")));
    let invites = host.stream.invites().unwrap().clone();
    assert_says(TurnStream::connect(invites.play(), "sum", 4, Options::new()).err().unwrap(), &["game rules 3"]);
    let join = || Machine::new(TurnStream::connect(invites.play(), "sum", 3, options("b")));
    let mut machines = vec![host, join()];
    assert_eq!(machines[1].stream.setup().scenario().encoded_setup(), b"a map");

    run_until(&mut machines, |it| it.ledger.tick().get() > 10);
    let skip = ViewerCommand::new(&machines[0].ledger.playings()[0], ViewerAction::Skip);
    let Machine { stream, ledger, .. } = &mut machines[0];
    stream.command(ledger, skip);
    stream.order(&[2]).unwrap();
    assert_eq!(stream.order(&vec![0; 1 << 20]), Err(OrderError::TooLarge));
    machines[1].stream.order(&[3]).unwrap();
    run_until(&mut machines, |it| it.ledger.tick().get() > 450);
    assert_eq!(machines[1].ledger.playings()[0].skipped().len(), 1);
    machines[0].stream.request_pause().unwrap();
    run_until(&mut machines, |it| it.stream.status() == Status::Paused);

    // One returns from the keyframe in their own log, and a spectator gets one that the players attest.
    machines.pop();
    machines.push(join());
    machines.push(Machine::new(TurnStream::connect(invites.spectate(), "sum", 3, options("c"))));
    run_until(&mut machines, |it| it.stream.status() == Status::Paused);
    machines[0].stream.request_resume().unwrap();
    run_until(&mut machines, |it| it.stream.status() == Status::Finished);
    let found: Vec<_> = machines.iter().map(|it| (it.game.total, it.game.restores, it.stream.hash())).collect();
    assert_eq!(found, [0, 1, 1].map(|restores| (6201, restores, found[0].2)));

    let relays_log = relay.log_path(machines[0].stream.match_id()).unwrap();
    drop(machines);
    relay.shut_down();
    for path in [log("a"), log("b"), log("c"), relays_log] {
        assert_eq!(replay(&path, Sum::default()), (Verdict::Ok, 1200, 6201), "{}", path.display());
    }
    let (verdict, tick, _) = replay(&log("a"), Sum { slips_on: Some(77), ..Sum::default() });
    assert!(matches!((verdict, tick), (Verdict::Diverged(_), 77)));
    let other = TurnLog::new(LogReader::new(File::open(log("a")).unwrap()).unwrap(), "chess", 3);
    assert_says(other.err().unwrap(), &["\"sum\"", "\"chess\""]);
}

#[test]
fn a_player_whose_hash_is_outvoted_is_repaired_from_the_others_snapshots() {
    let relay = Relay::start(config()).unwrap();
    let mut machines = vec![Machine::new(TurnStream::host(relay.address(), setup(3, 1500), Options::new()))];
    let invite = machines[0].stream.invites().unwrap().play().clone();
    machines.extend([1, 2].map(|_| Machine::new(TurnStream::connect(&invite, "sum", 3, Options::new()))));
    machines[2].game.slips_on = Some(50);
    run_until(&mut machines, |it| it.stream.status() == Status::Finished);
    assert!(machines.iter().all(|it| it.game.total == 1501));
    assert_eq!(machines[2].game.restores, 1);
    assert!(std::iter::from_fn(|| machines[2].stream.poll_notice()).any(|it| it == Notice::Repairing(Tick::new(50))));
}

#[test]
fn a_call_out_of_turn_is_refused_and_the_match_goes_on() {
    let mut stream = TurnStream::alone(setup(1, 100), Options::new()).unwrap();
    let (mut ledger, mut stranger) = (Ledger::new(PlayerSet::EMPTY), Ledger::new(PlayerSet::EMPTY));
    let mut times = (0..).map(Duration::from_millis);
    assert_eq!(stream.poll(Duration::ZERO, &mut ledger).unwrap(), Some(Due::Start));
    assert_says(stream.end_turn(&mut ledger, 0, None).unwrap_err(), &["no turn"]);
    assert_says(stream.finish().unwrap_err(), &["during a turn"]);
    times.find_map(|now| stream.poll(now, &mut ledger).unwrap());
    assert_says(stream.poll(Duration::ZERO, &mut ledger).unwrap_err(), &["not been ended"]);
    assert_says(stream.end_turn(&mut stranger, 0, None).unwrap_err(), &["ledger"]);
    stream.finish().unwrap();
    stream.end_turn(&mut ledger, 0, None).unwrap();
    assert_eq!(stream.poll(times.next().unwrap(), &mut ledger).unwrap(), None);
    assert_eq!(stream.status(), Status::Finished);
}

#[test]
fn a_ledger_loads_as_it_was_saved_and_a_damaged_one_is_refused_or_harmless() {
    let scenes = intercut_client::load_map("toll").unwrap().scenes().clone();
    let mut ledger = Ledger::new(PlayerSet::from_bits(3)).with_newest_rules(5);
    ledger.begin_tick();
    for id in ["parley", "sighting", "purse"] {
        ledger.play(scenes.get(id).unwrap().rule(), PlayerSet::ALL).unwrap();
    }
    let (saved, hash) = (ledger.save(), ledger.state_hash());
    assert_eq!(Ledger::load(&saved).unwrap(), ledger);
    ledger.begin_tick();
    assert_ne!(ledger.state_hash(), hash);
    assert!((0..saved.len()).all(|length| Ledger::load(&saved[..length]).is_err()));

    let mut rng = Rng::new(19);
    for _ in 0..5000 {
        let mut bytes = saved.clone();
        bytes[rng.next_u64() as usize % saved.len()] = [0, 1, 2, 9, 255][rng.next_u64() as usize % 5];
        let Ok(mut ledger) = Ledger::load(&bytes) else { continue };
        for action in [ViewerAction::Vote(1), ViewerAction::Reached(1), ViewerAction::Skip] {
            ledger.begin_tick();
            for playing in ledger.playings().to_vec() {
                for player in PlayerSet::ALL.iter() {
                    ledger.command(player, ViewerCommand::new(&playing, action));
                }
            }
            ledger.end_records();
        }
        ledger.stop_all();
        assert!(ledger.is_idle());
    }
}
