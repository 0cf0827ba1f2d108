//! The fixed-point number.

use core::fmt;
use core::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Sub, SubAssign};

use fixed::types::I48F16;
use serde::{Deserialize, Serialize};

/// A signed number with 48 whole and 16 fractional bits, which gives the same results on every machine.
///
/// There is one overflow rule, in every build profile: results saturate at [`Fx::MIN`] and [`Fx::MAX`].
/// Dividing by zero saturates by the sign of the dividend, and 0 / 0 is 0. Products round down and
/// quotients round toward zero. Nothing panics.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Fx(i64);

impl Fx {
    /// How many of the bits are fractional.
    pub const FRACTION_BITS: u32 = 16;
    /// 0.
    pub const ZERO: Self = Self(0);
    /// 0.5.
    pub const HALF: Self = Self(1 << (Self::FRACTION_BITS - 1));
    /// 1.
    pub const ONE: Self = Self(1 << Self::FRACTION_BITS);
    /// The least value.
    pub const MIN: Self = Self(i64::MIN);
    /// The greatest value.
    pub const MAX: Self = Self(i64::MAX);

    /// A whole number.
    pub const fn from_int(value: i32) -> Self {
        Self((value as i64) << Self::FRACTION_BITS)
    }

    /// A fraction, for writing constants: `Fx::ratio(3, 10)` is 0.3.
    pub const fn ratio(numerator: i32, denominator: i32) -> Self {
        Self::from_int(numerator).divided_by(Self::from_int(denominator))
    }

    /// The number that is `bits` / 65,536.
    pub const fn from_bits(bits: i64) -> Self {
        Self(bits)
    }

    /// This number times 65,536. Divide it as a float to draw it.
    pub const fn to_bits(self) -> i64 {
        self.0
    }

    /// The greatest whole number that is not above this one.
    pub const fn floor(self) -> i64 {
        self.0 >> Self::FRACTION_BITS
    }

    /// The magnitude.
    pub const fn abs(self) -> Self {
        Self(self.0.saturating_abs())
    }

    /// The square root, rounded down. That of a negative number is 0.
    pub const fn sqrt(self) -> Self {
        if self.0 <= 0 {
            Self::ZERO
        } else if self.0 < 1 << (64 - Self::FRACTION_BITS) {
            Self(((self.0 as u64) << Self::FRACTION_BITS).isqrt() as i64)
        } else {
            Self(((self.0 as u128) << Self::FRACTION_BITS).isqrt() as i64)
        }
    }

    const fn fixed(self) -> I48F16 {
        I48F16::from_bits(self.0)
    }

    #[inline]
    const fn divided_by(self, divisor: Self) -> Self {
        if divisor.0 == 0 {
            Self(self.0.signum().saturating_mul(i64::MAX).saturating_add(self.0.signum()))
        } else if self.0.unsigned_abs() < 1 << (63 - Self::FRACTION_BITS) {
            // The usual case needs no 128-bit division.
            Self((self.0 << Self::FRACTION_BITS) / divisor.0)
        } else {
            Self(self.fixed().saturating_div(divisor.fixed()).to_bits())
        }
    }
}

macro_rules! operator {
    ($Op:ident $op:ident, $Assign:ident $assign:ident, |$a:ident, $b:ident| $result:expr) => {
        impl $Op for Fx {
            type Output = Fx;

            #[inline]
            fn $op(self, $b: Fx) -> Fx {
                let $a = self;
                $result
            }
        }

        impl $Assign for Fx {
            #[inline]
            fn $assign(&mut self, other: Fx) {
                *self = $Op::$op(*self, other);
            }
        }
    };
}

operator!(Add add, AddAssign add_assign, |a, b| Fx(a.0.saturating_add(b.0)));
operator!(Sub sub, SubAssign sub_assign, |a, b| Fx(a.0.saturating_sub(b.0)));
operator!(Mul mul, MulAssign mul_assign, |a, b| Fx(a.fixed().saturating_mul(b.fixed()).to_bits()));
operator!(Div div, DivAssign div_assign, |a, b| a.divided_by(b));

impl Neg for Fx {
    type Output = Fx;

    #[inline]
    fn neg(self) -> Fx {
        Fx(self.0.saturating_neg())
    }
}

impl From<i32> for Fx {
    fn from(value: i32) -> Self {
        Self::from_int(value)
    }
}

impl fmt::Display for Fx {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.fixed(), f)
    }
}

impl fmt::Debug for Fx {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
