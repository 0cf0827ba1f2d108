//! A session's keyframes: taking them, keeping the state of a desync, and going to another state.

use intercut_sim::{Game, Tick};

use super::conversation::Restart;
use super::keyframe_cache::CachedKeyframe;
use super::{Notice, Session, SessionError};
use crate::Desync;
use crate::limits::KEYFRAME_INTERVAL;

/// A relay that tells of more desyncs than this has had the oldest forgotten.
const MAX_DESYNCS: usize = 1024;

impl<G: Game> Session<G> {
    /// Keeps the state that the last turn left.
    pub(super) fn remember(&mut self) -> Result<(), SessionError> {
        self.recent.push(self.checkpoint, self.sim.snapshot());
        // A keyframe of the last tick would leave a returning player nothing to report the end with.
        if self.checkpoint.next.get().is_multiple_of(KEYFRAME_INTERVAL.get()) && !self.sim.is_finished() {
            let mut kept = CachedKeyframe::new(self.checkpoint, self.sim.snapshot());
            kept.log_length = self.files.log(|journal| journal.keyframe(&kept.keyframe))?;
            self.link.lock().cache_keyframe(kept);
        }
        self.keep_evidence()
    }

    /// Says whether it is news. A client that was away is told the latest again.
    pub(super) fn note_desync(&mut self, desync: &Desync) -> Result<bool, SessionError> {
        if self.desyncs.contains(desync) {
            return Ok(false);
        }
        self.files.log(|journal| journal.write(|log| log.desync(desync)))?;
        self.desyncs.drain(..(self.desyncs.len() + 1).saturating_sub(MAX_DESYNCS));
        self.desyncs.push(desync.clone());
        self.suspect(desync.tick).map(|()| true)
    }

    /// Keeps the state of a bad tick, now or when it has run.
    pub(super) fn suspect(&mut self, tick: Tick) -> Result<(), SessionError> {
        if tick >= self.ran_from && self.evidence.as_ref().is_none_or(|evidence| evidence.0 != tick) {
            self.suspects.insert(tick);
        }
        self.keep_evidence()
    }

    fn keep_evidence(&mut self) -> Result<(), SessionError> {
        while let Some(&tick) = self.suspects.first()
            && let Some((checkpoint, snapshot)) = self.recent.after(tick)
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

    pub(super) fn restart(&mut self, restart: Restart) -> Result<(), SessionError> {
        let Restart { to, is_rollback } = restart;
        match &to {
            Some(kept) => kept.keyframe.packed.restore(&mut self.sim, kept.digest.next)?,
            None => self.sim = self.setup.start()?,
        }
        self.checkpoint = to.as_ref().map_or(self.start, |kept| kept.keyframe.checkpoint);
        let checkpoint = self.checkpoint;
        let length = to.as_ref().and_then(|kept| kept.log_length);
        if is_rollback && (to.is_none() || length.is_some()) {
            self.files.log(|journal| journal.roll_back(checkpoint, length))?;
        } else {
            let base = to.unwrap_or_else(|| CachedKeyframe::new(checkpoint, self.sim.snapshot())).keyframe;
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
