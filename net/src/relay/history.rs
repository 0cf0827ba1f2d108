//! Every sealed turn, laid out as the wire carries it.

use intercut_sim::{Tick, Ticks};

use crate::bytes::Put;
use crate::keyframe::Checkpoint;
use crate::wire::Turns;

/// The chain is kept once in so many turns, and worked out for those between.
const TURNS_PER_MILESTONE: usize = 256;

pub(super) struct History {
    bytes: Vec<u8>,
    /// Where each turn starts, and one more for the end of the last.
    offsets: Vec<u32>,
    milestones: Vec<Checkpoint>,
    head: Checkpoint,
}

impl History {
    pub(super) fn new(start: Checkpoint) -> Self {
        Self { bytes: Vec::new(), offsets: vec![0], milestones: vec![start], head: start }
    }

    /// The place before the first turn.
    pub(super) fn start(&self) -> Checkpoint {
        self.milestones[0]
    }

    /// The next tick to be sealed.
    pub(super) fn head(&self) -> Tick {
        self.head.next
    }

    pub(super) fn is_empty(&self) -> bool {
        self.bytes.is_empty()
    }

    pub(super) fn push(&mut self, turn: &[u8]) {
        self.offsets.push(self.bytes.run(turn).len() as u32);
        self.head.pass(turn);
        self.milestones.extend(self.index(self.head()).is_multiple_of(TURNS_PER_MILESTONE).then_some(self.head));
    }

    /// The place before a tick, if the match has been there.
    pub(super) fn checkpoint(&self, next: Tick) -> Option<Checkpoint> {
        let is_known = (self.start().next..=self.head()).contains(&next);
        let mut checkpoint = self.milestones[is_known.then(|| self.index(next))? / TURNS_PER_MILESTONE];
        for turn in self.between(checkpoint.next, next).iter().flatten() {
            checkpoint.pass(turn);
        }
        Some(checkpoint)
    }

    /// The turns from `first` up to but not including `end`.
    pub(super) fn between(&self, first: Tick, end: Tick) -> Turns<'_> {
        Turns { first, bytes: &self.bytes[self.offset(first)..self.offset(end.max(first))] }
    }

    /// The end of the longest run from `first` that fits in `budget` bytes, but of one turn at least.
    pub(super) fn end_within(&self, first: Tick, budget: usize) -> Tick {
        let limit = self.offset(first) + budget;
        let turns = self.offsets.partition_point(|offset| *offset as usize <= limit) as u32 - 1;
        (self.start().next + Ticks::new(turns)).max(first.next())
    }

    fn index(&self, tick: Tick) -> usize {
        (tick - self.start().next).get() as usize
    }

    fn offset(&self, tick: Tick) -> usize {
        self.offsets[self.index(tick)] as usize
    }
}
