//! Turns that have arrived, and wait for their tick.

use std::collections::VecDeque;
use std::time::Duration;

use intercut_sim::Tick;

use super::pacer::Pacer;
use super::tail::Tail;
use crate::Speed;
use crate::bytes::{Malformed, Parsed};
use crate::failover::Voucher;
use crate::keyframe::Checkpoint;
use crate::limits::KEYFRAME_INTERVAL;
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
    /// The place after the last turn that has arrived, and the first turn that the relay will be told has not.
    end: Checkpoint,
    wanted: Tick,
    /// Turns before this one were sealed before this connection was made.
    live_from: Tick,
    pub(super) pacer: Pacer,
    pub(super) tail: Tail,
}

impl Inbox {
    pub(super) fn new(end: Checkpoint) -> Self {
        let pacer = Pacer::new(Speed::NORMAL.period());
        Self {
            waiting: VecDeque::new(),
            bytes: 0,
            end,
            wanted: end.next,
            live_from: end.next,
            pacer,
            tail: Tail::new(end.next),
        }
    }

    /// Starts again from an earlier place in the same history.
    pub(super) fn go_back_to(&mut self, end: Checkpoint) {
        let mut tail = std::mem::replace(self, Self::new(end)).tail;
        tail.go_back_to(end.next);
        self.tail = tail;
    }

    pub(super) fn go_live_from(&mut self, head: Tick) {
        self.live_from = head;
    }

    pub(super) fn push(&mut self, turn: Vec<u8>) {
        self.bytes += turn.len() + TURN_OVERHEAD;
        self.end.pass(&turn);
        self.tail.push(&turn);
        self.waiting.push_back(turn);
    }

    pub(super) fn end(&self) -> Checkpoint {
        self.end
    }

    /// Whether a tick is one that a joiner could still want a snapshot of.
    pub(super) fn is_recent(&self, tick: Tick) -> bool {
        tick + KEYFRAME_INTERVAL + KEYFRAME_INTERVAL >= self.live_from.max(self.end.next)
    }

    /// Takes the turns that are new, provided that none before them is missing.
    pub(super) fn receive(&mut self, now: Duration, turns: Turns<'_>) -> Parsed<()> {
        let Some(repeats) = self.end.next.get().checked_sub(turns.first.get()) else { return Ok(()) };
        let first_new = self.end.next;
        for (index, turn) in turns.iter().enumerate() {
            let turn = turn?;
            if let Some(voucher) = Voucher::from_turn(turn) {
                if index >= repeats as usize {
                    self.tail.voucher = Some((self.end.next, voucher));
                }
                break;
            }
            if index >= repeats as usize {
                if self.bytes > 2 * FULL_BYTES {
                    return Err(Malformed("it sends turns far past those acknowledged"));
                }
                self.push(turn.to_vec());
            }
        }
        let first_sample =
            if (self.end.next - first_new).get() > BURST { self.end.next.get() - 1 } else { first_new.get() };
        for tick in first_sample.max(self.live_from.get())..self.end.next.get() {
            self.pacer.observe(Tick::new(tick), now);
        }
        Ok(())
    }

    /// The acknowledgement to send.
    pub(super) fn wanted(&mut self) -> Tick {
        if self.bytes < FULL_BYTES {
            self.wanted = self.end.next;
        }
        self.wanted
    }

    pub(super) fn next(&self) -> Tick {
        self.end.next
    }

    pub(super) fn live_from(&self) -> Tick {
        self.live_from
    }

    pub(super) fn waiting(&self) -> usize {
        self.waiting.len()
    }

    pub(super) fn pop(&mut self) -> Option<Vec<u8>> {
        let turn = self.waiting.pop_front()?;
        self.bytes -= turn.len() + TURN_OVERHEAD;
        Some(turn)
    }
}
