//! The kinds of unit, and their numbers.

use serde::{Deserialize, Serialize};

use super::narrow::Fx32;
use crate::{Fx, Ticks};

/// How far every unit sees, in tiles.
pub(super) const SIGHT: Fx32 = Fx32::ratio(7, 1);

/// What a unit is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum UnitKind {
    /// Slow and tough, with an axe.
    Dwarf,
    /// Quick and frail, with a club.
    Goblin,
    /// Shoots from six tiles.
    Archer,
    /// Fast and unarmed. It steers, and jumps off ramps.
    Buggy,
}

#[derive(Clone, Copy)]
pub(super) struct Weapon {
    pub(super) damage: u16,
    /// Ticks from one blow to the next.
    pub(super) reload: u8,
    /// The widest gap between the two bodies.
    pub(super) reach: Fx32,
    pub(super) shoots: bool,
}

impl UnitKind {
    /// Every kind.
    pub const ALL: [Self; 4] = [Self::Dwarf, Self::Goblin, Self::Archer, Self::Buggy];

    /// The name used in map files.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Dwarf => "dwarf",
            Self::Goblin => "goblin",
            Self::Archer => "archer",
            Self::Buggy => "buggy",
        }
    }

    /// The hit points of a fresh unit.
    pub const fn max_hp(self) -> u16 {
        match self {
            Self::Dwarf => 120,
            Self::Goblin => 60,
            Self::Archer => 50,
            Self::Buggy => 200,
        }
    }

    /// The radius of its body, in tiles. Bodies do not overlap.
    pub const fn radius(self) -> Fx {
        match self {
            Self::Buggy => const { Fx::ratio(6, 10) },
            _ => const { Fx::ratio(3, 10) },
        }
    }

    /// Its top speed, in tiles a tick.
    pub const fn speed(self) -> Fx {
        match self {
            Self::Dwarf => const { Fx::ratio(13, 100) },
            Self::Goblin => const { Fx::ratio(16, 100) },
            Self::Archer => const { Fx::ratio(14, 100) },
            Self::Buggy => const { Fx::ratio(40, 100) },
        }
    }

    /// Ticks a tile, at its top speed.
    #[inline]
    pub(super) fn slowness(self) -> Fx32 {
        const fn of(kind: UnitKind) -> Fx32 {
            Fx32(((1 << (2 * Fx::FRACTION_BITS)) / kind.speed().to_bits()) as i32)
        }
        (const { [of(Self::Dwarf), of(Self::Goblin), of(Self::Archer), of(Self::Buggy)] })[self as usize]
    }

    /// The time from one blow to the next, if it is armed.
    pub fn reload(self) -> Option<Ticks> {
        self.weapon().map(|weapon| Ticks::new(weapon.reload.into()))
    }

    pub(super) const fn weapon(self) -> Option<Weapon> {
        const ARM: Fx32 = Fx32::ratio(55, 100);
        const BOW: Fx32 = Fx32::ratio(54, 10);
        match self {
            Self::Dwarf => Some(Weapon { damage: 12, reload: 20, reach: ARM, shoots: false }),
            Self::Goblin => Some(Weapon { damage: 7, reload: 16, reach: ARM, shoots: false }),
            Self::Archer => Some(Weapon { damage: 9, reload: 28, reach: BOW, shoots: true }),
            Self::Buggy => None,
        }
    }
}
