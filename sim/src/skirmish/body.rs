//! The little of a unit that its neighbours need, packed so that eight are worked on at once.

use wide::i16x8;

use super::narrow::{Fx32, Vec32};
use super::{Unit, UnitKind};
use crate::{Heading, PlayerSet};

/// Bits dropped from a place. What is left wraps every 4 tiles, so differences hold up to 2.
pub(super) const DROPPED_BITS: u32 = 2;

/// What a unit is up to, as its neighbours see it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Posture {
    /// Out of everyone's way.
    Flying,
    Idle,
    Moving,
    Fighting,
}

impl Posture {
    #[inline]
    pub(super) fn of(unit: &Unit) -> Self {
        match unit {
            _ if unit.altitude().is_some() => Self::Flying,
            Unit { target: Some(_), reload: 1.., .. } => Self::Fighting,
            Unit { target: None, march: None, .. } => Self::Idle,
            _ => Self::Moving,
        }
    }
}

/// In order: the fields of [`Bodies`], and the two halves of the unit's index. The default is nobody.
#[derive(Clone, Copy, Default)]
pub(super) struct Body([i16; 8]);

/// Eight bodies, field by field.
pub(super) struct Bodies {
    pub(super) x: i16x8,
    pub(super) z: i16x8,
    pub(super) heading: i16x8,
    /// All ones for a buggy, and zero for a walker.
    pub(super) is_wide: i16x8,
    posture: i16x8,
    /// A [`PlayerSet`] of one.
    pub(super) owner: i16x8,
}

#[inline]
pub(super) fn rough(value: Fx32) -> i16 {
    (value.0 >> DROPPED_BITS) as i16
}

impl Body {
    #[inline]
    pub(super) fn of(unit: &Unit, index: usize) -> Self {
        Self([
            rough(unit.at.x),
            rough(unit.at.z),
            Heading::NORTH.steps_to(unit.heading),
            -i16::from(unit.kind == UnitKind::Buggy),
            Posture::of(unit) as i16,
            PlayerSet::from(unit.owner).to_bits().cast_signed(),
            index as i16,
            (index >> 16) as i16,
        ])
    }

    /// The unit's index.
    #[inline]
    pub(super) fn unit(&self) -> usize {
        usize::from(self.0[6].cast_unsigned()) | usize::from(self.0[7].cast_unsigned()) << 16
    }

    #[inline]
    pub(super) fn radius(&self) -> Fx32 {
        Fx32::of(if self.0[3] == 0 { UnitKind::Dwarf } else { UnitKind::Buggy }.radius())
    }

    #[inline]
    pub(super) fn shift(&mut self, to: Vec32) {
        self.0[0] = rough(to.x);
        self.0[1] = rough(to.z);
    }
}

impl Bodies {
    #[inline]
    pub(super) fn of(mut next: impl FnMut() -> Body) -> Self {
        let mut rows = [i16x8::ZERO; 8];
        for row in &mut rows {
            *row = i16x8::from_array(next().0);
        }
        let [x, z, heading, is_wide, posture, owner, ..] = i16x8::transpose(rows);
        Self { x, z, heading, is_wide, posture, owner }
    }

    #[inline]
    pub(super) fn are(&self, posture: Posture) -> i16x8 {
        self.posture.simd_eq(i16x8::splat(posture as i16))
    }
}
