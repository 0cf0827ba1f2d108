//! A client's keyframes: taking them, keeping the state of a desync, and going to another state.

use intercut_sim::Tick;

use super::conversation::Restart;
use super::keyframe_cache::CachedKeyframe;
use super::{Notice, SessionError, TurnStream};
use crate::Desync;
use crate::limits::KEYFRAME_INTERVAL;

/// A relay that tells of more desyncs than this has had the oldest forgotten.
const MAX_DESYNCS: usize = 1024;

impl TurnStream {
    /// Whether the state that the last turn left is a keyframe.
    pub(super) fn is_at_keyframe(&self) -> bool {
        self.checkpoint.next.get().is_multiple_of(KEYFRAME_INTERVAL.get())
    }

    /// Keeps the state that the last turn left, if it is a keyframe or that of a desync.
    pub(super) fn remember(&mut self, snapshot: &[u8]) -> Result<(), SessionError> {
        // A keyframe of the last tick would leave a returning player nothing to report the end with.
        if self.is_at_keyframe() && !self.is_finished {
            let mut kept = CachedKeyframe::new(self.checkpoint, snapshot);
            kept.log_length = self.files.log(|journal| journal.keyframe(&kept.keyframe))?;
            self.link.lock().cache_keyframe(kept);
        }
        self.keep_evidence(Some(snapshot))
    }

    /// Says whether it is news. A client that was away is told the latest again.
    pub(super) fn note_desync(&mut self, desync: &Desync) -> Result<bool, SessionError> {
        if self.desyncs.contains(desync) {
            return Ok(false);
        }
        self.files.log(|journal| journal.write(|log| log.desync(desync)))?;
        self.desyncs.drain(..(self.desyncs.len() + 1).saturating_sub(MAX_DESYNCS));
        self.desyncs.push(desync.clone());
        self.suspect(desync.tick);
        Ok(true)
    }

    /// Notes a bad tick, whose state is to be kept.
    pub(super) fn suspect(&mut self, tick: Tick) {
        if tick >= self.ran_from && self.evidence.as_ref().is_none_or(|evidence| evidence.0 != tick) {
            self.suspects.insert(tick);
        }
    }

    /// Keeps the states of the bad ticks that have run. `current` is the game's own, which is not among the recent ones.
    pub(super) fn keep_evidence(&mut self, current: Option<&[u8]>) -> Result<(), SessionError> {
        let current = current.map(|snapshot| (self.checkpoint, snapshot));
        while let Some(&tick) = self.suspects.first()
            && let Some((checkpoint, snapshot)) = self.recent.after(tick).or(current.filter(|it| it.0.next > tick))
        {
            self.suspects.remove(&tick);
            let kept = CachedKeyframe::new(checkpoint, snapshot);
            self.files.log(|journal| journal.write(|log| log.state(&kept.keyframe)))?;
            self.evidence = Some((tick, snapshot.to_vec()));
            // The majority's state on that very tick is what repairs the others.
            self.link.lock().cache_keyframe(kept);
        }
        Ok(())
    }

    /// The game has gone where it was sent, and this is its state there.
    pub(super) fn restarted(&mut self, restart: Restart, snapshot: &[u8]) -> Result<(), SessionError> {
        let Restart { to, is_rollback } = restart;
        self.checkpoint = to.as_ref().map_or(self.start, |kept| kept.keyframe.checkpoint);
        let checkpoint = self.checkpoint;
        let length = to.as_ref().and_then(|kept| kept.log_length);
        if is_rollback && (to.is_none() || length.is_some()) {
            self.files.log(|journal| journal.roll_back(checkpoint, length))?;
        } else {
            let base = to.unwrap_or_else(|| CachedKeyframe::new(checkpoint, snapshot)).keyframe;
            let length = self.files.log(|journal| journal.leap(&base))?;
            let mut link = self.link.lock();
            for kept in link.keyframe_cache.recent.iter_mut().filter(|kept| kept.keyframe.checkpoint == checkpoint) {
                kept.log_length = length;
            }
        }
        // The log may have lost the names.
        self.named.clear();
        self.recent = Default::default();
        self.ran_from = checkpoint.next;
        self.viewing.forget_what_was_sent();
        self.suspects.clear();
        self.notify(Notice::Restored(checkpoint.next));
        Ok(())
    }
}
