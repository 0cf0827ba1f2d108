//! A scene's shots, with every conversation already cut into framings.

use std::any::Any;
use std::fmt::Debug;
use std::panic::RefUnwindSafe;
use std::sync::Arc;

use glam::Vec3;

use super::rig_take::Slot;
use super::{Filmed, Moment, ShotEvaluator, Take};
use crate::camera::action::Side;
use crate::camera::path::Path;
use crate::camera::shake::Shake;
use crate::camera::sight::above_ground;
use crate::camera::spring::STEP;
use crate::read::Place;
use crate::subject_names::{Anchor, NameId, SubjectNames};
use crate::time::{INSTANT, Seconds};
use crate::{Pose, Stage, TimeCurve};

/// Points along each path and rail, for an editor to join up.
const ROUTE_STEPS: u32 = 200;

/// All that a scene's cameras need to know of it.
#[derive(Clone, Debug, Default)]
pub(crate) struct ShotList {
    pub(crate) shots: Vec<Shot>,
    pub(crate) pairs: Vec<Pair>,
    pub(crate) names: SubjectNames,
}

impl ShotList {
    pub(crate) fn is_panning(&self, time: Seconds) -> bool {
        let shot = crate::time::current(&self.shots, time, |shot| shot.at);
        shot.is_some_and(|index| self.shots[index].camera.keeps_own_angle())
    }
}

/// Two who share a line of action. One who is filmed alone is paired with themself.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pair {
    pub(crate) members: [NameId; 2],
    /// The first side that the author gave it.
    pub(crate) side: Option<Side>,
}

#[derive(Clone, Debug)]
pub(crate) struct Shot {
    pub(crate) at: Seconds,
    /// The seconds that the move into it takes, or 0 for a cut.
    pub(crate) blend: Seconds,
    /// How many cuts the scene has made by its start.
    pub(crate) cuts: u32,
    pub(crate) camera: Arc<dyn ShotCamera>,
    pub(crate) length: Seconds,
    pub(crate) pacing: TimeCurve,
    pub(crate) shake: Option<Shake>,
    pub(crate) focus: FocusOn,
    pub(crate) aperture: f32,
    /// The index of the author's entry that it comes from, and where that is.
    pub(crate) entry: usize,
    pub(crate) place: Place,
}

/// What a shot keeps sharp.
#[derive(Clone, Copy, Debug)]
pub(crate) enum FocusOn {
    /// Whoever it is of.
    Subject,
    Anchor(Anchor),
    Distance(f32),
    Everything,
}

/// What an author can add to a framing or a group shot.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Flourish {
    /// The share of the way to its subject that the camera goes during the shot.
    pub(crate) push: f32,
    pub(crate) roll_degrees: f32,
}

impl Flourish {
    /// How far it has pushed at a time.
    pub(super) fn pushed(self, shot: &Shot, time: Seconds) -> f32 {
        self.push * ((time - shot.at) / shot.length).clamp(0.0, 1.0) as f32
    }

    /// The camera goes straight toward `subject`, which so keeps its place on the screen.
    pub(super) fn apply(self, pose: Pose, subject: Vec3, pushed: f32, stage: &dyn Stage) -> Pose {
        if pushed == 0.0 {
            return pose.with_roll(self.roll_degrees);
        }
        let eye = above_ground(pose.eye.lerp(subject, pushed), stage);
        Pose::looking(eye, pose.target.lerp(subject, pushed), pose.fov_degrees).with_roll(self.roll_degrees)
    }
}

impl Shot {
    /// The times in the scene at which its camera is at a key.
    pub(crate) fn stops(&self) -> Vec<Seconds> {
        let (keys, tick) = (self.camera.key_times(), f64::from(STEP));
        let mut stops = Vec::new();
        let mut time = self.at;
        while let Some(key) = keys.get(stops.len()).filter(|_| time < self.at + self.length - INSTANT) {
            let is_last_tick = time + tick >= self.at + self.length - INSTANT;
            if is_last_tick || self.clock(time) + INSTANT >= *key {
                stops.push(time);
            }
            time += tick;
        }
        stops
    }

    /// Its own clock, at a time in the scene.
    pub(crate) fn clock(&self, time: Seconds) -> Seconds {
        self.pacing.source_time(time - self.at, self.length, f64::INFINITY)
    }

    /// Its camera, if that is of this type.
    pub(crate) fn camera_as<T: ShotCamera>(&self) -> Option<&T> {
        (&*self.camera as &dyn Any).downcast_ref()
    }
}

/// How one kind of shot finds its pose.
pub(crate) trait ShotCamera: Any + Debug + Send + Sync + RefUnwindSafe {
    /// What it shows now. With none, as when its subject has died, the shot holds its last pose.
    fn film(&self, evaluator: &mut ShotEvaluator, take: &mut Take, moment: &Moment<'_>) -> Option<Filmed>;

    /// Moves what it last showed on to another frame of the same tick, if it can do that without asking the stage again.
    fn inbetween(&self, _take: &mut Take, _slots: &[Slot], _moment: &Moment<'_>) -> Option<()> {
        None
    }

    /// Whom it must keep in the picture.
    fn lead(&self) -> Option<NameId> {
        None
    }

    /// Whether it is about that one alone, so that it shows where they fell though it could show someone else.
    fn insists_on_lead(&self) -> bool {
        false
    }

    /// Whether it is the player's own view, moved.
    fn keeps_own_angle(&self) -> bool {
        false
    }

    /// How many rigs it keeps running.
    fn rigs(&self) -> usize {
        1
    }

    /// Whether its rigs open at rest.
    fn snaps(&self) -> bool {
        false
    }

    /// The times of its keys, on the shot's own clock.
    fn key_times(&self) -> Vec<Seconds> {
        Vec::new()
    }

    /// The courses that its eye is bound to, as points to join up.
    fn routes(&self, _shot: &Shot, _stage: &dyn Stage) -> Vec<Vec<[f32; 3]>> {
        Vec::new()
    }
}

/// A route's points, from a function of the share of the way along it.
pub(super) fn route(point_at: impl Fn(f64) -> [f32; 3]) -> Vec<[f32; 3]> {
    (0..ROUTE_STEPS + 1).map(|step| point_at(f64::from(step) * f64::from(ROUTE_STEPS).recip())).collect()
}

impl ShotCamera for Path {
    fn film(&self, _: &mut ShotEvaluator, take: &mut Take, moment: &Moment<'_>) -> Option<Filmed> {
        let pose = self.pose(moment.list.shots[take.index].clock(moment.time), moment.stage);
        Some(Filmed::new(pose, "path"))
    }

    fn inbetween(&self, take: &mut Take, _: &[Slot], moment: &Moment<'_>) -> Option<()> {
        take.last.as_mut()?.pose = self.pose(moment.list.shots[take.index].clock(moment.time), moment.stage);
        Some(())
    }

    fn key_times(&self) -> Vec<Seconds> {
        self.key_times()
    }

    fn routes(&self, shot: &Shot, stage: &dyn Stage) -> Vec<Vec<[f32; 3]>> {
        vec![route(|share| self.pose(share * shot.length, stage).eye())]
    }
}
