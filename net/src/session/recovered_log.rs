//! What a returning player's own log holds.

use std::collections::VecDeque;
use std::io;

use intercut_sim::{Tick, Ticks};

use super::keyframe_cache::{CachedKeyframe, KEPT_KEYFRAMES};
use super::outbox::Hashes;
use super::tail::Tail;
use crate::keyframe::{Checkpoint, Keyframe, SnapshotDigest};
use crate::log::{Entry, Fault};
use crate::{LogReader, MatchSetup};

/// All that a session needs to go on from the last keyframe in its log.
pub(super) struct RecoveredLog {
    pub(super) setup: MatchSetup,
    /// The last few, the newest first.
    pub(super) keyframes: VecDeque<CachedKeyframe>,
    /// The turns since the newest, or since the start, and the hashes up to it.
    pub(super) turns: Vec<Vec<u8>>,
    pub(super) hashes: Hashes,
    /// The turns before the newest keyframe.
    pub(super) tail: Tail,
    pub(super) extent: Extent,
    pub(super) is_damaged: bool,
}

/// How far a log goes.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    pub(super) header_length: u64,
    pub(super) length: u64,
    pub(super) turns_end: Checkpoint,
    pub(super) hashes_end: Tick,
}

impl RecoveredLog {
    /// A log that has its end mark is not to be added to, and gives none.
    pub(super) fn read(mut log: LogReader) -> io::Result<Option<Self>> {
        let (length, start) = (log.next_offset(), log.start());
        let mut extent = Extent { header_length: length, length, turns_end: start, hashes_end: start.next };
        let mut keyframes = VecDeque::<(Keyframe, u64)>::new();
        let mut turns = Vec::new();
        let mut hashes = Hashes::new(start.next);
        let mut tail = Tail::new(start.next);
        let is_damaged = loop {
            extent.length = log.next_offset();
            let keyframe = match log.next() {
                Ok(Entry::Turn(_)) => {
                    extent.turns_end.pass(log.payload());
                    tail.push(log.payload());
                    turns.push(log.payload().to_vec());
                    continue;
                }
                Ok(Entry::Hashes(first, more)) if first == extent.hashes_end => {
                    extent.hashes_end = first + Ticks::new(more.len() as u32);
                    for hash in more {
                        hashes.recall(hash);
                    }
                    continue;
                }
                Ok(Entry::Base(base)) => {
                    extent.turns_end = base.checkpoint;
                    extent.hashes_end = base.checkpoint.next;
                    hashes = Hashes::new(base.checkpoint.next);
                    tail = Tail::new(base.checkpoint.next);
                    keyframes.clear();
                    base
                }
                Ok(Entry::Keyframe(keyframe)) if keyframe.checkpoint == extent.turns_end => keyframe,
                Ok(Entry::Hashes(..) | Entry::Keyframe(_)) | Err(Fault::Damaged(_)) => break true,
                Ok(Entry::End(_)) => return Ok(None),
                Ok(_) => continue,
                Err(Fault::Cut) => break false,
                Err(Fault::Io(error)) => return Err(error),
            };
            turns.clear();
            keyframes.truncate(KEPT_KEYFRAMES - 1);
            keyframes.push_front((keyframe, log.next_offset()));
        };
        let keep = |(keyframe, offset): (Keyframe, u64)| {
            let digest =
                SnapshotDigest::of(keyframe.checkpoint.next, &keyframe.packed.unpack().map_err(io::Error::other)?);
            Ok(CachedKeyframe { keyframe, digest, log_length: Some(offset) })
        };
        let keyframes: VecDeque<CachedKeyframe> = keyframes.into_iter().map(keep).collect::<io::Result<_>>()?;
        let newest = keyframes.front().map_or(start.next, |kept| kept.digest.next);
        hashes.go_back_to(newest);
        tail.go_back_to(newest);
        Ok(Some(Self { setup: log.setup().clone(), keyframes, turns, hashes, tail, extent, is_damaged }))
    }
}
