//! The keyframes that a client keeps at hand: to go back to, and to give to joiners.

use std::collections::VecDeque;
use std::time::Duration;

use intercut_sim::Tick;

use crate::keyframe::{Checkpoint, Keyframe, Packed, SnapshotDigest};
use crate::wire::Up;

pub(super) const KEPT_KEYFRAMES: usize = 3;
/// An upload is spread over about this many seconds, within these bytes a second, so that it never delays an order.
const UPLOAD_SECONDS: usize = 8;
const UPLOAD_RATES: [usize; 2] = [256 << 10, 1 << 20];

#[derive(Clone)]
pub(super) struct CachedKeyframe {
    pub(super) keyframe: Keyframe,
    pub(super) digest: SnapshotDigest,
    /// How long the log was just after it, if it is in the log.
    pub(super) log_length: Option<u64>,
}

impl CachedKeyframe {
    pub(super) fn new(checkpoint: Checkpoint, snapshot: &[u8]) -> Self {
        Self {
            keyframe: Keyframe { checkpoint, packed: Packed::new(snapshot) },
            digest: SnapshotDigest::of(checkpoint.next, snapshot),
            log_length: None,
        }
    }
}

#[derive(Default)]
pub(super) struct KeyframeCache {
    /// The newest first.
    pub(super) recent: VecDeque<CachedKeyframe>,
    /// The last that the relay said was attested.
    attested: Option<CachedKeyframe>,
    /// What is being sent, how far it has got, and when the next piece is due.
    upload: Option<(Keyframe, usize, Duration)>,
}

impl KeyframeCache {
    pub(super) fn with(recent: VecDeque<CachedKeyframe>) -> Self {
        Self { recent, ..Self::default() }
    }

    pub(super) fn iter(&self) -> impl DoubleEndedIterator<Item = &CachedKeyframe> {
        self.recent.iter().chain(&self.attested)
    }

    pub(super) fn add(&mut self, kept: CachedKeyframe) {
        self.recent.truncate(KEPT_KEYFRAMES - 1);
        self.recent.insert(self.recent.partition_point(|it| it.digest.next > kept.digest.next), kept);
    }

    pub(super) fn keep(&mut self, next: Tick) {
        self.attested = self.find(next).cloned().or(self.attested.take());
    }

    /// Forgets those that come after a tick.
    pub(super) fn go_back_to(&mut self, next: Tick) {
        self.recent.retain(|kept| kept.digest.next <= next);
        self.attested.take_if(|kept| kept.digest.next > next);
    }

    /// Says whether it has that keyframe.
    pub(super) fn start_upload(&mut self, now: Duration, next: Tick) -> bool {
        self.upload = self.find(next).map(|kept| (kept.keyframe.clone(), 0, now));
        self.upload.is_some()
    }

    pub(super) fn stop_upload(&mut self) {
        self.upload = None;
    }

    pub(super) fn upload_due(&self) -> Option<Duration> {
        self.upload.as_ref().map(|upload| upload.2)
    }

    pub(super) fn poll_piece(&mut self, now: Duration) -> Option<Up> {
        let (keyframe, offset, _) = self.upload.take_if(|upload| upload.2 <= now)?;
        let piece = keyframe.packed.piece_at(offset)?.to_vec();
        let rate = (keyframe.packed.0.len() / UPLOAD_SECONDS).clamp(UPLOAD_RATES[0], UPLOAD_RATES[1]);
        let next = keyframe.checkpoint.next;
        let due = now + Duration::from_secs(piece.len() as u64) / rate as u32;
        self.upload = Some((keyframe, offset + piece.len(), due));
        Some(Up::Piece(next, piece))
    }

    fn find(&self, next: Tick) -> Option<&CachedKeyframe> {
        self.iter().find(|kept| kept.digest.next == next)
    }
}
