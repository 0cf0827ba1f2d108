//! Turns that have arrived, and wait for their tick.

use std::collections::VecDeque;
use std::time::Duration;

use intercut_sim::Tick;

use super::pacer::Pacer;
use crate::bytes::{Malformed, Parsed};
use crate::wire::Turns;

/// With this much waiting, turns go unacknowledged, which makes the relay hold back the rest.
const FULL_BYTES: usize = 32 << 20;
/// What a waiting turn costs beyond its own bytes.
const TURN_OVERHEAD: usize = 32;
/// More new turns than this at once are a backlog. Only the newest of them says anything about the link.
const BURST: u32 = 4;

pub(super) struct Inbox {
    waiting: VecDeque<Vec<u8>>,
    bytes: usize,
    /// The first turn that has not arrived, and the first that the relay will be told has not.
    next: Tick,
    wanted: Tick,
    /// Turns before this one were sealed before this client came.
    live_from: Tick,
    pub(super) pacer: Pacer,
}

impl Inbox {
    pub(super) fn new(live_from: Tick, period: Duration) -> Self {
        let pacer = Pacer::new(period);
        Self { waiting: VecDeque::new(), bytes: 0, next: Tick::ZERO, wanted: Tick::ZERO, live_from, pacer }
    }

    /// Takes the turns that are new, provided that none before them is missing.
    pub(super) fn receive(&mut self, now: Duration, turns: Turns<'_>) -> Parsed<()> {
        let Some(repeats) = self.next.get().checked_sub(turns.first.get()) else { return Ok(()) };
        let first_new = self.next;
        for (index, turn) in turns.iter().enumerate() {
            let turn = turn?;
            if index >= repeats as usize {
                self.bytes += turn.len() + TURN_OVERHEAD;
                if self.bytes > 2 * FULL_BYTES {
                    return Err(Malformed("it sends turns far past those acknowledged"));
                }
                self.waiting.push_back(turn.to_vec());
                self.next = self.next.next();
            }
        }
        let first_sample = if (self.next - first_new).get() > BURST { self.next.get() - 1 } else { first_new.get() };
        for tick in first_sample.max(self.live_from.get())..self.next.get() {
            self.pacer.observe(Tick::new(tick), now);
        }
        Ok(())
    }

    /// The acknowledgement to send.
    pub(super) fn wanted(&mut self) -> Tick {
        if self.bytes < FULL_BYTES {
            self.wanted = self.next;
        }
        self.wanted
    }

    pub(super) fn next(&self) -> Tick {
        self.next
    }

    pub(super) fn live_from(&self) -> Tick {
        self.live_from
    }

    pub(super) fn waiting(&self) -> usize {
        self.waiting.len()
    }

    pub(super) fn pop(&mut self) -> Option<Vec<u8>> {
        self.waiting.pop_front().inspect(|turn| self.bytes -= turn.len() + TURN_OVERHEAD)
    }
}
