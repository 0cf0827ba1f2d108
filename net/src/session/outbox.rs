//! What a client has to tell the relay, kept until the relay has it.

use std::collections::VecDeque;
use std::time::Duration;

use intercut_sim::{StateHash, Tick, Ticks};

use crate::failover::CommandCount;
use crate::limits::ORDER_BURST_BYTES;
use crate::turn::Command;
use crate::wire::Up;

/// The shares of a datagram: commands by their cost, and hashes by number.
const COMMAND_BUDGET: usize = 640;
const HASH_BUDGET: usize = 40;
/// Orders leave this much of the backlog free, so that there is always room for a viewer's command.
const SKIP_RESERVE: usize = 4 << 10;
/// Hashes are sent once, since none is urgent, and again if none is acknowledged for this long.
const HASH_RETRY: Duration = Duration::from_millis(400);
const HASHES_IN_FLIGHT: usize = 20 * HASH_BUDGET;
/// Acknowledged hashes are kept for a relay that loses its log's tail: as many as can be unagreed at the top speed.
const KEPT_HASHES: usize = 16_384;

#[derive(Default)]
pub(super) struct Commands {
    /// Those that the relay has not sealed, their cost, and the sequence number of the first.
    unsealed: VecDeque<Command>,
    cost: usize,
    first: u64,
    /// How many of them have gone on the stream, and so need no repeating.
    streamed: usize,
    /// The latest sealed ones and their cost, which a relay that loses its log's tail needs again.
    sealed: VecDeque<Command>,
    sealed_cost: usize,
    is_numbered: bool,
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

    /// Falls in with what a new connection's relay has of this seat.
    pub(super) fn begin(&mut self, sealed: u64, received: u64) {
        self.unseal_from(received);
        // Any other numbers belong to an earlier session.
        let ours = self.first..=self.first + self.unsealed.len() as u64;
        if !std::mem::replace(&mut self.is_numbered, true) || !ours.contains(&received) {
            self.first = received;
        }
        self.streamed = 0;
        self.acknowledge(sealed);
    }

    /// A spare's history may have a crashed session's commands under numbers that this one has used: the first relay lost
    /// them to a power cut, and another player still had those turns. It then has none of ours.
    pub(super) fn compare_with(&mut self, inherited: CommandCount) {
        let oldest = self.first.saturating_sub(self.sealed.len() as u64);
        let index = inherited.count.checked_sub(oldest + 1).and_then(|index| usize::try_from(index).ok());
        let ours = index.and_then(|index| self.sealed.iter().chain(&self.unsealed).nth(index));
        if self.is_numbered && ours.is_some_and(|command| command.digest() != inherited.last) {
            self.unseal_from(0);
            self.is_numbered = false;
        }
    }

    fn unseal_from(&mut self, first: u64) {
        while self.first > first
            && let Some(command) = self.sealed.pop_back()
        {
            self.sealed_cost -= command.cost();
            self.cost += command.cost();
            self.first -= 1;
            self.unsealed.push_front(command);
        }
    }

    pub(super) fn acknowledge(&mut self, sealed: u64) {
        while self.first < sealed
            && let Some(command) = self.unsealed.pop_front()
        {
            self.cost -= command.cost();
            self.first += 1;
            self.streamed = self.streamed.saturating_sub(1);
            self.sealed_cost += command.cost();
            self.sealed.push_back(command);
        }
        while let Some(oldest) = self.sealed.pop_front_if(|_| self.sealed_cost > ORDER_BURST_BYTES) {
            self.sealed_cost -= oldest.cost();
        }
    }

    /// The commands that datagrams must repeat, and the sequence number of the first.
    pub(super) fn to_repeat(&self) -> (u64, Vec<Command>) {
        (self.first + self.streamed as u64, self.unsealed.range(self.streamed..).cloned().collect())
    }

    pub(super) fn fit_a_datagram(&self) -> bool {
        self.unsealed.range(self.streamed..).map(Command::cost).sum::<usize>() <= COMMAND_BUDGET
    }

    /// Hands those same commands over to the stream, as many as one message holds.
    pub(super) fn stream(&mut self) -> Option<Up> {
        let first = self.first + self.streamed as u64;
        let mut room = ORDER_BURST_BYTES;
        let fits = |command: &&Command| room.checked_sub(command.cost()).map(|left| room = left).is_some();
        let commands: Vec<_> = self.unsealed.range(self.streamed..).take_while(fits).cloned().collect();
        self.streamed += commands.len();
        (!commands.is_empty()).then_some(Up::Commands(first, commands))
    }
}

pub(super) struct Hashes {
    /// The hashes from tick `first` on.
    kept: VecDeque<StateHash>,
    first: Tick,
    /// The first that the relay has not acknowledged, and the first that has not been sent.
    unacknowledged: Tick,
    unsent: Tick,
    retry_at: Duration,
    finished: bool,
}

impl Hashes {
    pub(super) fn new(first: Tick) -> Self {
        Self {
            kept: VecDeque::new(),
            first,
            unacknowledged: first,
            unsent: first,
            retry_at: Duration::ZERO,
            finished: false,
        }
    }

    /// Adds the next tick's hash.
    pub(super) fn push(&mut self, hash: StateHash, finished: bool) {
        self.kept.push_back(hash);
        self.finished = finished;
    }

    /// Adds one from a log.
    pub(super) fn recall(&mut self, hash: StateHash) {
        self.push(hash, false);
        self.acknowledge(Duration::ZERO, self.end());
    }

    pub(super) fn oldest(&self) -> Tick {
        self.first
    }

    pub(super) fn unacknowledged(&self) -> Tick {
        self.unacknowledged
    }

    /// Forgets those from this tick on.
    pub(super) fn go_back_to(&mut self, next: Tick) {
        if (self.first..=self.end()).contains(&next) {
            self.finished &= next == self.end();
            self.kept.truncate(self.index(next));
            self.send_from(self.unacknowledged);
        } else {
            *self = Self::new(next);
        }
    }

    pub(super) fn send_from(&mut self, wanted: Tick) {
        self.unacknowledged = wanted.clamp(self.first, self.end());
        self.unsent = self.unacknowledged;
    }

    pub(super) fn acknowledge(&mut self, now: Duration, wanted: Tick) {
        if wanted.min(self.end()) > self.unacknowledged {
            self.unacknowledged = wanted.min(self.end());
            self.retry_at = now + HASH_RETRY;
            self.unsent = self.unsent.max(self.unacknowledged);
            let spare = self.index(self.unacknowledged).saturating_sub(KEPT_HASHES);
            self.first = self.first + Ticks::new(self.kept.drain(..spare).len() as u32);
        }
    }

    pub(super) fn any_to_send(&self) -> bool {
        self.unsent < self.end() && ((self.unsent - self.unacknowledged).get() as usize) < HASHES_IN_FLIGHT
    }

    /// The hashes for one datagram, the tick of the first, and whether the last ends the game.
    pub(super) fn take(&mut self, now: Duration) -> (Tick, Vec<StateHash>, bool) {
        if self.unsent == self.unacknowledged || now >= self.retry_at {
            self.unsent = self.unacknowledged;
            self.retry_at = now + HASH_RETRY;
        }
        let first = self.unsent;
        let hashes: Vec<_> = self.kept.range(self.index(first)..).take(HASH_BUDGET).copied().collect();
        self.unsent = first + Ticks::new(hashes.len() as u32);
        (first, hashes, self.finished && self.unsent == self.end())
    }

    fn end(&self) -> Tick {
        self.first + Ticks::new(self.kept.len() as u32)
    }

    fn index(&self, tick: Tick) -> usize {
        (tick - self.first).get() as usize
    }
}
