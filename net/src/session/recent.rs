//! The states of the last ticks. A desync is told a round trip after it, and by then the game has moved on.

use std::collections::VecDeque;

use intercut_sim::Tick;

use crate::keyframe::Checkpoint;

/// As many are kept as fit in this, but no fewer and no more than these.
const BUDGET_BYTES: usize = 32 << 20;
const FEWEST: usize = 8;
const MOST: usize = 1200;

#[derive(Default)]
pub(super) struct Recent(VecDeque<(Checkpoint, Vec<u8>)>);

impl Recent {
    /// Makes room for one more of about this length, and gives a buffer that is no longer needed.
    pub(super) fn make_room(&mut self, length: usize) -> Vec<u8> {
        let room = (BUDGET_BYTES / length.max(1)).clamp(FEWEST, MOST);
        self.0.drain(..(self.0.len() + 1).saturating_sub(room)).next().map_or_else(Vec::new, |old| old.1)
    }

    pub(super) fn push(&mut self, checkpoint: Checkpoint, snapshot: Vec<u8>) {
        self.0.push_back((checkpoint, snapshot));
    }

    /// The state after a tick, or if that is gone, the earliest one since.
    pub(super) fn after(&self, tick: Tick) -> Option<(Checkpoint, &[u8])> {
        self.0
            .iter()
            .find(|(checkpoint, _)| checkpoint.next > tick)
            .map(|(checkpoint, bytes)| (*checkpoint, &bytes[..]))
    }
}
