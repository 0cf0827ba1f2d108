//! What the player's hands are doing.

use glam::Vec2;

use super::FollowContext;
use crate::{Comfort, Dial, Heading, Switch};

/// A full push of the stick turns and tilts by so many radians a second.
const FULL_PUSH: Vec2 = Vec2::new(2.4, 1.5);
/// After a cut, held keys keep their direction for this many seconds, and then come round at this rate.
const KEYS_HOLD: f32 = 0.6;
const KEYS_RETURN: f32 = 3.0;

/// One frame's input to a [`FollowCamera`](super::FollowCamera). Each pair is rightward, then upward or forward.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Steering {
    stick: Vec2,
    drag_degrees: Vec2,
    walk: Vec2,
}

fn tame(pair: [f32; 2], most: f32) -> Vec2 {
    Vec2::from(pair).map(|part| if part.is_nan() { 0.0 } else { part.clamp(-most, most) })
}

impl Steering {
    /// Hands off.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the stick or the keys that turn the view, from -1 to 1. Take out a stick's dead zone first.
    #[must_use]
    pub fn with_look(self, stick: [f32; 2]) -> Self {
        Self { stick: tame(stick, 1.0), ..self }
    }

    /// Sets how far the mouse has turned the view on this frame, in degrees.
    #[must_use]
    pub fn with_drag(self, degrees: [f32; 2]) -> Self {
        Self { drag_degrees: tame(degrees, 360.0), ..self }
    }

    /// Sets the stick or the keys that walk the hero, from -1 to 1.
    #[must_use]
    pub fn with_walk(self, stick: [f32; 2]) -> Self {
        Self { walk: tame(stick, 1.0), ..self }
    }

    /// The turn in radians a second, over a frame of this length.
    pub(super) fn look(&self, seconds: f32, comfort: &Comfort) -> Vec2 {
        let curved = self.stick.map(|push| push.abs().powf(comfort.dial(Dial::Response)).copysign(push));
        let signs = [Switch::InvertX, Switch::InvertY].map(|axis| if comfort.is_on(axis) { -1.0 } else { 1.0 });
        (curved * FULL_PUSH + self.drag_degrees.map(f32::to_radians) / seconds.max(1e-4))
            * Vec2::from(signs)
            * comfort.dial(Dial::TurnSpeed)
    }

    pub(super) fn walk(&self) -> Vec2 {
        self.walk
    }
}

/// The walking keys, which are read against the view.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Keys {
    held: Vec2,
    /// How far cuts and hints have turned the view away from the keys' own forward, and the seconds since the last.
    lag_degrees: f32,
    since_cut: f32,
}

impl Keys {
    pub(super) fn step(&mut self, cx: &FollowContext<'_>) {
        self.since_cut += cx.seconds;
        if cx.walk.normalize_or_zero().dot(self.held.normalize_or_zero()) < 0.9 {
            self.lag_degrees = 0.0;
        } else if self.since_cut > KEYS_HOLD {
            self.lag_degrees -= self.lag_degrees * cx.ease(KEYS_RETURN);
        }
        self.held = cx.walk;
    }

    /// Keeps held keys pointing the same way on the map, through a turn that the player did not make.
    pub(super) fn hold(&mut self, turn_degrees: f32) {
        self.lag_degrees += turn_degrees * f32::from(self.held != Vec2::ZERO);
        self.since_cut = 0.0;
    }

    pub(super) fn direction(&self, yaw: Heading) -> Option<Heading> {
        (self.held != Vec2::ZERO).then(|| yaw.turned(self.held.x.atan2(self.held.y).to_degrees() - self.lag_degrees))
    }
}
