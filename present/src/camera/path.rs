//! A camera that follows keys.

use glam::Vec3;

use super::Pose;
use super::curve::Curve;
use super::sight::above_ground;
use crate::{Seconds, Stage};

/// Eye, target, lens and roll, each on a curve of its own.
#[derive(Clone, Debug)]
pub(crate) struct Path {
    eye: Curve<Vec3>,
    target: Curve<Vec3>,
    fov_degrees: Curve<f32>,
    roll_degrees: Curve<f32>,
}

impl Path {
    pub(crate) fn new(keys: &[(Seconds, Pose)], period: Option<Seconds>) -> Self {
        fn part<T>(keys: &[(Seconds, Pose)], of: fn(&Pose) -> T) -> Vec<(Seconds, T)> {
            keys.iter().map(|(at, pose)| (*at, of(pose))).collect()
        }
        Self {
            eye: Curve::new(&part(keys, |pose| pose.eye), period),
            target: Curve::new(&part(keys, |pose| pose.target), period),
            fov_degrees: Curve::new(&part(keys, Pose::fov_degrees), period),
            roll_degrees: Curve::new(&part(keys, Pose::roll_degrees), period),
        }
    }

    pub(crate) fn pose(&self, time: Seconds, stage: &dyn Stage) -> Pose {
        // Uneven keys can overshoot.
        let eye = above_ground(self.eye.at(time), stage);
        Pose::looking(eye, self.target.at(time), self.fov_degrees.at(time)).with_roll(self.roll_degrees.at(time))
    }
}
