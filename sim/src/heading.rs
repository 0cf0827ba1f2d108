//! Directions, and their trigonometry in integers.

use serde::{Deserialize, Serialize};

use crate::{Fx, FxVec2};

const QUARTER: u16 = 1 << 14;
/// Fractional bits of the polynomials below.
const PRECISION: u32 = 30;

/// sin(x pi / 2) / x as a polynomial in x squared, highest power first: its Taylor series.
const SINE: [i64; 5] = [172_272, -5_026_995, 85_569_306, -693_598_668, 1_686_629_713];
/// atan(x) / x in the same form, scaled to quarter turns. Good to 0.001 degrees for x up to 1.
const ARCTANGENT: [i64; 5] = [14_242_151, -58_193_963, 123_138_132, -225_781_269, 683_473_678];

/// Where something faces: 0 degrees is north and 90 is east. One turn has 65,536 steps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Heading(u16);

impl Heading {
    /// Toward negative `z`.
    pub const NORTH: Self = Self(0);
    /// Toward positive `x`.
    pub const EAST: Self = Self(QUARTER);
    /// Toward positive `z`.
    pub const SOUTH: Self = Self(2 * QUARTER);
    /// Toward negative `x`.
    pub const WEST: Self = Self(3 * QUARTER);

    /// The nearest heading to any number of degrees.
    pub const fn from_degrees(degrees: Fx) -> Self {
        let within_turn = degrees.to_bits().rem_euclid(360 << Fx::FRACTION_BITS);
        Self(((within_turn + 180) / 360) as u16)
    }

    /// This heading in degrees, from 0 up to 360.
    pub const fn degrees(self) -> Fx {
        Fx::from_bits(self.0 as i64 * 360)
    }

    /// Where a vector points, unless it is zero.
    #[inline]
    pub fn of(vector: FxVec2) -> Option<Self> {
        let east = vector.x.to_bits().unsigned_abs();
        let north = vector.z.to_bits().unsigned_abs();
        let (small, large) = (east.min(north), east.max(north));
        let excess = (64 - large.leading_zeros()).saturating_sub(32);
        let ratio = ((small >> excess) << PRECISION).checked_div(large >> excess)?;
        let angle = rounded(odd_polynomial(&ARCTANGENT, ratio as i64), PRECISION - 14) as u16;
        let from_north = if east > north { QUARTER - angle } else { angle };
        let eastward = if vector.z > Fx::ZERO { 2 * QUARTER - from_north } else { from_north };
        Some(Self(if vector.x < Fx::ZERO { eastward.wrapping_neg() } else { eastward }))
    }

    /// The vector of length 1 that points this way.
    pub fn direction(self) -> FxVec2 {
        FxVec2::new(sine(self.0), -sine(self.0.wrapping_add(QUARTER)))
    }

    /// The shorter turn from here to `other`, in degrees. Clockwise is positive.
    pub const fn degrees_to(self, other: Self) -> Fx {
        Fx::from_bits(self.steps_to(other) as i64 * 360)
    }

    #[inline]
    pub(crate) const fn steps_to(self, other: Self) -> i16 {
        other.0.wrapping_sub(self.0) as i16
    }

    /// Turns the short way toward `goal`, by at most `most_degrees`.
    #[inline]
    pub fn turned_toward(self, goal: Self, most_degrees: Fx) -> Self {
        let most = (most_degrees.to_bits() / 360).clamp(0, 1 << 15);
        let turn = i64::from(self.steps_to(goal)).clamp(-most, most);
        self.turned(turn as i16)
    }

    #[inline]
    pub(crate) const fn turned(self, steps: i16) -> Self {
        Self(self.0.wrapping_add_signed(steps))
    }
}

fn sine(angle: u16) -> Fx {
    let in_half = angle % (2 * QUARTER);
    let in_quarter = in_half.min(2 * QUARTER - in_half);
    let value = odd_polynomial(&SINE, i64::from(in_quarter) << (PRECISION - 14));
    let magnitude = Fx::from_bits(rounded(value, PRECISION - Fx::FRACTION_BITS)).min(Fx::ONE);
    if angle < 2 * QUARTER { magnitude } else { -magnitude }
}

#[inline]
fn odd_polynomial(coefficients: &[i64; 5], x: i64) -> i64 {
    let square = (x * x) >> PRECISION;
    (coefficients.iter().fold(0, |sum, coefficient| ((sum * square) >> PRECISION) + coefficient) * x) >> PRECISION
}

fn rounded(value: i64, dropped_bits: u32) -> i64 {
    (value + (1 << (dropped_bits - 1))) >> dropped_bits
}
