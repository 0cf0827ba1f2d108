//! One unit, in floats, with what the picture needs to remember of it.

use glam::{Vec3, Vec3Swizzles};
use intercut_present::{Heading, Subject};
use intercut_sim::skirmish::{Terrain, Unit, UnitId, UnitKind};
use intercut_sim::{PlayerId, Ticks};

use super::{float, on_ground};

/// How much of the way a smoothed value goes on each tick.
const SMOOTHING: f32 = 0.4;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Figure {
    pub(crate) id: UnitId,
    pub(crate) kind: UnitKind,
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
    pub(super) fn of(unit: &Unit, before: Option<&Self>, terrain: &Terrain) -> Self {
        let feet = on_ground(unit.at(), terrain);
        let feet = unit.altitude().map_or(feet, |altitude| feet.with_y(float(altitude)));
        let (heading, moved) = (Heading::from(unit.heading()), before.map_or(Vec3::ZERO, |before| feet - before.feet));
        let step = moved.xz().length();
        let smoothed = |was: f32, now: f32| [was, was + (now - was) * SMOOTHING];
        Self {
            id: unit.id(),
            kind: unit.kind(),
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

    /// Where it stood `fraction` of the way through the last tick.
    pub(crate) fn feet_at(&self, fraction: f32) -> Vec3 {
        self.feet + self.moved * (fraction - 1.0)
    }

    pub(crate) fn height(&self) -> f32 {
        match self.kind {
            UnitKind::Dwarf => 1.4,
            UnitKind::Goblin => 1.2,
            UnitKind::Archer => 1.7,
            UnitKind::Buggy => 1.1,
        }
    }

    /// Seen from above, with what it carries.
    pub(crate) fn radius(&self) -> f32 {
        if self.kind == UnitKind::Buggy { 0.95 } else { 0.36 }
    }

    pub(crate) fn subject(&self) -> Subject {
        Subject::new(self.id.0.into(), self.feet.into())
            .with_heading(self.heading)
            .with_motion(self.moved.into(), self.turned_degrees)
            .with_size(self.height(), self.radius())
            .with_airborne(self.airborne)
    }
}
