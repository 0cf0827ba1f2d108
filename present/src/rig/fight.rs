//! Framing a hero among others who come and go: by a weighted mean, or by priority.

use glam::{Vec2, Vec3};

use super::{Numbers, StepContext, fitting_lens, keeping};
use crate::camera::curve::smooth;
use crate::camera::lens::{Lens, on_screen};
use crate::camera::spring::{STEP, Spring};
use crate::subject_names::NameId;
use crate::{Bearing, Pose};

/// The seconds over which a newcomer starts to count, and one who has died stops.
const ACTIVATION: f32 = 0.8;
/// The shares of the picture in which a level is framed, and the hero.
const LEVEL_SHARE: f32 = 0.8;
const HERO_SHARE: f32 = 0.6;

#[derive(Clone, Debug)]
pub(crate) struct Fight {
    pub(crate) numbers: Numbers,
    pub(crate) bearing: Bearing,
    /// Nobody further than this from the hero counts.
    pub(crate) range: f32,
    /// The others, each with an importance, or with a level of which 0 is the highest.
    pub(crate) others: Vec<(NameId, f32)>,
    /// For priority framing, the furthest that the camera backs off.
    pub(crate) max_distance: Option<f32>,
}

#[derive(Clone, Copy, Debug)]
struct Member {
    id: u64,
    middle: Vec3,
    rank: f32,
    activation: f32,
    is_alive: bool,
}

#[derive(Clone, Debug, Default)]
pub(super) struct FightState {
    /// By id. The dead stay where they fell until they no longer count.
    members: Vec<Member>,
    /// The target as seen from the hero, and the scale of the distance: each what is wanted, and the gap.
    aim: (Vec3, Spring<Vec3>),
    scale: (f32, Spring<f32>),
}

impl FightState {
    pub(super) fn with_room_for(members: usize) -> Self {
        Self { members: Vec::with_capacity(members), ..Self::default() }
    }

    pub(super) fn emptied(mut self) -> Self {
        self.members.clear();
        Self { members: self.members, ..Self::default() }
    }
}

impl Fight {
    pub(super) fn name(&self) -> &'static str {
        if self.max_distance.is_some() { "priority" } else { "weighted" }
    }

    pub(super) fn step(&self, memory: &mut super::RigState, cx: &mut StepContext<'_>) -> (Pose, bool) {
        let subject = cx.subject;
        let is_new = memory.is_new();
        let [distance, height, fov] = self.numbers.at(cx.clock[1]);
        let hero = memory.follow(&subject) + Vec3::Y * subject.height / 2.0;
        self.take_roll(&mut memory.fight.members, is_new, cx);
        let FightState { members, aim, scale } = &mut memory.fight;
        let presence = |member: &Member| {
            smooth(member.activation) * smooth(2.0 * (1.0 - member.middle.distance(hero) / self.range))
        };
        let offset = self.bearing.vector() * distance.max(0.1) + Vec3::Y * height;
        let lens = fitting_lens(fov, offset.length(), &subject, cx.aspect);

        let Some(max_distance) = self.max_distance else {
            let weighted = members.iter().map(|member| member.middle.extend(1.0) * member.rank * presence(member));
            let sum = weighted.fold(hero.extend(1.0), |sum, part| sum + part);
            let target = sum.truncate() / sum.w;
            let (eye, had_to_cut) = memory.boom.step(subject.eyes(), target + offset, cx.stage);
            return (Pose::looking(eye, target, lens.fov_degrees()), had_to_cut);
        };

        // One who hardly counts is taken to stand by the hero.
        let places = |level: Option<f32>| {
            members
                .iter()
                .filter(move |it| level.is_none_or(|level| it.rank == level))
                .map(|it| hero.lerp(it.middle, presence(it)))
        };
        let needed = lens.distance_to_hold(hero, offset.normalize(), 1.0, places(None)) / offset.length();
        let wanted = needed.min(max_distance / distance.max(0.1)).max(1.0);
        let moved = if is_new { 0.0 } else { wanted - scale.0 };
        scale.0 = wanted;
        let (eye, had_to_cut) =
            memory.boom.step(subject.eyes(), hero + offset * (wanted + scale.1.step(moved)), cx.stage);

        let lowest = self.others.iter().map(|other| other.1 as u32).max().unwrap_or(0);
        let turned = (0..=lowest).rev().fold(Pose::looking(eye, hero, lens.fov_degrees()), |pose, level| {
            framing(pose, lens, places(Some(level as f32)))
        });
        let wanted = keeping(turned, lens, hero, HERO_SHARE).target - hero;
        let moved = if is_new { Vec3::ZERO } else { wanted - aim.0 };
        aim.0 = wanted;
        (
            keeping(
                Pose::looking(eye, hero + wanted + aim.1.step(moved), lens.fov_degrees()),
                lens,
                subject.middle(),
                HERO_SHARE,
            ),
            had_to_cut,
        )
    }

    fn take_roll(&self, members: &mut Vec<Member>, is_new: bool, cx: &mut StepContext<'_>) {
        for member in members.iter_mut() {
            member.is_alive = false;
        }
        for (name, rank) in &self.others {
            cx.scratch.0.clear();
            cx.stage.subjects(cx.names.get(*name), cx.scratch);
            for other in cx.scratch.0.iter().filter(|other| other.id != cx.subject.id) {
                let member = Member {
                    id: other.id,
                    middle: other.middle(),
                    rank: *rank,
                    activation: f32::from(is_new),
                    is_alive: true,
                };
                match members.binary_search_by_key(&other.id, |member| member.id) {
                    Ok(index) => members[index] = Member { activation: members[index].activation, ..member },
                    Err(index) => members.insert(index, member),
                }
            }
        }
        members.retain_mut(|member| {
            member.activation = (member.activation + if member.is_alive { STEP } else { -STEP } / ACTIVATION).min(1.0);
            member.activation > 0.0
        });
    }
}

/// The pose, turned just enough to frame these points. If they cannot all fit, it is centred on them.
fn framing(pose: Pose, lens: Lens, points: impl Iterator<Item = Vec3>) -> Pose {
    let seen = points
        .filter_map(|point| on_screen(&pose, lens.aspect, point))
        .map(|at| at.clamp(Vec2::splat(-3.0), Vec2::splat(3.0)));
    let Some((low, high)) = seen.map(|at| (at, at)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))) else { return pose };
    let (least, most) = (high - LEVEL_SHARE, low + LEVEL_SHARE);
    let shift = Vec2::select(least.cmple(most), Vec2::ZERO.max(least).min(most), low.midpoint(high));
    lens.aim(pose.eye, pose.target, -shift)
}
