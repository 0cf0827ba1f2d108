//! The input lock, and the skip key.

use intercut_sim::PlayingId;

use crate::Frame;

/// What an input is for. A scene's lock works by class: see [`Frame::allows`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum InputClass {
    /// Orders to the game. Locked.
    Orders,
    /// Choosing units. Locked.
    Selection,
    /// Moving the player's own camera. Locked.
    Camera,
    /// Skipping the scene.
    Skip,
    /// Writing to other players.
    Chat,
    /// The menu.
    Menu,
    /// Pausing, seeking and the speed of a replay.
    Replay,
}

impl InputClass {
    pub(crate) fn is_lockable(self) -> bool {
        matches!(self, Self::Orders | Self::Selection | Self::Camera)
    }
}

/// Makes a held key one skip, so that it does not also skip the scene that comes next.
#[derive(Clone, Copy, Debug, Default)]
pub struct SkipKey {
    was_down: bool,
}

impl SkipKey {
    /// A key that is up.
    pub fn new() -> Self {
        Self::default()
    }

    /// Call it on every frame with the key's state. It gives the playing to skip as the key goes down.
    pub fn update(&mut self, is_down: bool, frame: &Frame<'_>) -> Option<PlayingId> {
        let was_down = std::mem::replace(&mut self.was_down, is_down);
        frame.skippable().filter(|_| is_down && !was_down)
    }
}
