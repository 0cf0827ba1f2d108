//! Shake that follows from a seed and the time.

use glam::Vec2;
use intercut_sim::Rng;

use super::Pose;
use super::curve::smooth;
use crate::Seconds;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Shake {
    /// The most that it turns a 45 degree lens, in degrees. Other lenses get the same share of their picture.
    pub(crate) degrees: f32,
    /// Changes of direction a second.
    pub(crate) speed: f64,
    pub(crate) seed: u64,
}

impl Shake {
    /// It only turns the camera, so it cannot put the eye into anything.
    pub(crate) fn apply(&self, pose: Pose, time: Seconds, share: f32) -> Pose {
        let [right, up, roll] =
            [0, 1, 2].map(|axis| self.noise(time * self.speed + axis as f64 / 3.0, axis) * self.degrees * share);
        let [across, above, _] = pose.axes();
        let reach = pose.eye.distance(pose.target);
        let aside = Vec2::new(right, up).map(|degrees| (degrees * pose.fov_degrees / 45.0).to_radians()) * reach;
        Pose {
            target: pose.target + across * aside.x + above * aside.y,
            roll_degrees: pose.roll_degrees + roll / 2.0,
            ..pose
        }
    }

    /// From -1 to 1.
    fn noise(&self, at: f64, axis: u64) -> f32 {
        let knot = |index: f64| {
            Rng::new(self.seed << 34 ^ (index as u64) << 2 ^ axis).next_u64() as i64 as f32 / i64::MAX as f32
        };
        knot(at) + (knot(at + 1.0) - knot(at)) * smooth(at.fract() as f32)
    }
}
