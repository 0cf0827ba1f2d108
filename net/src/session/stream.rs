//! All of a client that needs no knowledge of its game.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::path::Path;
use std::time::Duration;

use intercut_sim::{PlayerId, Skips, StateHash, Tick};

use super::conversation::Entry;
use super::files::Files;
use super::polling::Awaited;
use super::recent::Recent;
use super::seat_file::SeatFile;
use super::viewing::Viewing;
use super::{Link, MAX_NOTICES, Notice, SessionError, Status};
use crate::keyframe::{Checkpoint, Keyframe};
use crate::{Desync, Invites, MatchId, MatchSetup, Occupant, Pause, Speed};

/// What drives a link, by a clock of its own.
pub(crate) trait Transport: Send + Sync {
    /// The time on the link's clock.
    fn now(&self) -> Duration;

    /// There may be something to send.
    fn wake(&self) {}

    /// Takes the caller's time before each step. A transport with no thread does its work here.
    fn advance(&mut self, _given: Duration) {}

    /// How long a wait may last, if only [`advance`](Self::advance) can bring news.
    fn idle_for(&self) -> Option<Duration> {
        None
    }
}

/// One client in a match of a game that runs its own state, perhaps in another language. A Rust
/// [`Game`](intercut_sim::Game) uses a [`Session`](super::Session), which is built on this.
///
/// Orders are opaque bytes, and the game reports its own hashes and snapshots. On each frame, [`poll`](Self::poll) until
/// nothing is due, and answer each turn with [`end_turn`](Self::end_turn). Dropping it says goodbye.
pub struct TurnStream {
    pub(super) link: Link,
    pub(super) transport: Option<Box<dyn Transport>>,
    id: MatchId,
    pub(super) setup: MatchSetup,
    pub(super) seat: Option<PlayerId>,
    pub(super) invites: Option<Invites>,
    pub(super) skips: Skips,
    pub(super) viewing: Viewing,
    /// Where the match starts, where the game is, and the first tick that it ran since it was last restored.
    pub(super) start: Checkpoint,
    pub(super) checkpoint: Checkpoint,
    pub(super) ran_from: Tick,
    /// The state that a returning player goes on from, until the game has taken it.
    pub(super) own_keyframe: Option<Keyframe>,
    /// What the game last said of its state.
    pub(super) hash: StateHash,
    pub(super) is_finished: bool,
    pub(super) awaited: Awaited,
    pub(super) recent: Recent,
    /// Bad ticks whose state has yet to be kept, and the last that was.
    pub(super) suspects: BTreeSet<Tick>,
    pub(super) evidence: Option<(Tick, Vec<u8>)>,
    pub(super) files: Files,
    /// The names that are in the log.
    pub(super) named: BTreeMap<PlayerId, String>,
    notices: VecDeque<Notice>,
    pub(super) pace: (Speed, Option<Pause>),
    pub(super) occupants: Vec<Occupant>,
    pub(super) desyncs: Vec<Desync>,
    pub(super) is_live: bool,
    /// Whether this step is the one on which it caught up.
    pub(super) has_come_live: bool,
    pub(super) status: Status,
    pub(super) failure: Option<SessionError>,
    /// The link's time at the last step.
    pub(super) now: Duration,
    pub(super) fraction: f32,
}

impl TurnStream {
    pub(super) fn new(
        link: Link,
        entry: Entry,
        invites: Option<Invites>,
        mut files: Files,
    ) -> Result<Self, SessionError> {
        let Entry { id, setup, header } = entry;
        let start = setup.start_checkpoint(&header);
        let conversation = link.lock();
        // A returning player goes on from the last keyframe in their log, unless the relay has already said otherwise.
        let newest = conversation.keyframe_cache.recent.front();
        let own_keyframe = newest.filter(|_| conversation.restart.is_none()).map(|it| it.keyframe.clone());
        let ticket = conversation.ticket;
        drop(conversation);
        if let Some(ticket) = ticket {
            files.note(|seat_file| seat_file.note_ticket(ticket));
        }
        files.log(|journal| journal.start(setup.protocol(), &header, start))?;
        let checkpoint = own_keyframe.as_ref().map_or(start, |own| own.checkpoint);
        Ok(Self {
            link,
            transport: None,
            id,
            pace: (setup.speed(), None),
            setup,
            seat: ticket.map(|ticket| ticket.seat),
            invites,
            skips: files.seat_file.as_ref().map(SeatFile::skips).unwrap_or_default(),
            viewing: Viewing::default(),
            start,
            checkpoint,
            ran_from: checkpoint.next,
            own_keyframe,
            hash: StateHash::from_bits(0),
            is_finished: false,
            awaited: Awaited::FirstPoll,
            recent: Recent::default(),
            suspects: BTreeSet::new(),
            evidence: None,
            files,
            named: BTreeMap::new(),
            notices: VecDeque::new(),
            occupants: Vec::new(),
            desyncs: Vec::new(),
            is_live: false,
            has_come_live: false,
            status: Status::Lobby,
            failure: None,
            now: Duration::ZERO,
            fraction: 0.0,
        })
    }

    pub(crate) fn with_transport(mut self, transport: impl Transport + 'static) -> Self {
        self.transport = Some(Box::new(transport));
        self
    }

    /// Says goodbye, and closes this client's log. Dropping it does the same, but hides any error.
    pub fn leave(&mut self) -> Result<(), SessionError> {
        self.link.lock().say_goodbye();
        self.wake();
        if self.status != Status::Finished {
            self.status = Status::Closed;
        }
        self.files.close(None, false)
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

    /// Where it stood at its last poll.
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
    pub(super) fn desync_state(&self) -> Option<(Tick, &[u8])> {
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

    /// How fast the match's clock is running on this screen, for the view: its speed as a factor, or 0 while it stands still.
    pub fn clock_rate(&self) -> f32 {
        let runs = matches!(self.status, Status::Playing | Status::CatchingUp | Status::Confirming | Status::Finished);
        if runs { f32::from(self.speed().percent()) / 100.0 } else { 0.0 }
    }

    /// Why the match stands still, if it does.
    pub fn pause(&self) -> Option<Pause> {
        self.pace.1
    }

    /// The next thing that a poll has found to tell the player.
    pub fn poll_notice(&mut self) -> Option<Notice> {
        self.notices.pop_front().or_else(|| self.files.trouble.take().map(Notice::Unsaved))
    }

    pub(super) fn notify(&mut self, notice: Notice) {
        self.notices.drain(..(self.notices.len() + 1).saturating_sub(MAX_NOTICES));
        self.notices.push_back(notice);
    }

    pub(super) fn wake(&self) {
        if let Some(transport) = &self.transport {
            transport.wake();
        }
    }
}

impl Drop for TurnStream {
    fn drop(&mut self) {
        if let Err(error) = self.leave() {
            tracing::error!(%error);
        }
    }
}
