//! One match on the relay. Its work is split by what sets it off: an arrival, a client's bytes, or the clock.

mod clock;
mod door;
mod input;

use std::collections::BTreeMap;
use std::io;
use std::time::Duration;

use intercut_sim::{GameId, PlayerId, PlayerSet, Tick};

use super::client::{Client, Outputs};
use super::history::History;
use super::referee::Referee;
use super::seat::Seat;
use super::{ClientId, Output};
use crate::log::LogWriter;
use crate::turn::OpenTurn;
use crate::verdict::End;
use crate::wire::Down;
use crate::{MatchId, MatchKeys, Refusal, RefusalKind};

/// What the relay's operator decides about a match.
#[derive(Clone, Debug)]
pub struct Terms {
    lobby_timeout: Duration,
}

impl Default for Terms {
    fn default() -> Self {
        Self { lobby_timeout: Duration::from_secs(300) }
    }
}

impl Terms {
    /// A lobby that waits five minutes.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets how long the lobby waits for every human seat before the match starts without some.
    #[must_use]
    pub fn with_lobby_timeout(self, lobby_timeout: Duration) -> Self {
        Self { lobby_timeout }
    }
}

#[derive(Clone, Copy)]
enum Phase {
    /// The match starts when everyone is ready, or else at this time.
    Lobby(Duration),
    /// The next turn is sealed at this time.
    Running(Duration),
    /// The last turn is sealed, and its hashes are awaited.
    Sealed,
    /// The log is closed. Clients that lack turns up to this tick have until this time to take them.
    Over(Tick, Duration),
}

/// Seals one turn each tick from whatever has arrived, logs it, sends it, and compares the hashes that come
/// back. It waits for nobody, and knows no game.
///
/// Times are measured from any fixed moment. After each `handle_` call, drain [`poll_output`](Self::poll_output).
pub struct Sequencer {
    keys: MatchKeys,
    game: GameId,
    humans: PlayerSet,
    period: Duration,
    last_tick: Option<Tick>,
    header: Vec<u8>,
    log: Option<LogWriter>,

    phase: Phase,
    clients: BTreeMap<ClientId, Client>,
    next_client: ClientId,
    seats: BTreeMap<PlayerId, Seat>,
    open: OpenTurn,
    history: History,
    referee: Referee,
    outputs: Outputs,
}

impl Sequencer {
    /// The match's id.
    pub fn match_id(&self) -> MatchId {
        self.keys.id
    }

    /// The next thing to send, and to whom.
    pub fn poll_output(&mut self) -> Option<(ClientId, Output)> {
        self.outputs.pop_front()
    }

    /// Whether the match has ended and its last client has gone.
    pub fn is_over(&self) -> bool {
        matches!(self.phase, Phase::Over(..)) && self.clients.is_empty()
    }

    /// Stops the match where it is, and tells everyone why. The log is left unfinished.
    pub fn abort(&mut self, why: &Refusal) {
        self.close_log(None);
        self.phase = Phase::Over(Tick::ZERO, Duration::ZERO);
        while let Some(&client) = self.clients.keys().next() {
            self.dismiss(client, Some(why));
        }
    }

    /// The players who are ready and connected. Their hashes are waited for.
    fn present(&self) -> PlayerSet {
        self.seats.values().filter(|seat| seat.occupant.ready).map(|seat| seat.occupant.seat).collect()
    }

    fn broadcast(&mut self, message: &Down<'_>) {
        let bytes = message.encode();
        self.outputs.extend(self.clients.keys().map(|client| (*client, Output::Stream(bytes.clone()))));
    }

    /// Writes to the log, and says whether that worked. A match that cannot be logged does not go on.
    fn write(&mut self, write: impl FnOnce(&mut LogWriter) -> io::Result<()>) -> bool {
        let Some(written) = self.log.as_mut().map(write) else { return false };
        written.map_err(|error| self.abort(&log_failure(self.keys.id, &error))).is_ok()
    }

    fn close_log(&mut self, end: Option<End>) {
        if let Some(Err(error)) = self.log.take().map(|log| log.close(end)) {
            log_failure(self.keys.id, &error);
        }
    }
}

fn log_failure(id: MatchId, error: &io::Error) -> Refusal {
    tracing::error!(%id, %error, "cannot write the match's log");
    Refusal::new(RefusalKind::Unavailable, format!("the relay cannot write the match's log: {error}"))
}
