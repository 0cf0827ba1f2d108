//! What a client has to tell the relay, kept until the relay has it.

use std::collections::VecDeque;
use std::time::Duration;

use intercut_sim::{StateHash, Tick, Ticks};

use crate::limits::ORDER_BURST_BYTES;
use crate::turn::Command;
use crate::wire::Up;

/// The shares of a datagram: commands by their cost, and hashes by number.
const COMMAND_BUDGET: usize = 640;
const HASH_BUDGET: usize = 40;
/// Orders leave this much of the backlog free, so that there is always room for a skip.
const SKIP_RESERVE: usize = 4 << 10;
/// Hashes are sent once, since none is urgent, and again if none is acknowledged for this long.
const HASH_RETRY: Duration = Duration::from_millis(400);
const HASHES_IN_FLIGHT: usize = 20 * HASH_BUDGET;

#[derive(Default)]
pub(super) struct Commands {
    /// Those that the relay has not sealed, their cost, and the sequence number of the first.
    unsealed: VecDeque<Command>,
    cost: usize,
    first: u64,
    /// How many of them have gone on the stream, and so need no repeating.
    streamed: usize,
}

impl Commands {
    /// Says whether there was room.
    pub(super) fn push(&mut self, command: Command) -> bool {
        let reserve = if matches!(command, Command::Order(_)) { SKIP_RESERVE } else { 0 };
        let has_room = self.cost + command.cost() + reserve <= ORDER_BURST_BYTES;
        if has_room {
            self.cost += command.cost();
            self.unsealed.push_back(command);
        }
        has_room
    }

    pub(super) fn acknowledge(&mut self, sealed: u64) {
        while self.first < sealed
            && let Some(command) = self.unsealed.pop_front()
        {
            self.cost -= command.cost();
            self.first += 1;
            self.streamed = self.streamed.saturating_sub(1);
        }
    }

    /// The commands that datagrams must repeat, and the sequence number of the first.
    pub(super) fn to_repeat(&self) -> (u64, Vec<Command>) {
        (self.first + self.streamed as u64, self.unsealed.range(self.streamed..).cloned().collect())
    }

    pub(super) fn fit_a_datagram(&self) -> bool {
        self.unsealed.range(self.streamed..).map(Command::cost).sum::<usize>() <= COMMAND_BUDGET
    }

    /// Hands those same commands over to the stream.
    pub(super) fn stream(&mut self) -> Up {
        let (first, commands) = self.to_repeat();
        self.streamed = self.unsealed.len();
        Up::Commands(first, commands)
    }
}

#[derive(Default)]
pub(super) struct Hashes {
    /// Those that the relay has not acknowledged, the tick of the first, and how many have been sent.
    unacknowledged: VecDeque<StateHash>,
    first: Tick,
    sent: usize,
    retry_at: Duration,
    finished: bool,
}

impl Hashes {
    /// Adds the next tick's hash.
    pub(super) fn push(&mut self, hash: StateHash, finished: bool) {
        self.unacknowledged.push_back(hash);
        self.finished = finished;
    }

    pub(super) fn acknowledge(&mut self, now: Duration, wanted: Tick) {
        while self.first < wanted && self.unacknowledged.pop_front().is_some() {
            self.first = self.first.next();
            self.sent = self.sent.saturating_sub(1);
            self.retry_at = now + HASH_RETRY;
        }
    }

    pub(super) fn any_to_send(&self) -> bool {
        self.sent < self.unacknowledged.len().min(HASHES_IN_FLIGHT)
    }

    /// The hashes for one datagram, the tick of the first, and whether the last ends the game.
    pub(super) fn take(&mut self, now: Duration) -> (Tick, Vec<StateHash>, bool) {
        if self.sent == 0 || now >= self.retry_at {
            (self.sent, self.retry_at) = (0, now + HASH_RETRY);
        }
        let first = self.first + Ticks::new(self.sent as u32);
        let hashes: Vec<_> = self.unacknowledged.range(self.sent..).take(HASH_BUDGET).copied().collect();
        self.sent += hashes.len();
        (first, hashes, self.finished && self.sent == self.unacknowledged.len())
    }
}
