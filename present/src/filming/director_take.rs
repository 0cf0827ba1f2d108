//! A shot that a director cuts as play unfolds.

use std::sync::PoisonError;
use std::time::Duration;

use intercut_sim::{TICKS_PER_SECOND, Ticks};

use super::shot::ShotCamera;
use super::{Filmed, Moment, ShotEvaluator, TAKES, Take};
use crate::camera::sight::StageFor;
use crate::camera::spring::STEP;
use crate::director::{Choice, DefaultDirector, Director, Happening, LONGEST_HOLD};
use crate::rig::Rig;
use crate::rig::subject::SubjectRig;
use crate::subject_names::{Anchor, NameId};
use crate::time::seconds;
use crate::{Bearing, Subject, SubjectShot};

/// A take-off counts after this many ticks on the ground, and a landing after this many in the air.
const SETTLED: u32 = 20;
const ALOFT: u32 = 5;
/// An orbit starts this many degrees round from the last camera, so that the cut is no jump.
const ORBIT_OFFSET: f32 = 50.0;

#[derive(Clone, Debug)]
pub(crate) struct Directed {
    pub(crate) subject: NameId,
    pub(crate) landmarks: Vec<NameId>,
    pub(crate) script: Option<String>,
    /// Gives the rig of a shot that it chooses, with the bearing that an orbit would start from.
    pub(crate) default_rig: fn(SubjectShot, Bearing) -> SubjectRig,
}

impl ShotCamera for Directed {
    fn film(&self, evaluator: &mut ShotEvaluator, take: &mut Take, moment: &Moment<'_>) -> Option<Filmed> {
        evaluator.film_directed(take.index, self, take, moment)
    }

    fn lead(&self) -> Option<NameId> {
        Some(self.subject)
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Direction {
    rules: DefaultDirector,
    /// The shot that is on, the tick on which it began, and where it would orbit from.
    shot: Option<(SubjectShot, u32, Bearing)>,
    landmark: Option<NameId>,
    asked_on: Option<u32>,
    /// The last tick on which the subject was in the air, and a take-off that has had no landing yet.
    last_aloft: Option<u32>,
    took_off_on: Option<u32>,
    /// Whether the last cut was on a take-off or a landing.
    pub(super) cut_on_event: bool,
}

impl ShotEvaluator {
    fn film_directed(
        &mut self,
        index: usize,
        directed: &Directed,
        take: &mut Take,
        moment: &Moment<'_>,
    ) -> Option<Filmed> {
        let (subject, moment) = self.followed(directed.subject, take, moment)?;
        let moment = &Moment { stage: &StageFor { subject, stage: moment.stage }, ..moment };
        if take.direction.asked_on.replace(moment.ticks) != Some(moment.ticks) {
            self.direct(index, directed, &subject, take, moment);
        }
        let (shot, began, bearing) = take.direction.shot?;
        let anchor = take.direction.landmark.filter(|_| shot == SubjectShot::LookAt).map(Anchor::Subject);
        let rig = Rig::Subject(SubjectRig { anchor, ..(directed.default_rig)(shot, bearing) });
        let clock =
            [moment.ticks, moment.ticks + 1].map(|ticks| seconds(Ticks::new(ticks)) - seconds(Ticks::new(began)));
        let (pose, had_to_cut) =
            self.run_rig(&rig, (index, 0), subject, (clock, LONGEST_HOLD.as_secs_f64()), moment)?;
        take.cuts += u32::from(had_to_cut);
        take.direction.cut_on_event &= !had_to_cut;
        Some(Filmed::of_one(pose, shot.name(), &subject.between_ticks(moment.fraction)))
    }

    fn direct(&mut self, index: usize, directed: &Directed, subject: &Subject, take: &mut Take, moment: &Moment<'_>) {
        let (direction, now) = (&mut take.direction, moment.ticks);
        let took_off = subject.airborne && direction.last_aloft.is_none_or(|last| now - last > SETTLED);
        let landed = direction.took_off_on.take_if(|_| !subject.airborne).is_some_and(|tick| now - tick >= ALOFT);
        direction.took_off_on = took_off.then_some(now).or(direction.took_off_on);
        direction.last_aloft = subject.airborne.then_some(now).or(direction.last_aloft);
        let distances = directed
            .landmarks
            .iter()
            .filter_map(|name| Some(((self.lead(*name, moment)?.feet - subject.feet).with_y(0.0).length(), *name)));
        let nearest = distances.min_by(|a, b| a.0.total_cmp(&b.0));
        let action = Happening {
            shot: direction.shot.map(|shot| shot.0),
            age: Duration::from_secs(direction.shot.map_or(0, |shot| now - shot.1).into()) / TICKS_PER_SECOND,
            took_off,
            landed,
            airborne: subject.airborne,
            speed: subject.moved.length() / STEP,
            landmark_distance: nearest.map(|nearest| nearest.0),
        };
        let script = self.scripts.iter_mut().find(|script| Some(&script.name) == directed.script.as_ref());
        let choice = match (script, &mut self.director) {
            (Some(script), _) => script.choose(&action).unwrap_or_else(|| direction.rules.choose(&action)),
            (None, Some(director)) => director.get_mut().unwrap_or_else(PoisonError::into_inner).choose(&action),
            (None, None) => direction.rules.choose(&action),
        };
        let opening = action.shot.is_none().then_some(Choice::cut(SubjectShot::Chase));
        if let Some(choice) = choice.filter(|choice| choice.snaps || Some(choice.shot) != action.shot).or(opening) {
            let last = self.last_pose.map(|last| last.0.bearing()).unwrap_or_default();
            direction.shot = Some((choice.shot, now, last.turned(ORBIT_OFFSET)));
            direction.landmark = nearest.map(|nearest| nearest.1);
            direction.cut_on_event = took_off || landed;
            take.cuts += 1;
            self.slots[index % TAKES][0].cut(choice.snaps);
        }
    }
}
