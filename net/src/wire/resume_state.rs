//! Where a client says that it is in a match, and where the relay has it begin.

use intercut_sim::Tick;

use crate::bytes::{Malformed, Parsed, Put, Reader};
use crate::keyframe::Checkpoint;

/// The most places that a client offers.
pub(crate) const MAX_CHECKPOINTS: usize = 8;

/// What a client already has. A newcomer has no place, and so is sent the header.
#[derive(Clone, Debug, Default)]
pub(crate) struct ResumeState {
    /// The end of its turns, and then its keyframes, the newest first.
    pub(crate) checkpoints: Vec<Checkpoint>,
    /// The first tick whose hash it could send again, and the first that was not acknowledged.
    pub(crate) oldest_hash: Tick,
    pub(crate) unacknowledged_hash: Tick,
    /// Its own state is wrong from this tick on.
    pub(crate) diverged_on: Option<Tick>,
    /// Whether the same session had been playing until its connection went.
    pub(crate) was_live: bool,
}

impl ResumeState {
    pub(super) fn put<'a>(&self, out: &'a mut Vec<u8>) -> &'a mut Vec<u8> {
        out.list(&self.checkpoints, Checkpoint::put).tick(self.oldest_hash).tick(self.unacknowledged_hash);
        out.optional(self.diverged_on, Put::tick).byte(self.was_live)
    }

    pub(super) fn read(reader: &mut Reader<'_>) -> Parsed<Self> {
        Ok(Self {
            checkpoints: reader.list(MAX_CHECKPOINTS, Checkpoint::read)?,
            oldest_hash: reader.tick()?,
            unacknowledged_hash: reader.tick()?,
            diverged_on: reader.optional(Reader::tick)?,
            was_live: reader.flag()?,
        })
    }
}

/// Which state a client goes on from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Source {
    /// The one that the setup gives.
    Setup,
    /// The end of its own turns, or one of its own keyframes.
    Own,
    /// The snapshot that it has just been sent.
    Snapshot,
}

/// The relay's answer to a [`ResumeState`]. Turns follow it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Begin {
    pub(crate) source: Source,
    pub(crate) checkpoint: Checkpoint,
    /// The next tick to be sealed.
    pub(crate) head: Tick,
    pub(crate) wants_hash: Tick,
    /// How many of the seat's commands are in the log, and how many the relay has in all.
    pub(crate) commands_sealed: u64,
    pub(crate) commands_received: u64,
}

impl Begin {
    pub(super) fn put<'a>(&self, out: &'a mut Vec<u8>) -> &'a mut Vec<u8> {
        Checkpoint::put(out.byte(self.source as u8), &self.checkpoint).tick(self.head).tick(self.wants_hash);
        out.number(self.commands_sealed).number(self.commands_received)
    }

    pub(super) fn read(reader: &mut Reader<'_>) -> Parsed<Self> {
        let sources = [Source::Setup, Source::Own, Source::Snapshot];
        // A count of 64 bits could overflow as it grew.
        let count = |reader: &mut Reader<'_>| reader.number::<i64>().map(i64::unsigned_abs);
        Ok(Self {
            source: *sources.get(usize::from(reader.byte()?)).ok_or(Malformed("a beginning is of an unknown kind"))?,
            checkpoint: Checkpoint::read(reader)?,
            head: reader.tick()?,
            wants_hash: reader.tick()?,
            commands_sealed: count(reader)?,
            commands_received: count(reader)?,
        })
    }
}
