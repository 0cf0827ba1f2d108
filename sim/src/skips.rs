//! The skips made on one machine.

use alloc::collections::BTreeSet;

use crate::PlayingId;

/// The playings that the viewer at this screen has skipped.
///
/// This is local, and no part of the hashed state. It frees the screen while the skip is still on its
/// way to the ledger, and is all that a spectator's skip ever changes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Skips(BTreeSet<PlayingId>);

impl Skips {
    /// No skips.
    pub const fn new() -> Self {
        Self(BTreeSet::new())
    }

    /// Notes a skip, and says whether it is the first for that playing.
    pub fn insert(&mut self, playing: PlayingId) -> bool {
        self.0.insert(playing)
    }

    /// Whether this viewer has skipped `playing`.
    pub fn contains(&self, playing: PlayingId) -> bool {
        self.0.contains(&playing)
    }
}
