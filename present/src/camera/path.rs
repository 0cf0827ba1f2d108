//! A camera that follows keys.

use glam::{Mat3A, Vec3A};

use super::Pose;
use super::curve::{Blendable, Curve, Ease};
use super::sight::above_ground;
use crate::{Seconds, Stage};

#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "it is no part of the API")]
pub struct PathKey {
    pub at: Seconds,
    pub pose: Pose,
    pub ease: Ease,
}

/// Its columns are the eye, the target, and the lens with the roll. Each of those four holds still by itself.
#[derive(Clone, Debug)]
pub struct Path(Curve<Mat3A>);

impl Path {
    /// There must be a key, the times must rise, and a period must be longer than they span.
    pub fn new(keys: &[PathKey], period: Option<Seconds>) -> Self {
        fn curve<T: Blendable>(keys: &[PathKey], period: Option<Seconds>, of: fn(&Pose) -> T) -> Curve<T> {
            let parts: Vec<_> = keys.iter().map(|key| (key.at, of(&key.pose))).collect();
            Curve::eased(&parts, |index| keys[index].ease, period)
        }
        let [eye, target] = [|pose: &Pose| pose.eye, |pose: &Pose| pose.target].map(|of| curve(keys, period, of));
        let [fov, roll] = [Pose::fov_degrees, Pose::roll_degrees].map(|of| curve(keys, period, of));
        let points = eye.zip(target, |eye, target| (eye, target));
        let angles = fov.zip(roll, |fov, roll| Vec3A::new(fov, roll, 0.0));
        Self(angles.zip(points, |angles, (eye, target)| Mat3A::from_cols(eye.into(), target.into(), angles)))
    }

    pub(crate) fn key_times(&self) -> Vec<Seconds> {
        self.0.times()
    }

    /// Where it is if there is no ground in its way.
    pub fn at(&self, time: Seconds) -> Pose {
        let Mat3A { x_axis: eye, y_axis: target, z_axis: angles } = self.0.at(time);
        Pose::looking(eye.into(), target.into(), angles.x).with_roll(angles.y)
    }

    #[inline(always)]
    pub(crate) fn pose(&self, time: Seconds, stage: &dyn Stage) -> Pose {
        let Mat3A { x_axis: eye, y_axis: target, z_axis: angles } = self.0.at(time);
        // Uneven keys can overshoot.
        Pose::looking(above_ground(eye.into(), stage), target.into(), angles.x).with_roll(angles.y)
    }
}
