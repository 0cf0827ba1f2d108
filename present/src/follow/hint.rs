//! Places that the camera points out.

use glam::Vec3;

use super::FollowContext;
use crate::camera::lens::shows;
use crate::{Heading, Pose, Probe};

/// A goal within this many tiles is near. It gets room in the picture, and one further off turns the view.
const NEAR: f32 = 9.0;
/// A goal is known once it has been in plain view for this many seconds, or the hero has come this close.
const KNOWN_AFTER: f32 = 3.0;
const REACHED: f32 = 2.0;
/// Whatever is this close to a goal is taken for the goal itself, and does not hide it.
const GOAL_RADIUS: f32 = 3.0;

/// A place that a [`FollowCamera`](super::FollowCamera) helps the player with. Each is also a landmark, which a cut
/// keeps in view.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hint {
    pub(super) at: Vec3,
    range: f32,
    axis: Option<Heading>,
    seen_for: f32,
}

/// What the nearest hint asks for.
#[derive(Clone, Copy, Default)]
pub(super) struct Advice {
    pub(super) turn_to: Option<Heading>,
    pub(super) show: Option<Vec3>,
}

impl Hint {
    /// A goal that is pointed out to a hero within `range` tiles, until the player knows it.
    pub fn goal(at: [f32; 3], range: f32) -> Self {
        Self { at: at.into(), range, axis: None, seen_for: 0.0 }
    }

    /// A place where the player must judge a distance along `axis`. Within `range`, the view turns side-on to it.
    pub fn axis(at: [f32; 3], range: f32, axis: Heading) -> Self {
        Self { axis: Some(axis), ..Self::goal(at, range) }
    }

    /// Only a landmark.
    pub fn landmark(at: [f32; 3]) -> Self {
        Self::goal(at, 0.0)
    }

    /// Whether the player knows this goal, so that it is no longer pointed out.
    pub fn is_known(&self) -> bool {
        self.seen_for >= KNOWN_AFTER
    }

    /// Says that the player has learnt of this goal in some other way, or that it is news again.
    pub fn set_known(&mut self, is_known: bool) {
        self.seen_for = if is_known { KNOWN_AFTER } else { 0.0 };
    }

    fn distance(&self, cx: &FollowContext<'_>) -> f32 {
        (self.at - cx.hero.feet).with_y(0.0).length()
    }

    fn is_clear_from(&self, eye: Vec3, cx: &FollowContext<'_>) -> bool {
        let hit = cx.stage.cast(&Probe::new(eye.into(), self.at.into()).passing_thin());
        hit.is_none_or(|hit| hit.distance() > eye.distance(self.at) - GOAL_RADIUS)
    }
}

/// Asks the nearest hint that is in range, and notes whether the last `pose` showed it.
pub(super) fn advise(hints: &mut [Hint], pose: &Pose, yaw: Heading, cx: &FollowContext<'_>) -> Advice {
    let active = hints.iter_mut().filter(|hint| !hint.is_known() && hint.distance(cx) < hint.range);
    let Some(hint) = active.min_by(|a, b| a.distance(cx).total_cmp(&b.distance(cx))) else {
        return Advice::default();
    };
    if let Some(axis) = hint.axis {
        return Advice { turn_to: Some(axis.turned(90f32.copysign(axis.degrees_to(yaw)))), show: None };
    }
    if hint.distance(cx) < REACHED {
        hint.set_known(true);
    } else if shows(pose, cx.aspect, hint.at, 0.9) && hint.is_clear_from(pose.eye, cx) {
        hint.seen_for += cx.seconds;
    }
    if hint.distance(cx) < NEAR {
        Advice { turn_to: None, show: Some(hint.at) }
    } else {
        // A turn toward a wall would show nothing.
        let way = Heading::of((hint.at - cx.hero.feet).into());
        Advice { turn_to: hint.is_clear_from(cx.hero.eyes(), cx).then_some(way), show: None }
    }
}
