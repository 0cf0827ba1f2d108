//! The ids of what lasts from frame to frame.

use intercut_sim::Playing;

/// One signal, sound or picture of one playing. It is the same on every frame and every screen, also after a rejoin or a
/// rollback. A playing that starts over has new ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EntryId(u64);

#[derive(Clone, Copy)]
pub(crate) enum Track {
    Signals,
    Sounds,
    Pictures,
}

/// Makes the ids of one playing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct EntryIds(u64);

impl EntryId {
    /// As a number.
    pub fn get(self) -> u64 {
        self.0
    }
}

impl EntryIds {
    /// After a rollback the playing's number may go to another scene, so the scene's index is part of each id.
    pub(crate) fn new(playing: &Playing, scene: usize) -> Self {
        let (starts, scene) = (u64::from(playing.starts()) % 32, scene as u64 % 1024);
        Self(u64::from(playing.id().get()) << 32 | starts << 27 | scene << 17)
    }

    /// No track has 2¹⁵ entries.
    pub(crate) fn of(self, track: Track, index: usize) -> EntryId {
        EntryId(self.0 | (track as u64) << 15 | index as u64)
    }

    pub(crate) fn made(self, id: EntryId) -> bool {
        id.0 >> 17 == self.0 >> 17
    }
}
