//! One shot of a group: its side, which is chosen once, and how high it must go to see.

use super::shot::ShotCamera;
use super::{Filmed, Moment, ShotEvaluator, Take};
use crate::camera::action::Side;
use crate::camera::group::{Spread, Style};
use crate::camera::sight::{CLEARANCE, bubble, is_clear};
use crate::subject_names::NameId;
use crate::{Bearing, Probe, Subject};

/// The degrees by which a blocked view rises, in order.
const RISES: [f32; 5] = [0.0, 12.0, 25.0, 40.0, 62.0];
/// How many members are looked for behind the scenery.
const SAMPLED: usize = 8;

#[derive(Clone, Debug)]
pub(crate) struct Group {
    pub(crate) members: Vec<NameId>,
    /// The second side is the one opposite the usual.
    pub(crate) side: Option<Side>,
    pub(crate) style: Style,
}

impl ShotCamera for Group {
    fn film(&self, evaluator: &mut ShotEvaluator, take: &mut Take, moment: &Moment<'_>) -> Option<Filmed> {
        evaluator.film_group(self, take, moment)
    }

    fn lead(&self) -> Option<NameId> {
        self.members.first().copied()
    }
}

impl ShotEvaluator {
    fn film_group(&mut self, group: &Group, take: &mut Take, moment: &Moment<'_>) -> Option<Filmed> {
        let next = moment.dialogue.next_speaker(moment.time);
        let speaker =
            next.filter(|name| take.is_due && group.members.contains(name)).and_then(|name| self.lead(name, moment));
        self.scratch.0.clear();
        for name in &group.members {
            moment.stage.subjects(moment.list.names.get(*name), &mut self.scratch);
        }
        let members = &self.scratch.0[..];
        let ids = [members.first()?.id, members.last()?.id];
        let pose = |bearing, rise: usize, fraction| {
            let members = members.iter().map(move |member| member.between_ticks(fraction));
            group.style.pose(members, (bearing, RISES[rise]), moment.aspect, moment.stage)
        };
        // Members may hide each other, but nobody may hide the speaker.
        let hidden = |bearing, rise| {
            let eye = pose(bearing, rise, 1.0).eye;
            let sight =
                |member: &Subject| Probe::new(member.eyes().into(), eye.into()).with_radius(0.3 * member.head_size());
            let sampled = members.iter().step_by(members.len().div_ceil(SAMPLED));
            let probes = [
                Some(bubble(eye, CLEARANCE)),
                speaker.map(|speaker| sight(&speaker).with_figures_but([speaker.id; 2])),
            ];
            let vital = probes
                .iter()
                .flatten()
                .filter(|probe| !is_clear(&probe.with_radius(probe.radius() - 0.01), moment.stage))
                .count();
            SAMPLED * vital
                + sampled
                    .filter(|member| !is_clear(&sight(member), moment.stage))
                    .count()
                    .saturating_sub(members.len().min(SAMPLED) / 4)
        };
        let best_rise = |bearing| (0..RISES.len()).map(|rise| (hidden(bearing, rise), rise)).min().unwrap_or_default();

        if take.is_due {
            let spread = Spread::of(members.iter().copied());
            let earlier = take.last.map(|_| take.bearings[1]);
            let bearing = earlier.map(|earlier| spread.nearest(earlier)).unwrap_or_else(|| {
                let last = self.last_bearing.map_or(moment.own.bearing(), |last| last.0);
                let usual: Bearing = if spread.definition > 0.0 { spread.broadside } else { last };
                // A speaker who stands on the near side would have their back to the camera.
                let is_near = speaker.is_some_and(|it| (it.feet - spread.middle).dot(usual.vector()) > it.radius);
                let turns = group
                    .side
                    .map_or(if is_near { [180.0, 0.0] } else { [0.0, 180.0] }, |side| [90.0 - 90.0 * side.sign(); 2]);
                turns
                    .map(|turn| usual.turned(turn))
                    .into_iter()
                    .min_by_key(|bearing| best_rise(*bearing))
                    .unwrap_or(usual)
            });
            take.bearings = [earlier.unwrap_or(bearing), bearing];
            let now = hidden(bearing, take.choice.0);
            if let Some((_, rise)) = (now > 0).then(|| best_rise(bearing)).filter(|best| best.0 < now) {
                take.choice.0 = rise;
            }
        }
        let [before, last] = take.bearings;
        let pose = pose(before.turned(before.degrees_to(last) * moment.fraction), take.choice.0, moment.fraction);
        Some(Filmed { pose, framing: Some("group"), of: Some(ids), action: None })
    }
}
