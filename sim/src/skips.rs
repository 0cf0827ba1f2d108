//! The skips made on one machine.

use alloc::collections::BTreeMap;

use crate::{Ledger, Playing, PlayingId, SceneKey};

/// The playings that the viewer at this screen has skipped.
///
/// This is local, and no part of the hashed state. It frees the screen while the skip is still on its
/// way to the ledger, and is all that a spectator's skip ever changes.
#[derive(Clone, Debug, Default)]
pub struct Skips(Noted);

#[derive(Clone, Debug, Default)]
struct Noted {
    /// Each with its scene, if that is known, and the number of the last call that noted it.
    skips: BTreeMap<PlayingId, (Option<SceneKey>, u64)>,
    calls: u64,
}

impl Skips {
    /// No skips.
    pub const fn new() -> Self {
        Self(Noted { skips: BTreeMap::new(), calls: 0 })
    }

    /// Notes a skip, and says whether it is the first for that playing.
    pub fn insert(&mut self, playing: PlayingId) -> bool {
        self.note(playing, None).is_none()
    }

    /// The same for a playing of one scene. If a rollback gives its number to another scene, that one is not skipped.
    pub fn insert_scene(&mut self, playing: PlayingId, scene: SceneKey) -> bool {
        self.note(playing, Some(scene)).is_none_or(|earlier| earlier.is_some_and(|earlier| earlier != scene))
    }

    /// Whether this viewer has skipped this very playing.
    pub fn covers(&self, playing: &Playing) -> bool {
        let noted = self.0.skips.get(&playing.id());
        noted.is_some_and(|(scene, _)| scene.is_none_or(|scene| scene == SceneKey::of(playing.scene().id())))
    }

    /// Whether this viewer has skipped a playing with this number.
    pub fn contains(&self, playing: PlayingId) -> bool {
        self.0.skips.contains_key(&playing)
    }

    /// It changes each time that this number is skipped. So a presenter can tell a new skip from one that a rollback has
    /// made stale.
    #[doc(hidden)]
    pub fn stamp(&self, playing: PlayingId) -> Option<u64> {
        self.0.skips.get(&playing).map(|noted| noted.1)
    }

    /// Drops the skips of playings that a rollback has undone.
    #[doc(hidden)]
    pub fn forget_unplayed(&mut self, ledger: &Ledger) {
        while self.0.skips.last_key_value().is_some_and(|(playing, _)| !ledger.has_played(*playing)) {
            self.0.skips.pop_last();
        }
    }

    fn note(&mut self, playing: PlayingId, scene: Option<SceneKey>) -> Option<Option<SceneKey>> {
        self.0.calls += 1;
        self.0.skips.insert(playing, (scene, self.0.calls)).map(|earlier| earlier.0)
    }
}

impl PartialEq for Skips {
    fn eq(&self, other: &Self) -> bool {
        self.0.skips.keys().eq(other.0.skips.keys())
    }
}

impl Eq for Skips {}
