//! Shots that follow a subject: one rig, or several that a map places by region.

use glam::{Vec3, Vec3Swizzles};

use super::{Crew, Filmed, Moment, Take, continued_turn};
use crate::Seconds;
use crate::camera::boom::Boom;
use crate::camera::curve::smooth;
use crate::rig::{Beat, Memory, Rig};
use crate::scene::shot::Followed;
use crate::{Pose, Subject};

/// The memory of one of a shot's rigs.
#[derive(Clone, Debug, Default)]
pub(super) struct Slot {
    pub(super) memory: Memory,
    /// How far the blend into its zone turns.
    turn_degrees: Option<f32>,
}

impl Slot {
    pub(super) fn with_room_for(members: usize) -> Self {
        Self { memory: Memory::with_room_for(members), turn_degrees: None }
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

impl Crew {
    pub(super) fn film_followed(
        &mut self,
        index: usize,
        followed: &Followed,
        take: &mut Take,
        moment: &Moment<'_>,
    ) -> Option<Filmed> {
        let subject = self.lead(followed.subject, moment)?;
        if followed.zones.len() > 1 && take.zoning.stepped != Some(moment.ticks) {
            // Each zone's camera is clear of the scenery, but a blend of two needs a boom of its own.
            let wanted = self.blend_zones(index, followed, subject, take, &Moment { fraction: 1.0, ..*moment })?.0.eye;
            let zoning = &mut take.zoning;
            let follows_on = zoning.stepped.replace(moment.ticks).is_some_and(|last| last + 1 == moment.ticks);
            zoning.boom = if follows_on { zoning.boom } else { Boom::default() };
            let (eye, had_to_cut) = zoning.boom.step(subject.eyes(), wanted, moment.stage);
            zoning.shifts = [if follows_on && !had_to_cut { zoning.shifts[1] } else { eye - wanted }, eye - wanted];
            take.choice.0 += usize::from(had_to_cut);
        }
        let ((pose, name), [before, last]) =
            (self.blend_zones(index, followed, subject, take, moment)?, take.zoning.shifts);
        let pose = Pose::looking(pose.eye + before.lerp(last, moment.fraction), pose.target, pose.fov_degrees);
        Some(Filmed { pose, framing: Some(name), of: Some([subject.id; 2]), action: None })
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
        let shot = &moment.scene.shots[index];
        let (feet, clock) =
            (subject.between_ticks(moment.fraction).feet.xz(), moment.tick_span().map(|time| shot.clock(time)));
        let (mut blended, mut has_cut) = (None, false);
        for (zone, number) in followed.zones.iter().zip(0..) {
            let (pose, had_to_cut) = self.run_rig(&zone.rig, (index, number), subject, (clock, shot.length), moment)?;
            let interest = zone.lean.and_then(|(anchor, share)| {
                Some((anchor.locate(moment.scene, moment.stage, &mut self.scratch, moment.fraction)?, share))
            });
            let pose = interest.map_or(pose, |(interest, share)| {
                // It leans no further than leaves the subject well in the picture.
                let reach = 0.5 * pose.half_height() * moment.aspect.min(1.0) * pose.eye.distance(pose.target);
                Pose { target: pose.target + ((interest - pose.target) * share).clamp_length_max(reach), ..pose }
            });
            let outside = zone.region.map_or(0.0, |[from, to]| feet.distance(feet.clamp(from, to)));
            let (weight, turn) =
                (smooth(1.0 - outside / followed.margin), &mut self.slots[index % super::TAKES][number].turn_degrees);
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
        take.choice.0 += usize::from(has_cut);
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
        let mut beat = Beat {
            scene: moment.scene,
            stage: moment.stage,
            scratch: &mut self.scratch,
            subject,
            clock,
            length,
            aspect: moment.aspect,
            comfort: moment.comfort,
        };
        let had_to_cut = memory.stepped != Some(moment.ticks) && rig.step(memory, moment.ticks, &mut beat);
        Some((rig.between(memory, moment.fraction, moment.stage)?, had_to_cut))
    }
}
