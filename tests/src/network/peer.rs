//! One client's machine.

use std::time::Duration;

use intercut_net::relay::Output;
use intercut_net::{Link, Notice, Session, SessionError, Status};
use intercut_sim::{Change, Game, StateHash};

use super::Weather;

/// Changes what is on its way.
pub type Tamper = Box<dyn FnMut(Output) -> Output>;

/// A client, and its link to the relay.
pub struct Peer<G: Game> {
    /// Its half of the protocol, until it crashes.
    pub link: Option<Link>,
    /// Its session, once it is let in.
    pub session: Option<Session<G>>,
    /// What ended it.
    pub error: Option<SessionError>,
    /// Its hash after each tick, as it last ran it. It has none for ticks that it leapt over.
    pub hashes: Vec<Option<StateHash>>,
    /// Every change in its ledger, and the tick.
    pub changes: Vec<(u32, Change)>,
    /// All that it has been told.
    pub notices: Vec<Notice>,
    /// How many steps of the network found its session stalled, and the longest time between two of its ticks.
    pub stalls: usize,
    #[allow(missing_docs)]
    pub longest_gap: Duration,
    /// Its link.
    pub weather: Weather,
    /// How much faster than the relay's its clock runs, in parts per million.
    pub drift: i32,
    /// Its game does not update, though its link lives.
    pub is_frozen: bool,
    /// What happens to all that it sends, and is sent.
    pub tamper: [Option<Tamper>; 2],
    /// Everything that it has sent, and been sent, if the network records that.
    pub traffic: [Vec<Output>; 2],
    /// Whether its transport would dial a spare. That of 0.1 would not.
    pub can_follow: bool,
    /// When the connections that it is dialling will be up: to the first relay, and to the spare.
    pub(super) dialled_by: [Option<Duration>; 2],
    last_tick: Option<Duration>,
}

impl<G: Game> Peer<G> {
    pub(super) fn new(link: Link) -> Self {
        Self {
            link: Some(link),
            session: None,
            error: None,
            hashes: Vec::new(),
            changes: Vec::new(),
            notices: Vec::new(),
            stalls: 0,
            longest_gap: Duration::ZERO,
            weather: Weather { delay: Duration::from_millis(10), ..Weather::default() },
            drift: 0,
            is_frozen: false,
            tamper: [None, None],
            traffic: Default::default(),
            can_follow: true,
            dialled_by: [None; 2],
            last_tick: None,
        }
    }

    /// The next tick that it will step.
    pub fn next_tick(&self) -> u32 {
        self.hashes.len() as u32
    }

    /// Whether it has finished, failed, left or crashed.
    pub fn is_done(&self) -> bool {
        self.error.is_some()
            || self.link.is_none()
            || self.session.as_ref().is_some_and(|it| matches!(it.status(), Status::Finished | Status::Closed))
    }

    /// Whether it has a session that has caught up.
    pub fn is_live(&self) -> bool {
        self.session.as_ref().is_some_and(Session::is_live)
    }

    /// The relay's time on its own clock.
    pub(super) fn clock(&self, now: Duration) -> Duration {
        now.mul_f64(1.0 + f64::from(self.drift) * 1e-6)
    }

    pub(super) fn update(&mut self, now: Duration) -> Result<(), SessionError> {
        let clock = self.clock(now);
        if let (None, Some(link)) = (&self.session, &self.link) {
            self.session = link.poll_session()?;
        }
        let Some(session) = self.session.as_mut().filter(|_| !self.is_frozen) else { return Ok(()) };
        self.stalls += usize::from(session.status() == Status::Stalled);
        let updated = session.update(clock, |sim| {
            let tick = sim.tick().get();
            self.longest_gap = self.longest_gap.max(now - self.last_tick.replace(now).unwrap_or(now));
            self.hashes.resize(tick as usize, None);
            self.hashes.push(Some(sim.hash()));
            self.changes.truncate(self.changes.partition_point(|change| change.0 < tick));
            self.changes.extend(sim.ledger().changes().iter().map(|change| (tick, change.clone())));
        });
        self.notices.extend(std::iter::from_fn(|| session.poll_notice()));
        updated
    }
}
