//! A player's side of a match.

mod conversation;
mod error;
mod inbox;
mod journal;
mod link;
mod options;
mod outbox;
mod pacer;
mod stepping;

use std::time::Duration;

use intercut_sim::{Game, Ledger, PlayerId, PlayingId, Simulation, Skips, encode_order};

pub use error::{OrderError, SessionError};
pub use link::Link;
pub use options::Options;

use crate::turn::Command;
use crate::{Desync, Invites, MatchId, MatchSetup, Occupant};

/// Where a session stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// The relay is waiting for players.
    Lobby,
    /// Ticks run as they fall due.
    Playing,
    /// The next turn is overdue.
    Stalled,
    /// The game is well behind the relay, and runs as fast as it can.
    CatchingUp,
    /// The game has finished here, and the other players' hashes are awaited.
    Confirming,
    /// Everyone agrees on the end.
    Finished,
    /// This client has left, or [`Session::update`] has given an error.
    Closed,
}

/// A thread that drives a link by a clock of its own.
pub(crate) trait Transport: Send {
    /// The time on the link's clock.
    fn now(&self) -> Duration;
    /// There may be something to send.
    fn wake(&self);
}

/// One client in one match: its simulation, kept in step with the relay's turns.
///
/// It needs no async runtime, and a frame that takes long never costs the connection. Dropping it says goodbye.
pub struct Session<G: Game> {
    link: Link,
    transport: Option<Box<dyn Transport>>,
    id: MatchId,
    setup: MatchSetup,
    seat: Option<PlayerId>,
    invites: Option<Invites>,
    sim: Simulation<G>,
    skips: Skips,
    journal: journal::Journal,
    occupants: Vec<Occupant>,
    desyncs: Vec<Desync>,
    said_ready: bool,
    status: Status,
    failure: Option<SessionError>,
    /// The link's time at the last step.
    now: Duration,
    fraction: f32,
}

impl<G: Game> Session<G> {
    fn new(
        link: Link,
        welcome: conversation::Welcome,
        invites: Option<Invites>,
        log: Option<journal::Claim>,
    ) -> Result<Self, SessionError> {
        let conversation::Welcome { seat, id, setup, header } = welcome;
        Ok(Self {
            sim: Simulation::start(setup.scenario())?,
            journal: log.map(|claim| claim.start(&header)).transpose()?.unwrap_or_default(),
            link,
            transport: None,
            id,
            setup,
            seat,
            invites,
            skips: Skips::new(),
            occupants: Vec::new(),
            desyncs: Vec::new(),
            said_ready: false,
            status: Status::Lobby,
            failure: None,
            now: Duration::ZERO,
            fraction: 0.0,
        })
    }

    #[cfg(feature = "quic")]
    pub(crate) fn with_transport(mut self, transport: impl Transport + 'static) -> Self {
        self.transport = Some(Box::new(transport));
        self
    }

    /// Sends an order. It is applied exactly once, in order, on the same tick everywhere.
    pub fn order(&mut self, order: &G::Order) -> Result<(), OrderError> {
        self.seat.ok_or(OrderError::Spectator)?;
        if self.link.lock().is_closed() {
            return Err(OrderError::Closed);
        }
        if self.send(Command::Order(encode_order::<G>(order)?)) { Ok(()) } else { Err(OrderError::Backlog) }
    }

    /// Skips a playing. It shows in [`skips`](Self::skips) at once, which frees this screen, and then travels
    /// as an order does. A repeat, or a skip of what cannot be skipped, does nothing.
    pub fn skip(&mut self, playing: PlayingId) {
        let is_skippable = self.ledger().playing(playing).is_some_and(|playing| playing.scene().skippable());
        if is_skippable && self.skips.insert(playing) && self.seat.is_some() {
            self.send(Command::Skip(playing));
        }
    }

    /// Says goodbye, and closes this client's log. Dropping the session does the same, but hides any error.
    pub fn leave(&mut self) -> Result<(), SessionError> {
        self.link.lock().say_goodbye();
        self.wake();
        if self.status != Status::Finished {
            self.status = Status::Closed;
        }
        self.journal.close(None)
    }

    /// The game and its ledger.
    pub fn simulation(&self) -> &Simulation<G> {
        &self.sim
    }

    /// The game's state.
    pub fn game(&self) -> &G {
        self.sim.game()
    }

    /// What is playing, and for whom.
    pub fn ledger(&self) -> &Ledger {
        self.sim.ledger()
    }

    /// The skips made on this machine.
    pub fn skips(&self) -> &Skips {
        &self.skips
    }

    /// How far the clock has gone from the last tick toward the next, from 0 to 1. Draw that far between the
    /// tick before and the last one.
    pub fn fraction(&self) -> f32 {
        self.fraction
    }

    /// Where the session stood at its last update.
    pub fn status(&self) -> Status {
        self.status
    }

    /// This client's seat. A spectator has none.
    pub fn seat(&self) -> Option<PlayerId> {
        self.seat
    }

    /// The match's id.
    pub fn match_id(&self) -> MatchId {
        self.id
    }

    /// What the host uploaded.
    pub fn setup(&self) -> &MatchSetup {
        &self.setup
    }

    /// The match's invites, which only its host is given.
    pub fn invites(&self) -> Option<&Invites> {
        self.invites.as_ref()
    }

    /// Who holds the human seats, as the relay last said.
    pub fn occupants(&self) -> &[Occupant] {
        &self.occupants
    }

    /// Every desync that the relay has told of.
    pub fn desyncs(&self) -> &[Desync] {
        &self.desyncs
    }

    fn send(&mut self, command: Command) -> bool {
        let had_room = self.link.lock().command(command);
        self.wake();
        had_room
    }

    fn wake(&self) {
        if let Some(transport) = &self.transport {
            transport.wake();
        }
    }
}

impl<G: Game> Drop for Session<G> {
    fn drop(&mut self) {
        if let Err(error) = self.leave() {
            tracing::error!(%error);
        }
    }
}
