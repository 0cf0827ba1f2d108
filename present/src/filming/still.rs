//! Reduced motion: any shot as stills, with cuts between them.

use glam::Vec3;

use super::{Filmed, Moment, Progress, ShotEvaluator};
use crate::camera::lens::{Lens, keeping, shows};
use crate::camera::path::Path;
use crate::camera::sight::{StageFor, is_clear};
use crate::camera::spring::STEP;
use crate::{Pose, Probe, Seconds, Subject};

/// A path is shown as stills of about this length, and no still of a subject is replaced sooner than this.
const PATH_STILL: Seconds = 3.0;
const SHORTEST: Seconds = 1.0;
/// A subject that has moved to this many times its distance needs a new still.
const DWINDLED: f32 = 2.5;
/// A still looks at where its subject will be after this many seconds, so that they cross it.
const LEAD: f32 = 0.6;

#[derive(Clone, Copy, Debug)]
pub(super) struct Still {
    /// The shot, and how many cuts of its own it had made or which part of a path this is.
    of: (usize, u32),
    filmed: Filmed,
    aspect: f32,
    since: Seconds,
    /// How far away the subject was.
    distance: Option<f32>,
    judged_on: u32,
}

impl Still {
    fn has_lost(&self, subject: &Subject, moment: &Moment<'_>) -> bool {
        let pose = &self.filmed.pose;
        !holds(pose, subject, moment)
            || self.distance.is_some_and(|distance| pose.eye.distance(subject.eyes()) > DWINDLED * distance.max(2.0))
    }
}

fn holds(pose: &Pose, subject: &Subject, moment: &Moment<'_>) -> bool {
    shows(pose, moment.aspect, subject.eyes(), 0.9)
        && is_clear(
            &Probe::new(subject.eyes().into(), pose.eye()).passing_thin(),
            &StageFor { subject: *subject, stage: moment.stage },
        )
}

impl ShotEvaluator {
    pub(super) fn film_still(&mut self, index: usize, moment: &Moment<'_>, filmed: &mut Filmed) -> Progress {
        let shot = &moment.list.shots[index];
        // Stills are taken as a tick begins, so no frame rate changes them.
        let start = Moment { time: moment.tick_span[0].max(shot.at), fraction: 0.0, ..*moment };
        self.take(index, &start, true, filmed);
        let mut live = *filmed;
        let mut part = self.recuts;
        if let Some(path) = shot.camera_as::<Path>() {
            let length = shot.length / (shot.length / PATH_STILL).round().max(1.0);
            part = ((start.time - shot.at) / length) as u32;
            live.pose = path.pose(shot.clock(shot.at + (f64::from(part) + 0.5) * length), moment.stage);
        }
        let subject = shot.camera.lead().and_then(|name| self.lead(name, moment));
        let serves = |still: &Still| {
            let is_due = still.judged_on != moment.ticks && start.time - still.since >= SHORTEST;
            (still.of, still.aspect, still.filmed.framing.is_some()) == ((index, part), moment.aspect, true)
                && !(is_due && subject.is_some_and(|it| still.has_lost(&it, moment) && holds(&live.pose, &it, moment)))
        };
        let mut still = self.still.filter(serves).unwrap_or_else(|| {
            let is_a_cut = self.still.map_or(shot.at > 0.0, |last| last.filmed.framing.or(live.framing).is_some());
            self.stills += u32::from(is_a_cut);
            Still {
                of: (index, part),
                filmed: Filmed { pose: subject.map_or(live.pose, |it| leading(live.pose, &it, moment.aspect)), ..live },
                aspect: moment.aspect,
                since: start.time,
                distance: subject.map(|subject| live.pose.eye.distance(subject.eyes())),
                judged_on: moment.ticks,
            }
        });
        // The camera stays, and its subject may not.
        still.filmed.focus = live.focus;
        self.still = Some(Still { judged_on: moment.ticks, ..still });
        *filmed = still.filmed;
        Progress { shot: Some(index), cuts: self.stills, since: still.since, ..Progress::default() }
    }
}

/// The pose, turned toward where a subject that it shows is going.
fn leading(pose: Pose, subject: &Subject, aspect: f32) -> Pose {
    let ahead = subject.moved.with_y(0.0) * LEAD / STEP;
    if ahead == Vec3::ZERO || !shows(&pose, aspect, subject.eyes(), 0.75) {
        return pose;
    }
    let turned = Pose::looking(pose.eye, pose.target + ahead, pose.fov_degrees);
    keeping(turned, Lens::new(pose.fov_degrees, aspect), subject.middle(), 0.65).with_roll(pose.roll_degrees)
}
