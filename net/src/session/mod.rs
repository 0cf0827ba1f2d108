//! A player's side of a match.

mod conversation;
mod error;
mod files;
mod hearing;
mod inbox;
mod journal;
mod keyframe_cache;
mod link;
mod notice;
mod options;
mod outbox;
mod pacer;
mod recent;
mod recovered_log;
mod requests;
mod restoring;
mod seat_file;
mod stepping;
mod viewing;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::path::Path;
use std::time::Duration;

use intercut_sim::{Game, Ledger, PlayerId, Simulation, Skips, Tick};

pub use error::{OrderError, SessionError};
pub use link::Link;
pub use notice::Notice;
pub use options::Options;

use crate::keyframe::Checkpoint;
use crate::{Desync, Invites, MatchId, MatchSetup, Occupant, Pause, Speed};

/// Notices that nobody takes are dropped, the oldest first.
const MAX_NOTICES: usize = 1024;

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
    /// The match stands still. [`Session::pause`] says why.
    Paused,
    /// The relay is out of reach, and is being dialled again.
    Reconnecting,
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
    viewing: viewing::Viewing,
    /// Where the match starts, where the simulation is, and the first tick that it ran since it was last restored.
    start: Checkpoint,
    checkpoint: Checkpoint,
    ran_from: Tick,
    recent: recent::Recent,
    /// Bad ticks whose state has yet to be kept, and the last that was.
    suspects: BTreeSet<Tick>,
    evidence: Option<(Tick, Vec<u8>)>,
    files: files::Files,
    /// The names that are in the log.
    named: BTreeMap<PlayerId, String>,
    notices: VecDeque<Notice>,
    pace: (Speed, Option<Pause>),
    occupants: Vec<Occupant>,
    desyncs: Vec<Desync>,
    is_live: bool,
    status: Status,
    failure: Option<SessionError>,
    /// The link's time at the last step.
    now: Duration,
    fraction: f32,
}

impl<G: Game> Session<G> {
    fn new(
        link: Link,
        entry: conversation::Entry,
        invites: Option<Invites>,
        mut files: files::Files,
    ) -> Result<Self, SessionError> {
        let conversation::Entry { id, setup, header } = entry;
        let mut sim = setup.start()?;
        let start = setup.start_checkpoint(&header);
        let conversation = link.lock();
        // A returning player goes on from the last keyframe in their log, unless the relay has already said otherwise.
        let own = conversation
            .keyframe_cache
            .recent
            .front()
            .filter(|_| conversation.restart.is_none())
            .map(|it| it.keyframe.clone());
        let ticket = conversation.ticket;
        drop(conversation);
        if let Some(ticket) = ticket {
            files.note(|seat_file| seat_file.note_ticket(ticket));
        }
        files.log(|journal| journal.start(setup.protocol(), &header, start))?;
        own.iter().try_for_each(|own| own.packed.restore(&mut sim, own.checkpoint.next))?;
        let checkpoint = own.map_or(start, |own| own.checkpoint);
        Ok(Self {
            link,
            transport: None,
            id,
            pace: (setup.speed(), None),
            setup,
            seat: ticket.map(|ticket| ticket.seat),
            invites,
            sim,
            skips: files.seat_file.as_ref().map(seat_file::SeatFile::skips).unwrap_or_default(),
            viewing: Default::default(),
            start,
            checkpoint,
            ran_from: checkpoint.next,
            recent: Default::default(),
            suspects: BTreeSet::new(),
            evidence: None,
            files,
            named: BTreeMap::new(),
            notices: VecDeque::new(),
            occupants: Vec::new(),
            desyncs: Vec::new(),
            is_live: false,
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

    /// Says goodbye, and closes this client's log. Dropping the session does the same, but hides any error.
    pub fn leave(&mut self) -> Result<(), SessionError> {
        self.link.lock().say_goodbye();
        self.wake();
        if self.status != Status::Finished {
            self.status = Status::Closed;
        }
        self.files.close(None, false)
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

    /// The last bad tick, and this machine's snapshot from it. The log holds that too. If the news took so long that the
    /// state was gone, the snapshot is the earliest one since.
    pub fn desync_state(&self) -> Option<(Tick, &[u8])> {
        self.evidence.as_ref().map(|(tick, snapshot)| (*tick, &snapshot[..]))
    }

    /// Where this client's log is, while it has one.
    pub fn log_path(&self) -> Option<&Path> {
        self.files.log_path()
    }

    /// Whether the game has caught up with the match. Until it has, its ticks are the past: play no sound for them.
    pub fn is_live(&self) -> bool {
        self.is_live
    }

    /// How fast the match runs now.
    pub fn speed(&self) -> Speed {
        self.pace.0
    }

    /// Why the match stands still, if it does.
    pub fn pause(&self) -> Option<Pause> {
        self.pace.1
    }

    /// The next thing that an update has found to tell the player.
    pub fn poll_notice(&mut self) -> Option<Notice> {
        self.notices.pop_front().or_else(|| self.files.trouble.take().map(Notice::Unsaved))
    }

    fn notify(&mut self, notice: Notice) {
        self.notices.drain(..(self.notices.len() + 1).saturating_sub(MAX_NOTICES));
        self.notices.push_back(notice);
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
