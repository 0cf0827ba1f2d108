//! Shots that follow a subject: one rig, or several that a map places by region.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::shot::{Shot, ShotCamera, route};
use super::{Filmed, Moment, ShotEvaluator, Take, continued_turn};
use crate::Seconds;
use crate::camera::boom::Boom;
use crate::camera::curve::smooth;
use crate::camera::sight::StageFor;
use crate::rig::fight::Fight;
use crate::rig::subject::SubjectRig;
use crate::rig::{Rig, RigState, StepContext};
use crate::subject_names::{Anchor, NameId};
use crate::{Pose, Stage, Subject};

/// The ticks in which a camera comes to rest once it has lost its subject.
const SETTLING: f32 = 4.0;

/// A subject, and one rig for each zone that it may walk into.
#[derive(Clone, Debug)]
pub(crate) struct Followed {
    pub(crate) subject: NameId,
    /// The first is for everywhere. Each later one is laid over those before it.
    pub(crate) zones: Vec<Zone>,
    /// How far outside its region a zone starts to count.
    pub(crate) margin: f32,
    pub(crate) snaps: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Zone {
    pub(crate) rig: Rig,
    pub(crate) region: Option<[Vec2; 2]>,
    /// A point of interest, and the share of the way that the camera turns to it.
    pub(crate) lean: Option<(Anchor, f32)>,
}

impl ShotCamera for Followed {
    fn film(&self, evaluator: &mut ShotEvaluator, take: &mut Take, moment: &Moment<'_>) -> Option<Filmed> {
        evaluator.film_followed(take.index, self, take, moment)
    }

    fn inbetween(&self, take: &mut Take, slots: &[Slot], moment: &Moment<'_>) -> Option<()> {
        let [Zone { rig, lean: None, .. }] = &self.zones[..] else { return None };
        let (subject, _) = take.followed.as_ref().filter(|(_, ticks)| *ticks == moment.ticks)?;
        let last = take.last.as_mut()?;
        last.pose = rig.between(&slots[0].memory, moment.fraction, moment.stage)?;
        last.sharp = Some(subject.between_ticks(moment.fraction).eyes());
        Some(())
    }

    fn lead(&self) -> Option<NameId> {
        Some(self.subject)
    }

    fn rigs(&self) -> usize {
        self.zones.len()
    }

    fn snaps(&self) -> bool {
        self.snaps
    }

    fn key_times(&self) -> Vec<Seconds> {
        match &self.zones[..] {
            [Zone { rig: Rig::Subject(SubjectRig { numbers, .. }) | Rig::Fight(Fight { numbers, .. }), .. }] => {
                numbers.key_times()
            }
            _ => Vec::new(),
        }
    }

    fn routes(&self, _: &Shot, _: &dyn Stage) -> Vec<Vec<[f32; 3]>> {
        let mut routes = Vec::new();
        for zone in &self.zones {
            if let Rig::Rail(rail) = &zone.rig {
                routes.extend(
                    [&rail.curve].into_iter().chain(&rail.drive).map(|curve| route(|share| curve.at(share).into())),
                );
            }
        }
        routes
    }
}

/// The memory of one of a shot's rigs.
#[derive(Clone, Debug, Default)]
pub(crate) struct Slot {
    pub(super) memory: RigState,
    /// How far the blend into its zone turns.
    turn_degrees: Option<f32>,
}

impl Slot {
    pub(super) fn with_room_for(members: usize) -> Self {
        Self { memory: RigState::with_room_for(members), turn_degrees: None }
    }

    pub(super) fn cut(&mut self, snaps: bool) {
        self.memory.cut(snaps);
        self.turn_degrees = None;
    }
}

/// The boom of a shot of several zones.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Zoning {
    boom: Boom,
    stepped: Option<u32>,
    /// How far it moves the eye, at the tick's start and end.
    shifts: [Vec3; 2],
}

impl ShotEvaluator {
    fn film_followed(
        &mut self,
        index: usize,
        followed: &Followed,
        take: &mut Take,
        moment: &Moment<'_>,
    ) -> Option<Filmed> {
        let (subject, moment) = self.followed(followed.subject, take, moment)?;
        let moment = &Moment { stage: &StageFor { subject, stage: moment.stage }, ..moment };
        if followed.zones.len() > 1 && take.zoning.stepped != Some(moment.ticks) {
            // Each zone's camera is clear of the scenery, but a blend of two needs a boom of its own.
            let wanted = self.blend_zones(index, followed, subject, take, &Moment { fraction: 1.0, ..*moment })?.0.eye;
            let zoning = &mut take.zoning;
            let follows_on = zoning.stepped.replace(moment.ticks).is_some_and(|last| last + 1 == moment.ticks);
            zoning.boom = if follows_on { zoning.boom } else { Boom::default() };
            let (eye, had_to_cut) = zoning.boom.step(subject.eyes(), wanted, moment.stage);
            zoning.shifts = [if follows_on && !had_to_cut { zoning.shifts[1] } else { eye - wanted }, eye - wanted];
            take.cuts += u32::from(had_to_cut);
        }
        let (pose, name) = self.blend_zones(index, followed, subject, take, moment)?;
        let [before, last] = take.zoning.shifts;
        let pose = Pose::looking(pose.eye + before.lerp(last, moment.fraction), pose.target, pose.fov_degrees);
        Some(Filmed::of_one(pose, name, &subject.between_ticks(moment.fraction)))
    }

    /// Whom a rig follows, and when. Once they have gone, or their name has passed to someone else whom it may not yet
    /// cut to, it settles where their last tick began and holds there, so that no frame rate changes where.
    pub(super) fn followed<'a>(
        &mut self,
        name: NameId,
        take: &mut Take,
        moment: &Moment<'a>,
    ) -> Option<(Subject, Moment<'a>)> {
        let is_another = |subject: &Subject| take.last.and_then(|last| last.of).is_some_and(|[id, _]| id != subject.id);
        let Some(subject) = self.lead(name, moment).filter(|it| take.timing.may_cut || !is_another(it)) else {
            let (subject, ticks) = take.followed?;
            let settled = (moment.ticks.saturating_sub(ticks + 1) as f32 + moment.fraction) / SETTLING;
            take.followed = take.followed.filter(|_| settled < 1.0);
            return Some((subject, Moment { ticks, fraction: 1.0 - smooth(settled), ..*moment }));
        };
        if is_another(&subject) {
            take.cuts += 1;
            take.zoning = Zoning::default();
            for slot in &mut self.slots[take.index % super::TAKES] {
                slot.cut(false);
            }
        }
        take.followed = Some((subject, moment.ticks));
        Some((subject, *moment))
    }

    /// Each zone's camera, laid over those before it as far as the subject is in it, and the name of the uppermost.
    fn blend_zones(
        &mut self,
        index: usize,
        followed: &Followed,
        subject: Subject,
        take: &mut Take,
        moment: &Moment<'_>,
    ) -> Option<(Pose, &'static str)> {
        let shot = &moment.list.shots[index];
        let clock = moment.tick_span.map(|time| shot.clock(time));
        let feet = subject.between_ticks(moment.fraction).feet.xz();
        let (mut blended, mut has_cut) = (None, false);
        for (zone, number) in followed.zones.iter().zip(0..) {
            let (pose, had_to_cut) = self.run_rig(&zone.rig, (index, number), subject, (clock, shot.length), moment)?;
            let interest = zone.lean.and_then(|(anchor, share)| {
                Some((anchor.locate(&moment.list.names, moment.stage, &mut self.scratch, moment.fraction)?, share))
            });
            let pose = interest.map_or(pose, |(interest, share)| {
                // It leans no further than leaves the subject well in the picture.
                let reach = 0.5 * pose.half_height() * moment.aspect.min(1.0) * pose.eye.distance(pose.target);
                Pose { target: pose.target + ((interest - pose.target) * share).clamp_length_max(reach), ..pose }
            });
            let outside = zone.region.map_or(0.0, |[from, to]| feet.distance(feet.clamp(from, to)));
            let weight = smooth(1.0 - outside / followed.margin);
            let turn = &mut self.slots[index % super::TAKES][number].turn_degrees;
            has_cut = (has_cut && weight < 1.0) || (had_to_cut && weight > 0.0);
            blended = Some(match blended {
                Some(under) if weight == 0.0 => under,
                Some((under, name)) if weight < 1.0 => {
                    let pose = Pose::swung_by(&under, continued_turn(turn, &under, &pose), &pose, weight);
                    (pose, if weight < 0.5 { name } else { zone.rig.name() })
                }
                _ => (pose, zone.rig.name()),
            });
            *turn = turn.filter(|_| weight > 0.0 && weight < 1.0);
        }
        take.cuts += u32::from(has_cut);
        blended
    }

    /// Steps a rig if this tick is new to it, and gives its pose and whether it had to cut.
    pub(super) fn run_rig(
        &mut self,
        rig: &Rig,
        (shot, zone): (usize, usize),
        subject: Subject,
        (clock, length): ([Seconds; 2], Seconds),
        moment: &Moment<'_>,
    ) -> Option<(Pose, bool)> {
        let memory = &mut self.slots[shot % super::TAKES][zone].memory;
        let mut cx = StepContext {
            names: &moment.list.names,
            stage: moment.stage,
            scratch: &mut self.scratch,
            subject,
            clock,
            length,
            aspect: moment.aspect,
            comfort: moment.comfort,
        };
        let had_to_cut = memory.stepped != Some(moment.ticks) && rig.step(memory, moment.ticks, &mut cx);
        Some((rig.between(memory, moment.fraction, moment.stage)?, had_to_cut))
    }
}
