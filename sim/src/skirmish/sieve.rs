//! Rough places of the grid's bodies, laid out so that sixteen are tested at once.

use alloc::vec::Vec;

use wide::i16x8;

use super::narrow::{Fx32, Vec32};
use crate::{PlayerId, PlayerSet};

/// How many bodies one test covers.
pub(super) const LANES: usize = 16;
/// Bits dropped from a place. What is left wraps every 32 tiles, so differences hold up to 16.
const DROPPED_BITS: u32 = 5;
/// More than rounding can take off a squared distance, in its last place.
const ROUNDING: i16 = 2;

#[derive(Default)]
pub(super) struct Sieve {
    xs: Vec<i16>,
    zs: Vec<i16>,
    owners: Vec<i16>,
}

/// A circle to test against.
#[derive(Clone, Copy)]
pub(super) struct Mesh {
    x: i16x8,
    z: i16x8,
    squared: i16x8,
}

impl Mesh {
    #[inline]
    pub(super) fn new(middle: Vec32, radius: Fx32) -> Self {
        let squared = ((i32::from(rough(radius)) + 2).pow(2) >> 16) as i16 + ROUNDING;
        Self { x: i16x8::splat(rough(middle.x)), z: i16x8::splat(rough(middle.z)), squared: i16x8::splat(squared) }
    }
}

#[inline]
fn rough(value: Fx32) -> i16 {
    (value.0 >> DROPPED_BITS) as i16
}

/// The lanes from `slot` on, in two halves.
#[inline]
fn halves(values: &[i16], slot: usize) -> (i16x8, i16x8) {
    let (halves, _) = values[slot..slot + LANES].as_chunks();
    (i16x8::from_array(halves[0]), i16x8::from_array(halves[1]))
}

#[inline]
fn bits(low: i16x8, high: i16x8) -> u32 {
    low.to_bitmask() | high.to_bitmask() << 8
}

impl Sieve {
    pub(super) fn resize(&mut self, bodies: usize) {
        for lanes in [&mut self.xs, &mut self.zs, &mut self.owners] {
            lanes.resize(bodies + LANES, 0);
        }
    }

    #[inline]
    pub(super) fn place(&mut self, slot: usize, at: Vec32) {
        self.xs[slot] = rough(at.x);
        self.zs[slot] = rough(at.z);
    }

    #[inline]
    pub(super) fn own(&mut self, slot: usize, owner: PlayerId) {
        self.owners[slot] = PlayerSet::from(owner).to_bits().cast_signed();
    }

    /// A bit for each body from `slot` on that is inside the circle, and for a few that are just outside.
    #[inline]
    pub(super) fn inside(&self, slot: usize, mesh: &Mesh) -> u32 {
        let (xs, zs) = (halves(&self.xs, slot), halves(&self.zs, slot));
        let test = |x: i16x8, z: i16x8| (x.mul_keep_high(x) + z.mul_keep_high(z)).simd_lt(mesh.squared);
        bits(test(xs.0 - mesh.x, zs.0 - mesh.z), test(xs.1 - mesh.x, zs.1 - mesh.z))
    }

    /// A bit for each body from `slot` on that belongs to one of `owners`.
    #[inline]
    pub(super) fn owned(&self, slot: usize, owners: PlayerSet) -> u32 {
        let owners = i16x8::splat(owners.to_bits().cast_signed());
        let (low, high) = halves(&self.owners, slot);
        bits((low & owners).simd_eq(low), (high & owners).simd_eq(high))
    }
}
