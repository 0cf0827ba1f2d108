//! One unit, in floats, with what the picture needs to remember of it.

use glam::{Vec3, Vec3Swizzles};
use intercut_present::{Heading, Performance, Subject};
use intercut_sim::skirmish::story::Remains;
use intercut_sim::skirmish::{Terrain, Unit, UnitId, UnitKind};
use intercut_sim::{PlayerId, TICKS_PER_SECOND, Ticks};

use super::looks::{Look, Looks};
use super::{float, on_ground};

/// How much of the way a smoothed value goes on each tick.
const SMOOTHING: f32 = 0.4;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Figure {
    pub(crate) id: UnitId,
    pub(crate) kind: UnitKind,
    pub(crate) look: Look,
    pub(crate) owner: PlayerId,
    pub(crate) hp: u16,
    pub(crate) feet: Vec3,
    pub(crate) heading: Heading,
    /// How far it moved and turned during the last tick.
    pub(crate) moved: Vec3,
    pub(crate) turned_degrees: f32,
    pub(crate) airborne: bool,
    pub(crate) reload: Ticks,
    pub(crate) has_target: bool,
    pub(crate) ticks_unhurt: u8,
    /// How far it has come, which drives its legs or wheels.
    pub(crate) walked: f32,
    /// Its speed and its slope, smoothed, on the tick before and the last one.
    pub(crate) pace: [f32; 2],
    pub(crate) climb: [f32; 2],
}

impl Figure {
    pub(super) fn of(unit: &Unit, before: Option<&Self>, terrain: &Terrain, looks: &Looks) -> Self {
        let feet = on_ground(unit.at(), terrain);
        let feet = unit.altitude().map_or(feet, |altitude| feet.with_y(float(altitude)));
        let heading = Heading::from(unit.heading());
        let moved = before.map_or(Vec3::ZERO, |before| feet - before.feet);
        let step = moved.xz().length();
        let smoothed = |was: f32, now: f32| [was, was + (now - was) * SMOOTHING];
        Self {
            id: unit.id(),
            kind: unit.kind(),
            look: before.map_or_else(|| looks.of_kind(unit.kind()), |before| before.look),
            owner: unit.owner(),
            hp: unit.hp(),
            feet,
            heading,
            moved,
            turned_degrees: before.map_or(0.0, |before| before.heading.degrees_to(heading)),
            airborne: unit.altitude().is_some(),
            reload: unit.reload(),
            has_target: unit.target().is_some(),
            ticks_unhurt: before.map_or(u8::MAX, |before| {
                if before.hp > unit.hp() { 0 } else { before.ticks_unhurt.saturating_add(1) }
            }),
            walked: before.map_or((unit.id().0 % 7) as f32, |before| before.walked + step),
            pace: smoothed(before.map_or(0.0, |before| before.pace[1]), step),
            climb: smoothed(before.map_or(0.0, |before| before.climb[1]), moved.y / step.max(0.05)),
        }
    }

    /// An actor as it stands on one frame. Its id chooses its looks.
    pub(crate) fn of_actor(
        actor: &Performance<'_>,
        id: UnitId,
        (kind, look): (UnitKind, Look),
        owner: PlayerId,
    ) -> Self {
        Self {
            id,
            kind,
            look,
            owner,
            hp: kind.max_hp(),
            feet: actor.subject().feet().into(),
            heading: actor.subject().heading(),
            moved: Vec3::ZERO,
            turned_degrees: 0.0,
            airborne: false,
            reload: Ticks::ZERO,
            has_target: false,
            ticks_unhurt: u8::MAX,
            walked: actor.walked(),
            // Even a stroll swings its legs.
            pace: [2.0 * actor.speed() / TICKS_PER_SECOND as f32; 2],
            climb: [0.0; 2],
        }
    }

    /// Where it stood `fraction` of the way through the last tick.
    pub(crate) fn feet_at(&self, fraction: f32) -> Vec3 {
        self.feet + self.moved * (fraction - 1.0)
    }

    pub(crate) fn height(&self) -> f32 {
        self.look.height
    }

    /// Seen from above, with what it carries.
    pub(crate) fn radius(&self) -> f32 {
        self.look.radius
    }

    pub(crate) fn subject(&self) -> Subject {
        self.look
            .size(Subject::new(self.id.0.into(), self.feet.into()))
            .with_heading(self.heading)
            .with_motion(self.moved.into(), self.turned_degrees)
            .with_airborne(self.airborne)
    }
}

pub(crate) fn kind_named(name: &str) -> Option<UnitKind> {
    UnitKind::ALL.into_iter().find(|kind| kind.name().eq_ignore_ascii_case(name))
}

/// Someone who is gone, lying where they last stood.
pub(super) fn of_remains(id: UnitId, remains: &Remains, look: Look, terrain: &Terrain) -> Subject {
    let subject = Subject::new(id.0.into(), on_ground(remains.at, terrain).into()).with_heading(remains.heading.into());
    look.size(subject).with_fallen(true)
}
