//! A whole match with every kind of fault, all drawn from one seed, and what must hold after it.

mod checks;
mod failover;
mod story;

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::time::Duration;

use intercut_net::relay::{Output, Terms};
use intercut_net::{Invites, Link, MatchSetup, Notice, Options, Speed};
use intercut_sim::{PlayingId, Rng, Tick};

pub use self::failover::simulate_failover;
use self::story::Viewer;
use crate::network::{Network, Peer, UP, Weather, address, spare_address};
use crate::theatre::{Cue, Theatre};

const LAST_TICK: u32 = 1500;
/// Nothing more goes wrong once the match has got this far, or has run this long, so that everyone can finish.
const CALM_FROM: (u32, Duration) = (1050, Duration::from_secs(150));
const STEPS_PER_SECOND: u32 = 200;

/// A bug to plant, which the simulator must find.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bug {
    /// After a new connection, a client numbers its commands one too high, so that the relay takes one twice.
    Renumbering,
    /// A screen never sends its commands.
    MuteScreen,
    /// While the first relay is cut off from its spare, it takes all that it sends for acknowledged.
    SplitBrain,
}

/// How often each kind of fault struck, and each kind of recovery followed.
pub type Census = BTreeMap<&'static str, u64>;

/// What one machine is doing.
#[derive(Default)]
struct Machine {
    /// When its present fault ends.
    trouble_until: Option<Duration>,
    /// How many orders each of its processes has given.
    orders: Vec<u32>,
    viewer: Viewer,
}

struct Run<'a> {
    network: Network<Theatre>,
    machines: Vec<Machine>,
    humans: usize,
    folder: &'a Path,
    rng: Rng,
    census: Census,
    relay_back_at: Option<Duration>,
    disk_back_at: Option<Duration>,
    /// The log's length at the last two syncs. Only what was synced outlasts a power cut.
    synced: [usize; 2],
    /// Whether the match has engine rules 2, and all that they bring.
    has_story: bool,
    has_spare: bool,
    last_tick: u32,
}

/// Plays the match that a seed describes. One in four has engine rules 1, and the rest have rules 2. A failure names the seed.
pub fn simulate(seed: u64, bug: Option<Bug>) -> Result<Census, String> {
    run_seed(seed, |run| run.play(bug))
}

fn run_seed(seed: u64, play: impl FnOnce(Run<'_>) -> Census) -> Result<Census, String> {
    let folder = tempfile::tempdir().unwrap();
    catch_unwind(AssertUnwindSafe(|| play(Run::new(seed, folder.path())))).map_err(|panic| {
        let why = panic.downcast_ref::<String>().map_or("an assertion failed", String::as_str);
        format!("seed {seed} fails: {why}")
    })
}

impl<'a> Run<'a> {
    fn new(seed: u64, folder: &'a Path) -> Self {
        let network = Network::new(Terms::new(), seed);
        let (mut rng, census) = (Rng::new(!seed), Census::new());
        let humans = 1 + rng.below(5) as usize;
        let (relay_back_at, disk_back_at) = (None, None);
        Self {
            network,
            machines: Vec::new(),
            humans,
            folder,
            rng,
            census,
            relay_back_at,
            disk_back_at,
            synced: [0; 2],
            has_story: !seed.is_multiple_of(4),
            has_spare: false,
            last_tick: LAST_TICK,
        }
    }

    fn play(mut self, bug: Option<Bug>) -> Census {
        self.gather();
        let mut is_calm = false;
        for step in 0.. {
            let head = self.network.peers.iter().map(|peer| peer.next_tick()).max().unwrap();
            is_calm |= head >= CALM_FROM.0 || self.network.now >= CALM_FROM.1;
            if step % STEPS_PER_SECOND == 0 && self.relay_back_at.is_none() {
                self.synced = [self.synced[1], self.network.relay.disk.length()];
            }
            self.trouble_the_relay(is_calm);
            for peer in 0..self.machines.len() {
                self.trouble(peer, is_calm);
                self.act(peer, is_calm, bug);
            }
            if is_calm && self.relay_back_at.is_none() && self.machines.iter().all(|it| it.trouble_until.is_none()) {
                break;
            }
            self.network.step();
        }
        self.network.relay.disk.set_room(None);
        // The match is long enough for everyone to be back before its end, but for those who wait out a repair.
        self.play_out();
        self.network.run_out();
        let log = self.network.relay.disk.bytes();
        self.check(&log, |_| true);
        self.census
    }

    /// Runs with no more faults until every client is done.
    fn play_out(&mut self) {
        self.network.run_until(|network| {
            for (peer, machine) in network.peers.iter_mut().zip(&mut self.machines).filter(|it| !it.0.is_done()) {
                peer.session.iter_mut().for_each(|session| machine.viewer.follow(session, &mut self.rng, true));
            }
            network.peers.iter().all(Peer::is_done)
        });
    }

    fn gather(&mut self) {
        let (rng, last_tick) = (&mut self.rng, self.last_tick);
        let mut timetable = story::timetable(rng, last_tick, self.has_story);
        timetable.extend((0..last_tick).step_by(50).map(|tick| (tick, Cue::Digest)));
        let finishes = rng.chance(1, 2);
        timetable.extend(finishes.then_some((last_tick, Cue::Finish)));
        let scenario = Theatre::scenario(self.humans, &timetable).with_seed(rng.below(1000).into());
        let setup = MatchSetup::new(scenario.with_scenes(story::rules().filter(|_| self.has_story)));
        let setup = if finishes { setup } else { setup.with_last_tick(Tick::new(last_tick)) };
        self.network.records = false;
        self.network.add(Link::host::<Theatre>(&address(), setup, self.options(0)).unwrap());
        for peer in 1..self.humans + self.rng.below(3) as usize {
            let link = self.link(peer);
            // The odd one in a match with a spare cannot follow it there, like a client of 0.1.
            let can_follow = !self.has_spare || self.rng.chance(9, 10);
            self.network.add_with(link, |peer| peer.can_follow = can_follow);
        }
        for peer in &mut self.network.peers {
            let millis = |rng: &mut Rng, most| Duration::from_millis(rng.below(most).into());
            let (rng, loss) = (&mut self.rng, [0, 0, 2, 10, 20]);
            peer.weather = Weather {
                delay: millis(rng, 150),
                jitter: millis(rng, 60),
                loss: loss[rng.below(5) as usize],
                burst: rng.below(4),
                duplication: rng.below(10),
                is_cut_off: false,
            };
            peer.drift = rng.below(4001) as i32 - 2000;
            self.machines.push(Machine { orders: vec![0], ..Machine::default() });
        }
        self.synced = [self.network.relay.disk.length(); 2];
    }

    fn options(&self, peer: usize) -> Options {
        let options = Options::new().with_name(peer.to_string()).with_state(self.folder.join("state"));
        // Odd players learn of the spare only from the relay.
        let is_told = self.has_spare && (peer.is_multiple_of(2) || peer >= self.humans);
        let options = if is_told { options.with_spare(spare_address()) } else { options };
        // Every third keeps no log of its own choosing.
        if peer % 3 == 2 { options } else { options.with_log(self.folder.join(format!("{peer}.iclog"))) }
    }

    fn link(&self, peer: usize) -> Link {
        let invite = self.network.invite(if peer < self.humans { Invites::play } else { Invites::spectate });
        Link::join::<Theatre>(&invite, self.options(peer)).unwrap()
    }

    /// Whether something that comes once in so many seconds comes on this step.
    fn strikes(&mut self, what: &'static str, seconds: u32) -> bool {
        let strikes = self.rng.chance(1, seconds * STEPS_PER_SECOND);
        *self.census.entry(what).or_default() += u64::from(strikes);
        strikes
    }

    fn soon(&mut self, most_millis: u32) -> Option<Duration> {
        Some(self.network.now + Duration::from_millis(self.rng.below(most_millis).into()))
    }

    fn trouble_the_relay(&mut self, is_calm: bool) {
        let now = self.network.now;
        if self.disk_back_at.take_if(|at| now >= *at).is_some() {
            self.network.relay.disk.set_room(None);
        }
        if self.relay_back_at.take_if(|at| now >= *at).is_some() {
            self.network.restart_relay();
            self.synced = self.synced.map(|length| length.min(self.network.relay.disk.length()));
        }
        if is_calm || self.relay_back_at.is_some() {
            return;
        }
        let is_power_cut = self.strikes("power cuts", 60);
        if is_power_cut || self.strikes("relay kills", 60) {
            self.network.kill_relay();
            let unsynced = (self.network.relay.disk.length() - self.synced[0]) as u32;
            let lost = if is_power_cut { self.rng.below(unsynced + 1) } else { 0 };
            self.network.relay.disk.cut(self.network.relay.disk.length() - lost as usize);
            self.relay_back_at = self.soon(4000);
        } else if self.strikes("full disks", 120) {
            self.network.relay.disk.set_room(Some(self.rng.below(40) as usize));
            self.disk_back_at = self.soon(4000);
        }
    }

    fn trouble(&mut self, index: usize, is_calm: bool) {
        let (now, peer) = (self.network.now, &mut self.network.peers[index]);
        if peer.error.is_some() && peer.session.is_none() && (peer.can_follow || !is_calm) {
            // A client that never got in gives up at once, and its player runs the command again.
            self.network.crash(index);
            self.machines[index].trouble_until = self.soon(1000);
        } else if let Some(until) = self.machines[index].trouble_until {
            if now >= until && (peer.link.is_some() || self.relay_back_at.is_none()) {
                (peer.is_frozen, peer.weather.is_cut_off) = (false, false);
                if peer.link.is_none() {
                    let link = self.link(index);
                    self.network.revive(index, link);
                    self.machines[index].orders.push(0);
                    self.machines[index].viewer = Viewer::default();
                } else if peer.session.is_some() {
                    self.machines[index].trouble_until = None;
                }
            }
        } else if is_calm || peer.is_done() {
            // Nothing new goes wrong.
        } else if self.strikes("client crashes", 90) {
            let log = self.network.session(index).log_path().map(Path::to_owned);
            self.network.crash(index);
            // A pledge with no turns to back it, and no first relay, rightly keeps the spare from ending the match otherwise.
            let may_have_pledged = self.has_spare && self.network.peers[index].next_tick() > self.last_tick;
            if self.rng.chance(1, 3) && !may_have_pledged {
                log.inspect(|log| std::fs::remove_file(log).unwrap());
            }
            self.machines[index].trouble_until = self.soon(6000);
        } else if self.strikes("partitions", 60) {
            self.network.peers[index].weather.is_cut_off = true;
            self.machines[index].trouble_until = self.soon(7000);
        } else if self.strikes("freezes", 90) {
            self.network.peers[index].is_frozen = true;
            self.machines[index].trouble_until = self.soon(4000);
        } else if self.strikes("changes of address", 90) {
            self.network.sever(index);
        }
    }

    fn act(&mut self, index: usize, is_calm: bool, bug: Option<Bug>) {
        let peer = &mut self.network.peers[index];
        let is_idle = peer.is_frozen || peer.is_done();
        let Some(session) = peer.session.as_mut().filter(|_| !is_idle) else { return };
        let viewer = &mut self.machines[index].viewer;
        viewer.is_mute = bug == Some(Bug::MuteScreen);
        viewer.follow(session, &mut self.rng, is_calm);
        if is_calm {
            return;
        }
        if bug == Some(Bug::Renumbering) && peer.notices.contains(&Notice::Reconnected) {
            peer.tamper[UP] = Some(Box::new(renumber));
        }
        if index < self.humans && self.rng.chance(1, 60) {
            let (process, given) =
                (self.machines[index].orders.len() - 1, self.machines[index].orders.last_mut().unwrap());
            let padding = if self.rng.chance(1, 50) { self.rng.below(5000) } else { self.rng.below(20) };
            let order = [&[process as u8][..], &given.to_le_bytes(), &vec![0; padding as usize]].concat();
            *given += u32::from(self.network.session(index).order(&order).is_ok());
        }
        if self.strikes("skips", 6) {
            self.skip(index);
        }
        // These may be declined, or find no connection.
        if self.strikes("pauses", 200) {
            let _ = self.network.session(index).request_pause();
        } else if self.network.session(index).pause().is_some() && self.rng.chance(1, 400) {
            let _ = self.network.session(index).request_resume();
        } else if self.strikes("changes of speed", 200) {
            let speed = Speed::from_percent([75, 100, 130][self.rng.below(3) as usize]).unwrap();
            let _ = self.network.session(index).request_speed(speed);
        }
    }

    /// Whether a machine's screen is locked, and the playing that it could skip.
    fn screen(&mut self, index: usize) -> (bool, Option<PlayingId>) {
        self.machines[index].viewer.look(self.network.peers[index].session.as_mut().unwrap())
    }

    fn skip(&mut self, index: usize) {
        if let (_, Some(playing)) = self.screen(index) {
            self.network.session(index).skip(playing);
            assert!(!self.screen(index).0, "machine {index} is still locked after its skip");
        }
    }
}

/// Adds one to the first command's number in a datagram.
fn renumber(output: Output) -> Output {
    let Output::Datagram(mut bytes) = output else { return output };
    let at = (1..bytes.len()).find(|at| bytes[*at] < 0x80).unwrap() + 1;
    bytes[at] += u8::from(bytes[at] & 0x7f < 0x7f);
    Output::Datagram(bytes)
}
