//! What the presenter is told about the screen that it serves.

use intercut_sim::{PlayerId, PlayerSet};

use crate::{Comfort, Pose};

/// Who is at a screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Viewer {
    /// A player, or a replay that is watched as that player. They see the scenes that are for them.
    Player(PlayerId),
    /// Someone with no seat. They see the newest scene that has an audience.
    Spectator,
}

impl Viewer {
    pub(crate) fn seat(self) -> Option<PlayerId> {
        if let Self::Player(player) = self { Some(player) } else { None }
    }

    /// Their seat, or none.
    pub(crate) fn seats(self) -> PlayerSet {
        self.seat().map_or(PlayerSet::EMPTY, PlayerSet::from)
    }
}

impl From<Option<PlayerId>> for Viewer {
    fn from(seat: Option<PlayerId>) -> Self {
        seat.map_or(Self::Spectator, Self::Player)
    }
}

impl From<PlayerId> for Viewer {
    fn from(player: PlayerId) -> Self {
        Self::Player(player)
    }
}

/// A screen at one moment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    pub(crate) viewer: Viewer,
    pub(crate) own: Pose,
    pub(crate) window: [u32; 2],
    pub(crate) fraction: f32,
    pub(crate) comfort: Comfort,
    pub(crate) auto_advances: bool,
    pub(crate) speed: f32,
}

impl View {
    /// A viewer, their own camera, and their window's size in pixels. Scenes are laid over that camera, and
    /// never write to it.
    pub fn new(viewer: impl Into<Viewer>, own: Pose, window: [u32; 2]) -> Self {
        Self {
            viewer: viewer.into(),
            own,
            window,
            fraction: 0.0,
            comfort: Comfort::new(),
            auto_advances: false,
            speed: 1.0,
        }
    }

    /// Sets whether a reader's scene goes on by itself, at reading speed. Set it where nobody is there to go on: for a
    /// replay, a hidden window or a bot. A spectator's always does.
    #[must_use]
    pub fn with_auto_advance(self, auto_advances: bool) -> Self {
        Self { auto_advances, ..self }
    }

    /// Sets how fast the match's clock is running: 1 is its usual speed, and 0 a pause. It is the
    /// [rate](crate::Sounding::rate) of every sound.
    #[must_use]
    pub fn with_speed(self, speed: f32) -> Self {
        Self { speed: if speed.is_finite() { speed.max(0.0) } else { 1.0 }, ..self }
    }

    /// Sets the viewer's comfort settings. Shake and reduced motion apply to every scene.
    #[must_use]
    pub fn with_comfort(self, comfort: Comfort) -> Self {
        Self { comfort, ..self }
    }

    /// Sets how far the clock has gone from the ledger's tick toward the next, from 0 to 1.
    #[must_use]
    #[inline]
    pub fn with_fraction(self, fraction: f32) -> Self {
        Self { fraction: if fraction.is_nan() { 0.0 } else { fraction.clamp(0.0, 1.0) }, ..self }
    }
}
