//! One match on the relay. Its work is split by job: admission, catching up, a client's bytes, the players' requests,
//! rulings on hashes, the clock, having a spare, and being one.

mod admission;
mod catch_up;
mod clock;
mod failover;
mod input;
mod requests;
mod rulings;
mod start;
mod takeover;

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use intercut_sim::limits::MAX_PLAYERS;
use intercut_sim::{GameId, PlayerId, PlayerSet, Tick};

use self::failover::SpareLink;
use super::client::{Client, Outputs};
use super::feed::Frame;
use super::history::History;
use super::keyframe_plan::KeyframePlan;
use super::referee::Referee;
use super::seat::Seat;
use super::snapshot_store::SnapshotStore;
use super::standby::Standby;
use super::{ClientId, Output, Terms};
use crate::failover::{CommandCount, FailoverState};
use crate::log::LogWriter;
use crate::turn::OpenTurn;
use crate::wire::Down;
use crate::{Desync, MatchEnd, MatchId, MatchKeys, Pause, Refusal, Speed};

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    /// Another relay has the match, and this is its spare.
    Standby,
    /// The match starts when everyone is ready, or else at this time.
    Lobby(Duration),
    /// Unless something holds it, the next turn is sealed at this time.
    Running(Duration),
    /// The last turn is sealed, and its hashes are awaited.
    Sealed,
    /// The end is known. Clients that lack it have until this time.
    Over(Duration),
    Closed,
}

/// What a relay is to a match.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// It has the match, or had it to the last.
    Serving,
    /// The match went on at its spare.
    HandedOver,
    /// It is the spare, and has not taken over.
    Standby,
    /// It was, and its copy of the log is no longer needed.
    Released,
}

/// What keeps a running match from sealing.
#[derive(Default)]
struct Holds {
    /// When to try the disk again.
    disk: Option<Duration>,
    /// When a restarted relay stops waiting for its players.
    restart: Option<Duration>,
    /// When to look again whether a proposed end is synced.
    sync: Option<Duration>,
    /// Who has paused, and since when.
    player: Option<(PlayerId, Duration)>,
    /// What the clients were last told.
    told: Option<Pause>,
}

/// What has happened in a match since it was last asked, for an operator's metrics.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[doc(alias = "Counters")]
pub struct Tally {
    /// Turns sealed.
    pub turns: u64,
    /// The longest that one of them was sealed after its time.
    pub lateness: Duration,
    /// Players who came back to their seats.
    pub returns: u64,
    /// Ticks on which hashes differed.
    pub desyncs: u64,
    /// Snapshots sent to joiners.
    pub snapshots: u64,
    /// Clients dropped for a fault of their own or of their link.
    pub dropped: u64,
    /// Whether a spare took the match over.
    #[doc(hidden)]
    pub takeovers: u64,
}

/// Seals one turn each tick from whatever has arrived, logs it, sends it, and compares the hashes that come
/// back. It waits for nobody, and knows no game.
///
/// Times are measured from any fixed moment. After each `handle_` call, drain [`poll_output`](Self::poll_output).
pub struct Sequencer {
    keys: MatchKeys,
    terms: Terms,
    game: GameId,
    /// The oldest version that a client may speak.
    protocol: u16,
    humans: PlayerSet,
    last_tick: Option<Tick>,
    header: Vec<Frame>,
    /// Whether a player made it. A matchmaker's match keeps its speed, and its lobby waits even when empty.
    has_host: bool,

    phase: Phase,
    speed: Speed,
    holds: Holds,
    /// When to give up on a match that has no player.
    abandon_at: Option<Duration>,
    end: Option<MatchEnd>,

    /// Boxed, because the map keeps room for eleven however few there are.
    clients: BTreeMap<ClientId, Box<Client>>,
    next_client: ClientId,
    seats: BTreeMap<PlayerId, Seat>,
    /// The commands that the log had from each seat at a resume. A spare may know of those, and not of who gave them.
    recalled_commands: [CommandCount; MAX_PLAYERS],
    /// The players who are connected as the turns tell it, the open one included.
    in_game: PlayerSet,

    open: OpenTurn,
    /// A turn that is closed, and that the disk has yet to take.
    unlogged: Option<Vec<u8>>,
    log: LogWriter,
    history: History,
    referee: Referee,
    /// The latest, for clients who were away.
    desyncs: VecDeque<Desync>,
    snapshot_store: SnapshotStore,
    keyframes: KeyframePlan,

    failover: FailoverState,
    /// How long the log is with the proposed end in it.
    ending_length: u64,
    spare: Option<SpareLink>,
    standby: Option<Box<Standby>>,
    role: Role,
    is_draining: bool,

    tally: Tally,
    outputs: Outputs,
}

impl Sequencer {
    /// The match's id.
    pub fn match_id(&self) -> MatchId {
        self.keys.id()
    }

    /// The next thing to send, and to whom.
    pub fn poll_output(&mut self) -> Option<(ClientId, Output)> {
        self.outputs.pop_front()
    }

    /// How the match ended, once that is known. One that was given up has no end.
    pub fn end(&self) -> Option<MatchEnd> {
        self.end
    }

    /// Whether it has nothing more to do.
    pub fn is_over(&self) -> bool {
        self.phase == Phase::Closed
    }

    /// Why no turns are being sealed, if the match has begun and not ended.
    pub fn pause(&self) -> Option<Pause> {
        let by_player = |(seat, _): (PlayerId, _)| Pause::Player { seat, budget: self.pause_budget(seat) };
        let is_deserted = self.in_game.is_empty() && self.open.is_empty();
        let is_isolated = self.spare.as_ref().is_some_and(|spare| spare.isolated_since.is_some());
        if !matches!(self.phase, Phase::Running(_)) {
            return is_isolated.then_some(Pause::Isolated);
        }
        (self.holds.disk.map(|_| Pause::DiskFull))
            .or(self.holds.restart.map(|_| Pause::RelayRestarted))
            .or(is_isolated.then_some(Pause::Isolated))
            .or(self.holds.player.map(by_player))
            .or(is_deserted.then_some(Pause::Deserted))
    }

    /// What this relay is to the match.
    #[doc(hidden)]
    pub fn role(&self) -> Role {
        self.role
    }

    /// What has happened since the last call.
    pub fn take_tally(&mut self) -> Tally {
        std::mem::take(&mut self.tally)
    }

    /// Stops the match where it is, and tells everyone why. Unless it had ended, its log can be resumed.
    pub fn abort(&mut self, why: &Refusal) {
        self.phase = Phase::Closed;
        self.log.write_hashes();
        if let Err(error) = self.log.flush() {
            tracing::error!(id = %self.match_id(), %error, "cannot write the last of the match's log");
        }
        for client in std::mem::take(&mut self.clients).into_values() {
            client.part(Some(why), &mut self.outputs);
        }
        if let Some(mut spare) = self.spare.take() {
            spare.mirror.hang_up(&mut self.outputs);
        }
        if let Some(mut standby) = self.standby.take() {
            standby.dismiss_all(why, &mut self.outputs);
        }
    }

    fn new_client_id(&mut self) -> ClientId {
        let id = self.next_client;
        self.next_client.0 += 1;
        id
    }

    /// The players who are ready and connected. Their hashes are waited for.
    fn present(&self) -> PlayerSet {
        self.seats.values().filter(|seat| seat.occupant.ready).map(|seat| seat.occupant.seat).collect()
    }

    fn client_in(&self, seat: PlayerId) -> Option<ClientId> {
        self.clients.values().find(|client| client.seat == Some(seat)).map(|client| client.id)
    }

    fn broadcast(&mut self, message: &Down<'_>) {
        self.tell(message, |_| true);
    }

    fn tell(&mut self, message: &Down<'_>, hears: impl Fn(&Client) -> bool) {
        let frame: Frame = message.encode().into();
        let audience = self.clients.values_mut().filter(|client| hears(client));
        for client in audience {
            client.feed.push(frame.clone(), &mut self.outputs);
        }
    }
}
