//! A player's side of a match.

mod conversation;
mod error;
mod files;
mod following;
mod hearing;
mod inbox;
mod journal;
mod keyframe_cache;
mod link;
mod loopback;
mod notice;
mod options;
mod outbox;
mod pacer;
mod polling;
mod recent;
mod recovered_log;
mod requests;
mod restoring;
mod seat_file;
mod seat_folder;
mod spare_memory;
mod stepping;
mod stream;
mod tail;
mod viewing;

use std::path::Path;
use std::time::Duration;

use intercut_sim::{Game, Ledger, PlayerId, PlayingId, Simulation, Skips, Tick, ViewerCommand, encode_order};

pub use error::{OrderError, SessionError};
pub use link::Link;
pub use notice::Notice;
pub use options::Options;
pub use seat_file::SeatStore;
#[cfg(feature = "quic")]
pub(crate) use stream::Transport;
pub use stream::TurnStream;

use self::stepping::Work;
use crate::{Desync, Invites, MatchId, MatchSetup, Occupant, Pause, Speed};

/// Notices that nobody takes are dropped, the oldest first.
const MAX_NOTICES: usize = 1024;
/// The most ticks in one update, so that a client that is far behind still draws frames.
const TICKS_PER_UPDATE: usize = 40;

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

/// One client in one match: its simulation, kept in step with the relay's turns.
///
/// It needs no async runtime, and a frame that takes long never costs the connection. Dropping it says goodbye.
pub struct Session<G: Game> {
    stream: TurnStream,
    sim: Simulation<G>,
}

impl<G: Game> Session<G> {
    /// A match for one player, with no relay and no thread. Its clock is the `now` of each update. Any other human seats
    /// count as having left. It can pause without limit, and writes a log like any other.
    pub fn alone(setup: MatchSetup, options: Options) -> Result<Self, SessionError> {
        let link = Link::host::<G>(&loopback::address(), setup, options.without_state())?;
        Self::new(loopback::enter(link)?)
    }

    pub(crate) fn new(mut stream: TurnStream) -> Result<Self, SessionError> {
        let mut sim = stream.setup.start()?;
        if let Some(own) = stream.own_keyframe.take() {
            own.packed.restore(&mut sim, own.checkpoint.next)?;
        }
        stream.stand_at(sim.hash(), sim.is_finished());
        Ok(Self { stream, sim })
    }

    /// Runs every tick that is due, and calls `on_tick` after each. Call it once a frame. The first call tells
    /// the relay that this player is ready, so load what the match needs before it. After a return, a rollback or a
    /// repair, `on_tick` is also called on the restored state, whose tick does not follow the last.
    ///
    /// `now` is the time on the link's clock. A session on QUIC keeps that clock itself, and takes any value.
    /// An error ends the session, and every later call gives it again.
    pub fn update(&mut self, now: Duration, mut on_tick: impl FnMut(&Simulation<G>)) -> Result<(), SessionError> {
        for _ in 0..TICKS_PER_UPDATE {
            if !self.step(now)? {
                break;
            }
            on_tick(&self.sim);
        }
        Ok(())
    }

    /// As [`update`](Self::update), but runs at most one tick, and says whether it did.
    pub fn step(&mut self, now: Duration) -> Result<bool, SessionError> {
        self.try_step(now).inspect_err(|error| self.stream.fail(error))
    }

    fn try_step(&mut self, now: Duration) -> Result<bool, SessionError> {
        let before = self.stream.checkpoint;
        let has_moved = match self.stream.next_work(now, Some(self.sim.snapshot()))? {
            Work::Over => return Ok(false),
            Work::Nothing => false,
            Work::Turn(records) => {
                let spare = self.stream.recent.make_room(self.sim.snapshot().len());
                self.stream.recent.push(before, self.sim.step_and_swap(&records, spare));
                self.stream.ran(self.sim.hash(), self.sim.is_finished(), Some(self.sim.snapshot()))?;
                true
            }
            Work::Restart(restart) => {
                match &restart.to {
                    Some(kept) => kept.keyframe.packed.restore(&mut self.sim, kept.digest.next)?,
                    None => self.sim = self.stream.setup.start()?,
                }
                self.stream.stand_at(self.sim.hash(), self.sim.is_finished());
                self.stream.restarted(restart, self.sim.snapshot())?;
                self.sim.next_tick() > Tick::ZERO
            }
        };
        self.stream.settle(self.sim.ledger(), has_moved)?;
        Ok(has_moved)
    }

    /// Blocks until the next tick is due, something comes from the relay, or `most` has passed. It is for
    /// loops that have no frames to pace them, with a link that another thread drives.
    pub fn wait(&self, most: Duration) {
        self.stream.wait(most);
    }

    /// Sends an order. It is applied exactly once, in order, on the same tick everywhere. One that is given during a
    /// pause, or without a connection, waits.
    pub fn order(&mut self, order: &G::Order) -> Result<(), OrderError> {
        self.stream.may_order()?;
        self.stream.order(&encode_order::<G>(order)?)
    }

    /// Skips a playing. It shows in [`skips`](Self::skips) at once, which frees this screen, and then travels
    /// as an order does. A repeat, or a skip of what cannot be skipped, does nothing.
    pub fn skip(&mut self, playing: PlayingId) {
        self.stream.skip(self.sim.ledger(), playing);
    }

    /// Sends a viewer's command, unless it is on its way or would change nothing. So a frame's commands can be given on
    /// every frame. A spectator's skip frees their screen, and their other commands do nothing.
    pub fn command(&mut self, command: ViewerCommand) {
        self.stream.command(self.sim.ledger(), command);
    }

    /// Asks to pause the match, out of this player's budget. The answer comes as a [`Notice`].
    pub fn request_pause(&mut self) -> Result<(), OrderError> {
        self.stream.request_pause()
    }

    /// Ends any player's pause.
    pub fn request_resume(&mut self) -> Result<(), OrderError> {
        self.stream.request_resume()
    }

    /// Asks for another speed. Only the first connected seat may, and not in a matchmaker's match.
    pub fn request_speed(&mut self, speed: Speed) -> Result<(), OrderError> {
        self.stream.request_speed(speed)
    }

    /// Writes to everyone who is connected, or as a spectator to the other spectators. Chat is never logged.
    pub fn chat(&mut self, text: &str) -> Result<(), OrderError> {
        self.stream.chat(text)
    }

    /// Says goodbye, and closes this client's log. Dropping the session does the same, but hides any error.
    pub fn leave(&mut self) -> Result<(), SessionError> {
        self.stream.leave()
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
        self.stream.skips()
    }

    /// How far the clock has gone from the last tick toward the next, from 0 to 1. Draw that far between the
    /// tick before and the last one.
    pub fn fraction(&self) -> f32 {
        self.stream.fraction()
    }

    /// Where the session stood at its last update.
    pub fn status(&self) -> Status {
        self.stream.status()
    }

    /// This client's seat. A spectator has none.
    pub fn seat(&self) -> Option<PlayerId> {
        self.stream.seat()
    }

    /// The match's id.
    pub fn match_id(&self) -> MatchId {
        self.stream.match_id()
    }

    /// What the host uploaded.
    pub fn setup(&self) -> &MatchSetup {
        self.stream.setup()
    }

    /// The match's invites, which only its host is given.
    pub fn invites(&self) -> Option<&Invites> {
        self.stream.invites()
    }

    /// Who holds the human seats, as the relay last said.
    pub fn occupants(&self) -> &[Occupant] {
        self.stream.occupants()
    }

    /// Every desync that the relay has told of.
    pub fn desyncs(&self) -> &[Desync] {
        self.stream.desyncs()
    }

    /// The last bad tick, and this machine's snapshot from it. The log holds that too. If the news took so long that the
    /// state was gone, the snapshot is the earliest one since.
    pub fn desync_state(&self) -> Option<(Tick, &[u8])> {
        self.stream.desync_state()
    }

    /// Where this client's log is, while it has one.
    pub fn log_path(&self) -> Option<&Path> {
        self.stream.log_path()
    }

    /// Whether the game has caught up with the match. Until it has, its ticks are the past: play no sound for them.
    pub fn is_live(&self) -> bool {
        self.stream.is_live()
    }

    /// How fast the match runs now.
    pub fn speed(&self) -> Speed {
        self.stream.speed()
    }

    /// How fast the match's clock is running on this screen, for the view: its speed as a factor, or 0 while it stands still.
    pub fn clock_rate(&self) -> f32 {
        self.stream.clock_rate()
    }

    /// Why the match stands still, if it does.
    pub fn pause(&self) -> Option<Pause> {
        self.stream.pause()
    }

    /// The next thing that an update has found to tell the player.
    pub fn poll_notice(&mut self) -> Option<Notice> {
        self.stream.poll_notice()
    }
}

impl<G: Game> Drop for Session<G> {
    /// The relay hears the goodbye before the game's own state is dropped, which may take long.
    fn drop(&mut self) {
        if let Err(error) = self.stream.leave() {
            tracing::error!(%error);
        }
    }
}
