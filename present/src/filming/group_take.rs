//! One shot of a group: its side, which is chosen once, and how high it must go to see.

use glam::Vec3;

use super::pair_take::{PATIENCE, RETRY, THREATS};
use super::rig_take::Slot;
use super::shot::{Flourish, Shot, ShotCamera};
use super::steady::{FASTEST_TURN, Steady};
use super::{Filmed, Moment, ShotEvaluator, Take};
use crate::camera::action::Side;
use crate::camera::group::{Spread, Style};
use crate::camera::sight::{CLEARANCE, STEEPEST, StageFor, bubble, is_clear, steepness};
use crate::camera::spring::STEP;
use crate::subject_names::NameId;
use crate::{Bearing, Pose, Probe, Subject};

/// The degrees by which a blocked view rises, in order, and by which it goes round if no rise will do.
const RISES: [f32; 5] = [0.0, 12.0, 25.0, 40.0, 62.0];
const SWINGS: [f32; 5] = [0.0, 35.0, -35.0, 70.0, -70.0];
/// How many members are looked for behind the scenery.
const SAMPLED: usize = 8;
/// A forecast looks at every so many ticks.
const STRIDE: usize = 3;

#[derive(Clone, Debug)]
pub(crate) struct Group {
    pub(crate) members: Vec<NameId>,
    /// The second side is the one opposite the usual.
    pub(crate) side: Option<Side>,
    pub(crate) style: Style,
    pub(crate) flourish: Flourish,
}

impl ShotCamera for Group {
    fn film(&self, evaluator: &mut ShotEvaluator, take: &mut Take, moment: &Moment<'_>) -> Option<Filmed> {
        evaluator.film_group(self, take, moment)
    }

    fn inbetween(&self, take: &mut Take, _: &[Slot], moment: &Moment<'_>) -> Option<()> {
        let last = take.last.as_mut().filter(|_| take.grouping.stepped == Some(moment.ticks))?;
        last.pose = take.steady.pose(moment.fraction)?;
        last.sharp = Some(last.pose.target);
        Some(())
    }

    fn lead(&self) -> Option<NameId> {
        self.members.first().copied()
    }
}

/// What a group shot keeps.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Grouping {
    /// Its bearing, on the tick before and the last.
    bearings: [Bearing; 2],
    dodge: Dodge,
    /// It changes when someone joins or leaves.
    roll_call: u64,
    /// The last tick on which it had members.
    stepped: Option<u32>,
    hidden_ticks: f32,
    retry_on: u32,
}

/// In degrees.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Dodge {
    rise: f32,
    swing: f32,
}

/// Tries places for one group's camera, on one tick.
struct GroupScout<'a> {
    group: &'a Group,
    members: &'a [Subject],
    speaker: Option<Subject>,
    shot: &'a Shot,
    moment: &'a Moment<'a>,
}

impl GroupScout<'_> {
    /// So many ticks after this one's start.
    fn pose(&self, bearing: Bearing, dodge: Dodge, ticks: f32) -> Pose {
        let (Moment { aspect, stage, tick_span: [from, to], .. }, Group { style, flourish, .. }) =
            (*self.moment, self.group);
        let members = self.members.iter().map(move |member| member.between_ticks(ticks));
        let pose = style.pose(members, (bearing.turned(dodge.swing), dodge.rise), aspect, stage);
        flourish.apply(pose, pose.target, flourish.pushed(self.shot, from + (to - from) * f64::from(ticks)), stage)
    }

    /// Members may hide each other, but nobody may hide the speaker.
    fn flaws(&self, eye: Vec3, ticks: f32) -> usize {
        let (stage, ahead) = (self.moment.stage, (ticks - 1.0) * STEP);
        let sees = |member: &Subject, figures_hide: bool| {
            let member = member.between_ticks(ticks);
            let probe = Probe::new(member.eyes().into(), eye.into()).with_radius(0.3 * member.head_size());
            let probe = if figures_hide { probe.with_figures_but([member.id; 2]).ahead(ahead) } else { probe };
            is_clear(&probe, &StageFor { subject: member, stage })
        };
        let is_steep = |it: &Subject| !it.is_fallen && steepness(eye, &it.between_ticks(ticks)) > STEEPEST - 1.0;
        let vital = 4 * usize::from(!self.has_room(eye, ahead))
            + 2 * usize::from(self.speaker.is_some_and(|it| !sees(&it, true)))
            + 2 * usize::from(self.speaker.as_ref().is_some_and(is_steep));
        let sampled = self.members.iter().step_by(self.members.len().div_ceil(SAMPLED));
        let hidden = sampled.filter(|member| !sees(member, false)).count();
        SAMPLED * vital + hidden.saturating_sub(self.members.len().min(SAMPLED) / 4)
    }

    fn has_room(&self, eye: Vec3, seconds_ahead: f32) -> bool {
        let probe = bubble(eye, CLEARANCE - 0.01).with_figures_but([self.members[0].id; 2]).ahead(seconds_ahead);
        eye.y - probe.radius() >= self.moment.stage.ground([eye.x, eye.z]) && self.moment.stage.cast(&probe).is_none()
    }

    fn forecast(&self, bearing: Bearing, dodge: Dodge, ticks: u32) -> usize {
        let ticks = (1..ticks + STRIDE as u32).step_by(STRIDE).map(|ticks| ticks as f32);
        ticks.map(|ticks| self.flaws(self.pose(bearing, dodge, ticks).eye, ticks)).sum()
    }

    /// The first of the least flawed, by its flaws and its place in the order.
    fn best(&self, bearing: Bearing, ticks: u32) -> (usize, usize, Dodge) {
        let mut best = (usize::MAX, 0, Dodge::default());
        let dodges = SWINGS.into_iter().flat_map(|swing| RISES.map(|rise| Dodge { rise, swing }));
        for (order, dodge) in dodges.enumerate() {
            // It goes round only for what is vital.
            if best.0 == 0 || (dodge.swing != 0.0 && best.0 < SAMPLED * (ticks as usize / STRIDE) / 2) {
                break;
            }
            let flaws = self.forecast(bearing, dodge, ticks);
            if flaws < best.0 {
                best = (flaws, order, dodge);
            }
        }
        best
    }

    fn open(&self, last_bearing: Bearing, ticks: u32) -> Grouping {
        let spread = Spread::of(self.members.iter().copied());
        let usual = if spread.definition > 0.0 { spread.broadside } else { last_bearing };
        // A speaker who stands on the near side would have their back to the camera.
        let is_near = self.speaker.is_some_and(|it| (it.feet - spread.middle).dot(usual.vector()) > it.radius);
        let turns = match self.group.side {
            Some(side) => [90.0 - 90.0 * side.sign(); 2],
            None if is_near => [180.0, 0.0],
            None => [0.0, 180.0],
        };
        let [first, second] = turns.map(|turn| (usual.turned(turn), self.best(usual.turned(turn), ticks)));
        let (bearing, (.., dodge)) = if (second.1.0, second.1.1) < (first.1.0, first.1.1) { second } else { first };
        Grouping { bearings: [bearing; 2], dodge, ..Grouping::default() }
    }

    /// Goes on by a tick, and says whether it has cut.
    fn step(&self, grouping: &mut Grouping, take: &Take) -> bool {
        let (last, timing) = (grouping.bearings[1], take.timing);
        let turn = last.degrees_to(Spread::of(self.members.iter().copied()).nearest(last));
        let bearing = last.turned(turn.clamp(-0.7 * FASTEST_TURN, 0.7 * FASTEST_TURN));
        grouping.bearings = [last, bearing];
        let is_flawed = self.flaws(self.pose(bearing, grouping.dodge, 1.0).eye, 1.0) > 0;
        grouping.hidden_ticks = (grouping.hidden_ticks + if is_flawed { 1.0 } else { -0.25 }).max(0.0);
        if !timing.may_cut || grouping.hidden_ticks <= PATIENCE || self.moment.ticks < grouping.retry_on {
            return false;
        }
        let (flaws, _, dodge) = self.best(bearing, timing.commitment());
        let is_better = flaws < self.forecast(bearing, grouping.dodge, timing.commitment());
        if is_better {
            grouping.dodge = dodge;
            grouping.hidden_ticks = 0.0;
        }
        grouping.retry_on = self.moment.ticks + RETRY;
        is_better
    }
}

impl ShotEvaluator {
    fn film_group(&mut self, group: &Group, take: &mut Take, moment: &Moment<'_>) -> Option<Filmed> {
        let next = moment.dialogue.next_speaker(moment.time).filter(|name| take.is_due && group.members.contains(name));
        let speaker = next.and_then(|name| self.lead(name, moment));
        self.scratch.0.clear();
        for name in &group.members {
            let first = self.scratch.0.len();
            moment.stage.subjects(moment.list.names.get(*name), &mut self.scratch);
            if let Some(first) = self.scratch.0.get(first).filter(|_| take.is_due) {
                self.shown.establish(*name, first);
            }
        }
        let members = &self.scratch.0[..];
        let Some(ids) = members.first().zip(members.last()).map(|(first, last)| [first.id, last.id]) else {
            return Some(Filmed { pose: take.steady.last()?, ..take.last? });
        };
        let scout = GroupScout { group, members, speaker, shot: &moment.list.shots[take.index], moment };

        if take.is_due {
            let mut grouping = take.grouping;
            let has_cut = match take.last {
                Some(_) => scout.step(&mut grouping, take),
                None => {
                    let last_bearing = self.last_pose.map_or(moment.own, |last| last.0).bearing();
                    grouping = scout.open(last_bearing, take.timing.commitment());
                    self.shown.note_cut(None);
                    true
                }
            };
            take.cuts += u32::from(has_cut && take.last.is_some());
            let roll_call = members.iter().fold(0u64, |sum, member| sum.wrapping_mul(31).wrapping_add(member.id));
            let pose = |end: usize| scout.pose(grouping.bearings[end], grouping.dodge, end as f32);
            if has_cut || take.starts_afresh() {
                take.steady = Steady::open([pose(0), pose(1)]);
            } else {
                // With another member or one fewer, the framing leaps. The camera eases there.
                take.steady.is_behind |= roll_call != grouping.roll_call;
                let carried = members.iter().map(|member| member.moved).sum::<Vec3>() / members.len() as f32;
                let is_threatened = |eye: Vec3| {
                    scout.has_room(eye, 0.0)
                        && THREATS.iter().any(|time| !scout.has_room(eye + carried * (time / STEP), *time))
                };
                take.steady.step(Some(pose(1)), carried, |eye| scout.has_room(eye, 0.0), is_threatened);
            }
            self.shown.group_bearing = Some(grouping.bearings[1].turned(grouping.dodge.swing));
            take.grouping = Grouping { roll_call, stepped: Some(moment.ticks), ..grouping };
        }
        let Grouping { bearings: [before, last], dodge, .. } = take.grouping;
        let eased = (take.is_due || !take.steady.is_exact()).then(|| take.steady.pose(moment.fraction)).flatten();
        let bearing = before.turned(before.degrees_to(last) * moment.fraction);
        let pose = eased.unwrap_or_else(|| scout.pose(bearing, dodge, moment.fraction));
        Some(Filmed { of: Some(ids), sharp: Some(pose.target), ..Filmed::new(pose, "group") })
    }
}
