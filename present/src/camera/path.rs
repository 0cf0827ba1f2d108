//! A camera that follows keys.

use glam::{Mat3A, Vec3A};

use super::Pose;
use super::curve::Curve;
use super::sight::above_ground;
use crate::{Seconds, Stage};

/// Its columns are the eye, the target, and the lens with the roll. Each of those four holds still by itself.
#[derive(Clone, Debug)]
pub(crate) struct Path(Curve<Mat3A>);

impl Path {
    pub(crate) fn new(keys: &[(Seconds, Pose)], period: Option<Seconds>) -> Self {
        fn part<T>(keys: &[(Seconds, Pose)], of: fn(&Pose) -> T) -> Vec<(Seconds, T)> {
            keys.iter().map(|(at, pose)| (*at, of(pose))).collect()
        }
        let [eye, target] =
            [|pose: &Pose| pose.eye, |pose: &Pose| pose.target].map(|of| Curve::new(&part(keys, of), period));
        let [fov, roll] = [Pose::fov_degrees, Pose::roll_degrees].map(|of| Curve::new(&part(keys, of), period));
        let points = eye.zip(target, |eye, target| (eye, target));
        let angles = fov.zip(roll, |fov, roll| Vec3A::new(fov, roll, 0.0));
        Self(angles.zip(points, |angles, (eye, target)| Mat3A::from_cols(eye.into(), target.into(), angles)))
    }

    pub(crate) fn key_times(&self) -> Vec<Seconds> {
        self.0.times()
    }

    #[inline]
    pub(crate) fn pose(&self, time: Seconds, stage: &dyn Stage) -> Pose {
        let Mat3A { x_axis: eye, y_axis: target, z_axis: angles } = self.0.at(time);
        // Uneven keys can overshoot.
        Pose::looking(above_ground(eye.into(), stage), target.into(), angles.x).with_roll(angles.y)
    }
}
