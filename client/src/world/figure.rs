//! One unit, in floats.

use glam::Vec3;
use intercut_present::{Heading, Subject};
use intercut_sim::PlayerId;
use intercut_sim::skirmish::{Terrain, Unit, UnitId, UnitKind};

use super::{float, on_ground};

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
}

impl Figure {
    pub(super) fn of(unit: &Unit, before: Option<&Self>, terrain: &Terrain) -> Self {
        let feet = on_ground(unit.at(), terrain);
        let feet = unit.altitude().map_or(feet, |altitude| feet.with_y(float(altitude)));
        let heading = Heading::from(unit.heading());
        Self {
            id: unit.id(),
            kind: unit.kind(),
            owner: unit.owner(),
            hp: unit.hp(),
            feet,
            heading,
            moved: before.map_or(Vec3::ZERO, |before| feet - before.feet),
            turned_degrees: before.map_or(0.0, |before| before.heading.degrees_to(heading)),
            airborne: unit.altitude().is_some(),
        }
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
