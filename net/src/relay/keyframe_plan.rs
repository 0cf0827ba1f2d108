//! When a relay puts an attested keyframe in its log.

use intercut_sim::{Tick, Ticks};

use crate::keyframe::{Keyframe, SnapshotDigest};
use crate::limits::KEYFRAME_INTERVAL;

/// Keyframes are at least a minute apart, and large ones so far that they add no more than this for each tick.
const LEAST_GAP: Ticks = Ticks::new(1200);
const BYTES_PER_TICK: usize = 16;
/// They take no more than one part in so many of a log's limit, so that they never get a match stopped early by much.
const SHARE_OF_LOG: u64 = 8;

pub(super) struct KeyframePlan {
    /// The first tick that is wanted.
    pub(super) due: Tick,
    bytes: u64,
}

impl KeyframePlan {
    pub(super) fn new(start: Tick) -> Self {
        Self { due: start + LEAST_GAP, bytes: 0 }
    }

    pub(super) fn wants(&self, digest: &SnapshotDigest, log_limit: u64) -> bool {
        digest.next >= self.due
            && digest.next.get().is_multiple_of(KEYFRAME_INTERVAL.get())
            && self.bytes + digest.length as u64 <= log_limit / SHARE_OF_LOG
    }

    /// Notes one that is in the log.
    pub(super) fn note(&mut self, keyframe: &Keyframe) {
        let length = keyframe.packed.0.len();
        self.bytes += length as u64;
        self.due = keyframe.checkpoint.next + LEAST_GAP.max(Ticks::new((length / BYTES_PER_TICK) as u32));
    }
}
