//! The input lock, and the skip key.

use std::time::Duration;

use intercut_sim::PlayingId;

use crate::{Frame, Switch};

/// How long a player who has asked for that must hold the skip key.
const HOLD_TO_SKIP: Duration = Duration::from_secs(1);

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
    /// Going on to the next line, voting, and reading the log of lines.
    Reading,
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
    /// The playing that it went down on, and how long it has been held.
    held: Option<(PlayingId, Duration)>,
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

    /// The same for a game that offers [`Switch::HoldToSkip`]. With that on, it gives the playing once the key has been
    /// held for a second. `elapsed` is the real time since the last call.
    pub fn hold(&mut self, is_down: bool, elapsed: Duration, frame: &Frame<'_>) -> Option<PlayingId> {
        let pressed = self.update(is_down, frame);
        if !frame.comfort().is_on(Switch::HoldToSkip) {
            self.held = None;
            return pressed;
        }
        let still_held = self.held.filter(|(playing, _)| is_down && frame.skippable() == Some(*playing));
        self.held = match pressed {
            Some(playing) => Some((playing, Duration::ZERO)),
            None => still_held.map(|(playing, time)| (playing, time.saturating_add(elapsed))),
        };
        self.held.take_if(|(_, time)| *time >= HOLD_TO_SKIP).map(|(playing, _)| playing)
    }

    /// While it is being held to skip, how far along that is, from 0 to 1.
    pub fn progress(&self) -> Option<f32> {
        self.held.map(|(_, time)| time.div_duration_f32(HOLD_TO_SKIP))
    }
}
