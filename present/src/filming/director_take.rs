//! A shot that a director cuts as play unfolds.

use std::time::Duration;

use intercut_sim::TICKS_PER_SECOND;

use super::{Crew, Filmed, Moment, TAKES, Take};
use crate::camera::spring::STEP;
use crate::director::{Choice, DefaultDirector, Director, Happening, LONGEST_HOLD};
use crate::rig::subject::{ORBIT_RATE, SubjectRig};
use crate::rig::{Anchor, Numbers, Rig};
use crate::scene::shot::{Directed, Role};
use crate::{Bearing, Subject, SubjectShot};

/// A take-off counts after this many ticks on the ground, and a landing after this many in the air.
const SETTLED: u32 = 20;
const ALOFT: u32 = 5;
/// An orbit starts this many degrees round from the last camera, so that the cut is no jump.
const ORBIT_OFFSET: f32 = 50.0;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Direction {
    rules: DefaultDirector,
    /// The shot that is on, the tick on which it began, and where it would orbit from.
    shot: Option<(SubjectShot, u32, Bearing)>,
    landmark: Option<Role>,
    asked_on: Option<u32>,
    /// The last tick on which the subject was in the air, and a take-off that has had no landing yet.
    last_aloft: Option<u32>,
    took_off_on: Option<u32>,
    /// Whether the last cut was on a take-off or a landing.
    pub(super) cut_on_event: bool,
}

impl Crew {
    pub(super) fn film_directed(
        &mut self,
        index: usize,
        directed: &Directed,
        take: &mut Take,
        moment: &Moment<'_>,
    ) -> Option<Filmed> {
        let subject = self.lead(directed.subject, moment)?;
        if take.direction.asked_on.replace(moment.ticks) != Some(moment.ticks) {
            self.direct(index, directed, &subject, take, moment);
        }
        let (shot, began, bearing) = take.direction.shot?;
        let anchor = take.direction.landmark.filter(|_| shot == SubjectShot::LookAt).map(Anchor::Role);
        let rig = Rig::Subject(SubjectRig {
            shot,
            numbers: Numbers::Fixed(shot.numbers()),
            orbit: (bearing, ORBIT_RATE),
            anchor,
        });
        let clock = moment.tick_span().map(|time| time - f64::from(began) / f64::from(TICKS_PER_SECOND));
        let (pose, had_to_cut) =
            self.run_rig(&rig, (index, 0), subject, (clock, LONGEST_HOLD.as_secs_f64()), moment)?;
        take.choice.0 += usize::from(had_to_cut);
        take.direction.cut_on_event &= !had_to_cut;
        Some(Filmed { pose, framing: Some(shot.name()), of: Some([subject.id; 2]), action: None })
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
            .filter_map(|role| Some(((self.lead(*role, moment)?.feet - subject.feet).with_y(0.0).length(), *role)));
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
            (None, Some(director)) => director.choose(&action),
            (None, None) => direction.rules.choose(&action),
        };
        let opening = action.shot.is_none().then_some(Choice::cut(SubjectShot::Chase));
        if let Some(choice) = choice.filter(|choice| choice.snaps || Some(choice.shot) != action.shot).or(opening) {
            let last = self.last_bearing.unwrap_or_default().0;
            (direction.shot, direction.landmark) =
                (Some((choice.shot, now, last.turned(ORBIT_OFFSET))), nearest.map(|nearest| nearest.1));
            direction.cut_on_event = took_off || landed;
            take.choice.0 += 1;
            self.slots[index % TAKES][0].cut(choice.snaps);
        }
    }
}
