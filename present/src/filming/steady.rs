//! Keeps a generated camera from whipping round, or jumping, while it may not cut.
//!
//! A framing is in closed form, so it moves as fast as its subjects do. Where that is too fast, or it has no answer,
//! the camera falls behind it and eases after it for the rest of the shot.

use glam::Vec3;

use crate::Pose;
use crate::camera::spring::STEP;

/// The most degrees that it turns in a tick. Viewers find over 90 a second hard to follow.
pub(super) const FASTEST_TURN: f32 = 80.0 * STEP;
/// The most of the way to its framing that a camera which is behind goes in a tick.
const EASING: f32 = 0.3;
/// A camera that someone is about to walk into climbs this many degrees in a tick, up to this elevation.
const CLIMB: f32 = 3.5;
const HIGHEST: f32 = 36.0;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Steady {
    /// At the tick's start and end.
    poses: Option<[Pose; 2]>,
    pub(super) is_behind: bool,
    is_turning_fast: bool,
}

impl Steady {
    pub(super) fn open(poses: [Pose; 2]) -> Self {
        Self {
            poses: Some(poses),
            is_behind: false,
            is_turning_fast: !poses[0].turns_within(FASTEST_TURN / 2.0, &poses[1]),
        }
    }

    /// Whether it is on its framing, and turns too slowly for a straight line through the tick to differ from that.
    pub(super) fn is_exact(&self) -> bool {
        !self.is_behind && !self.is_turning_fast
    }

    /// Where it was as the last tick ended.
    pub(super) fn last(&self) -> Option<Pose> {
        self.poses.map(|poses| poses[1])
    }

    /// Goes on by a tick toward `wanted`. `carried` is how far its subjects have moved. `has_room` says whether an eye
    /// can be at a place now, and `is_threatened` whether someone will soon walk into it.
    pub(super) fn step(
        &mut self,
        wanted: Option<Pose>,
        carried: Vec3,
        has_room: impl Fn(Vec3) -> bool,
        is_threatened: impl Fn(Vec3) -> bool,
    ) {
        let Some(from) = self.last() else { return self.poses = wanted.map(|pose| [pose; 2]) };
        let along = from.shifted(carried);
        let is_safe = |pose: &Pose| !is_threatened(pose.eye) && (has_room(pose.eye) || !has_room(from.eye));
        let keeps_up = |pose: &Pose| !self.is_behind && from.turns_within(FASTEST_TURN, pose) && is_safe(pose);
        if let Some(pose) = wanted.filter(keeps_up) {
            return *self = Self::open([from, pose]);
        }
        self.is_behind = true;
        let toward = |start: &Pose, goal: &Pose, most: f32| {
            let turn = start.bearing().degrees_to(goal.bearing()).hypot(elevation(goal) - elevation(start));
            start.swung_toward(goal, (FASTEST_TURN / turn).min(most))
        };
        let eased = wanted.map(|wanted| toward(&along, &wanted, EASING));
        let higher = (elevation(&along) + CLIMB).min(HIGHEST.max(elevation(&along)));
        let distance = along.eye.distance(along.target);
        let climbed = Pose::around(along.target(), along.bearing(), higher, distance, along.fov_degrees);
        let climbed = Some(climbed.with_roll(along.roll_degrees)).filter(|pose| has_room(pose.eye));
        let pose = eased.into_iter().chain([along]).find(is_safe).or(climbed).unwrap_or_else(|| {
            // It stands where it is, and pans.
            let turn = from.degrees_to(&Pose { target: along.target, ..from });
            Pose { target: from.target + carried * (0.9 * FASTEST_TURN / turn).min(1.0), ..from }
        });
        self.poses = Some([from, pose]);
    }

    /// The pose `fraction` of the way through the tick. A fast turn is evened out over it.
    pub(super) fn pose(&self, fraction: f32) -> Option<Pose> {
        let [from, to] = self.poses?;
        Some(if self.is_exact() || from == to { from.lerp(&to, fraction) } else { from.swung_toward(&to, fraction) })
    }
}

fn elevation(pose: &Pose) -> f32 {
    let offset = pose.eye - pose.target;
    offset.y.atan2(offset.with_y(0.0).length()).to_degrees()
}
