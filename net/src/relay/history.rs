//! Every sealed turn, laid out as the wire carries it.

use intercut_sim::Tick;

use crate::bytes::Put;
use crate::wire::Turns;

pub(super) struct History {
    bytes: Vec<u8>,
    /// Where each turn starts, and one more for the end of the last.
    offsets: Vec<usize>,
}

impl History {
    pub(super) fn new() -> Self {
        Self { bytes: Vec::new(), offsets: vec![0] }
    }

    /// The next tick to be sealed.
    pub(super) fn head(&self) -> Tick {
        Tick::new(self.offsets.len() as u32 - 1)
    }

    pub(super) fn push(&mut self, turn: &[u8]) {
        self.offsets.push(self.bytes.run(turn).len());
    }

    /// The turns from `first` up to but not including `end`.
    pub(super) fn between(&self, first: Tick, end: Tick) -> Turns<'_> {
        Turns { first, bytes: &self.bytes[self.offset(first)..self.offset(end.max(first))] }
    }

    /// The end of the longest run from `first` that fits in `budget` bytes, but of one turn at least.
    pub(super) fn end_within(&self, first: Tick, budget: usize) -> Tick {
        let limit = self.offset(first) + budget;
        Tick::new(self.offsets.partition_point(|offset| *offset <= limit) as u32 - 1).max(first.next())
    }

    fn offset(&self, tick: Tick) -> usize {
        self.offsets[tick.get() as usize]
    }
}
