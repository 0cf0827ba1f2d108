//! A camera that a curve carries along beside its subject.

use glam::Vec3;

use super::{Numbers, RigState, StepContext};
use crate::camera::nurbs::Nurbs;
use crate::camera::sight::above_ground;
use crate::camera::spring::{STEP, Spring};
use crate::{Pose, Stage};

/// The camera's goal runs along the rail no faster than this many tiles a second, plus twice the subject's speed.
const TOP_SPEED: f32 = 15.0;

#[derive(Clone, Debug)]
pub(crate) struct Rail {
    pub(crate) curve: Nurbs,
    /// The curve on which the subject's nearest point is taken, if that is not the rail itself.
    pub(crate) drive: Option<Nurbs>,
    /// The height above the rail, the share of the way to the target that the boom reaches, and the field of view.
    pub(crate) numbers: Numbers,
    /// Whether the camera hangs on a boom, and leaves the rail for what comes between.
    pub(crate) avoids: bool,
}

/// Where on the rail the camera is, from 0 to 1.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Along {
    goal: f64,
    spring: Spring<f32>,
    /// At the tick's start and end.
    places: [f64; 2],
}

impl Along {
    pub(super) fn at(&self, fraction: f32) -> f64 {
        self.places[0] + (self.places[1] - self.places[0]) * f64::from(fraction)
    }
}

impl Rail {
    pub(super) fn step(&self, memory: &mut RigState, cx: &mut StepContext<'_>) -> (Pose, bool) {
        let subject = cx.subject;
        let last = (!memory.is_new()).then_some(memory.along.goal);
        let target = memory.follow(&subject) + Vec3::Y * subject.height / 2.0;
        let drive = self.drive.as_ref().unwrap_or(&self.curve);
        let nearest = drive.nearest(subject.middle(), last);
        // An open rail cannot follow a closed drive round again.
        let nearest = if self.curve.is_closed { nearest } else { nearest.clamp(0.0, 1.0) };
        let from = last.unwrap_or(nearest);
        let leap = self.curve.at(nearest).distance(self.curve.at(from));
        let allowed = TOP_SPEED * STEP + 2.0 * subject.moved.length();
        let moved = (nearest - from) * f64::from((allowed / leap).min(1.0));
        let along = &mut memory.along;
        along.goal = from + moved;
        let place = along.goal + f64::from(along.spring.step(moved as f32));
        along.places = [last.map_or(place, |_| along.places[1]), place];
        let pose = self.pose(place, target, cx.stage);
        if !self.avoids {
            return (pose, false);
        }
        let (eye, had_to_cut) = memory.boom.step(subject.eyes(), pose.eye, cx.stage);
        let shift = eye - pose.eye;
        memory.shifts = [if last.is_none() || had_to_cut { shift } else { memory.shifts[1] }, shift];
        (Pose::looking(eye, target, pose.fov_degrees), had_to_cut)
    }

    pub(super) fn pose(&self, along: f64, target: Vec3, stage: &dyn Stage) -> Pose {
        let [height, boom, fov] = self.numbers.at(along);
        let eye = (self.curve.at(along) + Vec3::Y * height).lerp(target, boom.min(0.95));
        Pose::looking(above_ground(eye, stage), target, fov)
    }
}
