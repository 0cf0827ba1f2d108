//! The player's own angle and zoom, moved over a subject or over whoever speaks.

use glam::Vec3;

use super::shot::ShotCamera;
use super::{Filmed, Moment, ShotEvaluator, Take};
use crate::camera::curve::smooth;
use crate::subject_names::Anchor;
use crate::time::{INSTANT, Seconds};
use crate::{Pose, Switch};

/// How long it takes from one subject to the next.
const GLIDE: Seconds = 0.9;
/// How many lines it looks back over for a speaker who is on the stage.
const LINES_SEARCHED: usize = 32;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Pan {
    /// With none, it is whoever spoke last.
    pub(crate) subject: Option<Anchor>,
}

impl ShotCamera for Pan {
    fn film(&self, evaluator: &mut ShotEvaluator, take: &mut Take, moment: &Moment<'_>) -> Option<Filmed> {
        let (own, shots) = (moment.own(), &moment.list.shots);
        let start = shots[take.index].at;
        let (goal, since) = evaluator.pan_goal(self, start, moment.time, moment)?;
        let just_before = since - 2.0 * INSTANT;
        let earlier = (since > start).then(|| evaluator.pan_goal(self, start, just_before, moment)).flatten();
        let from = match (earlier, take.index.checked_sub(1).map(|index| &shots[index])) {
            (Some((earlier, _)), _) => earlier,
            (None, Some(last)) => match last.camera_as::<Self>() {
                Some(pan) => {
                    evaluator.pan_goal(pan, last.at, start - 2.0 * INSTANT, moment).map_or(own.target, |it| it.0)
                }
                // After a shot from another angle it is a cut, which opens on its subject.
                None if since == start => goal,
                None => own.target,
            },
            (None, None) => own.target,
        };
        let glides = !moment.comfort.is_on(Switch::ReducedMotion);
        let target = from.lerp(goal, if glides { smooth(((moment.time - since) / GLIDE) as f32) } else { 1.0 });
        Some(Filmed::new(Pose { eye: own.eye + (target - own.target), target, ..own }, "pan"))
    }

    fn keeps_own_angle(&self) -> bool {
        true
    }
}

impl ShotEvaluator {
    /// The place that a pan which began at `start` is making for at a time, and since when.
    fn pan_goal(&mut self, pan: &Pan, start: Seconds, time: Seconds, moment: &Moment<'_>) -> Option<(Vec3, Seconds)> {
        let mut feet = |anchor: Anchor| {
            anchor.part(|it| it.feet, &moment.list.names, moment.stage_with_fallen, &mut self.scratch, moment.fraction)
        };
        if let Some(subject) = pan.subject {
            return Some((feet(subject)?, start));
        }
        let mut time = time;
        for _ in 0..LINES_SEARCHED {
            let ([at, until], speaker) = moment.dialogue.last_line(time)?;
            if until <= start + INSTANT {
                break;
            }
            if let Some(place) = speaker.and_then(|name| feet(Anchor::Subject(name))) {
                return Some((place, at.max(start)));
            }
            time = at - 2.0 * INSTANT;
        }
        None
    }
}
