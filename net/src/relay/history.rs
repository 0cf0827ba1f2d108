//! The sealed turns, laid out as the wire carries them. If the log can be read back, only the latest stay in memory.

use std::sync::Arc;

use intercut_sim::{Tick, Ticks};

use super::archive::{Archive, Bookmark};
use super::log_file::LogFile;
use crate::bytes::Put;
use crate::failover::Voucher;
use crate::keyframe::Checkpoint;
use crate::wire::Turns;

/// The chain is kept once in so many turns, and worked out for those between.
const TURNS_PER_MILESTONE: usize = 256;
/// At least so many turns stay, which is more than a player replays who could have a snapshot.
const KEPT_TURNS: usize = 6 * TURNS_PER_MILESTONE;

pub(super) struct History {
    start: Checkpoint,
    head: Checkpoint,
    bytes: Vec<u8>,
    /// Where each turn starts, and one more for the end of the last.
    offsets: Vec<u32>,
    /// The first is the place before the oldest turn in memory.
    milestones: Vec<Checkpoint>,
    pub(super) archive: Option<Archive>,
    /// For the head, in a match that has a spare.
    pub(super) voucher: Option<Voucher>,
}

impl History {
    pub(super) fn new(start: Checkpoint) -> Self {
        let (offsets, milestones) = (vec![0], vec![start]);
        Self { start, head: start, bytes: Vec::new(), offsets, milestones, archive: None, voucher: None }
    }

    /// Reads old turns from this file, whose header ends at `offset`.
    pub(super) fn archive_in(&mut self, file: Arc<dyn LogFile>, offset: u64) {
        self.archive = Some(Archive::new(file, Bookmark { checkpoint: self.start, offset }));
    }

    pub(super) fn file(&self) -> Option<&Arc<dyn LogFile>> {
        self.archive.as_ref().map(|archive| &archive.file)
    }

    /// The place before the first turn.
    pub(super) fn start(&self) -> Checkpoint {
        self.start
    }

    /// The place after the last.
    pub(super) fn end(&self) -> Checkpoint {
        self.head
    }

    /// The next tick to be sealed.
    pub(super) fn head(&self) -> Tick {
        self.head.next
    }

    /// The first turn that is in memory.
    pub(super) fn oldest(&self) -> Tick {
        self.milestones[0].next
    }

    pub(super) fn is_empty(&self) -> bool {
        self.head == self.start
    }

    /// Adds a turn. The log has it before `offset`, and no later one.
    pub(super) fn push(&mut self, turn: &[u8], offset: u64) {
        self.offsets.push(self.bytes.run(turn).len() as u32);
        self.head.pass(turn);
        self.voucher = None;
        if self.index(self.head()).is_multiple_of(TURNS_PER_MILESTONE) {
            self.milestones.push(self.head);
        }
        let Some(archive) = &mut self.archive else { return };
        archive.note(Bookmark { checkpoint: self.head, offset });
        if self.offsets.len() > KEPT_TURNS + TURNS_PER_MILESTONE {
            let forgotten = self.offsets[TURNS_PER_MILESTONE];
            self.bytes = self.bytes[forgotten as usize..].to_vec();
            self.offsets = self.offsets[TURNS_PER_MILESTONE..].iter().map(|offset| offset - forgotten).collect();
            self.milestones.remove(0);
        }
    }

    /// The place before a tick, if the match has been there.
    pub(super) fn checkpoint(&self, next: Tick) -> Option<Checkpoint> {
        if !(self.start.next..=self.head()).contains(&next) {
            return None;
        }
        if next < self.oldest() {
            return self.archive.as_ref()?.checkpoint(next).ok();
        }
        let mut checkpoint = self.milestones[self.index(next) / TURNS_PER_MILESTONE];
        for turn in self.between(checkpoint.next, next).iter().flatten() {
            checkpoint.pass(turn);
        }
        Some(checkpoint)
    }

    /// The turns from `first`, which is in memory, up to but not including `end`.
    pub(super) fn between(&self, first: Tick, end: Tick) -> Turns<'_> {
        Turns::new(first, &self.bytes[self.offset(first)..self.offset(end.max(first))])
    }

    /// The end of the longest run from `first` that fits in `budget` bytes, but of one turn at least.
    pub(super) fn end_within(&self, first: Tick, budget: usize) -> Tick {
        let limit = self.offset(first) + budget;
        let turns = self.offsets.partition_point(|offset| *offset as usize <= limit) as u32 - 1;
        (self.oldest() + Ticks::new(turns)).max(first.next())
    }

    fn index(&self, tick: Tick) -> usize {
        (tick - self.oldest()).get() as usize
    }

    fn offset(&self, tick: Tick) -> usize {
        self.offsets[self.index(tick)] as usize
    }
}
