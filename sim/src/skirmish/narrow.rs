//! Numbers for what every unit does on every tick. A map is small enough for 32 bits, so these skip the wide products
//! and the saturation of [`Fx`]. They wrap instead, which nothing on a map makes them do.

use core::ops::{Add, AddAssign, Mul, Neg, Sub};

use serde::{Deserialize, Serialize};

use crate::{Fx, FxVec2};

/// 2^20 over the square root of each index plus one, from 256 on.
static INVERSE_ROOTS: [u16; 1024] = {
    let (mut roots, mut index) = ([0; 1024], 256);
    while index < roots.len() {
        roots[index] = ((1u64 << 40) / (index as u64 + 1)).isqrt() as u16;
        index += 1;
    }
    roots
};

/// An [`Fx`] in 32 bits. It takes that name, so that `diff` shows it as a decimal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename = "Fx")]
pub(super) struct Fx32(pub(super) i32);

impl Fx32 {
    pub(super) const ZERO: Self = Self(0);
    pub(super) const HALF: Self = Self::of(Fx::HALF);
    pub(super) const ONE: Self = Self::of(Fx::ONE);

    /// What is far off any map stays so, and leaves room for a sum.
    #[inline]
    pub(super) const fn of(value: Fx) -> Self {
        const FAR: i64 = 1 << 29;
        let bits = value.to_bits();
        Self(if bits < -FAR {
            -FAR
        } else if bits > FAR {
            FAR
        } else {
            bits
        } as i32)
    }

    pub(super) const fn ratio(numerator: i32, denominator: i32) -> Self {
        Self::of(Fx::ratio(numerator, denominator))
    }

    #[inline]
    pub(super) const fn wide(self) -> Fx {
        Fx::from_bits(self.0 as i64)
    }

    #[inline]
    pub(super) const fn floor(self) -> i32 {
        self.0 >> Fx::FRACTION_BITS
    }

    #[inline]
    pub(super) const fn squared(self) -> Square {
        Square((self.0 as i64 * self.0 as i64) as u64)
    }
}

/// The exact square of a length.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Square(u64);

/// An [`FxVec2`] in 64 bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Vec32 {
    pub(super) x: Fx32,
    pub(super) z: Fx32,
}

impl Vec32 {
    pub(super) const ZERO: Self = Self { x: Fx32::ZERO, z: Fx32::ZERO };

    #[inline]
    pub(super) const fn of(vector: FxVec2) -> Self {
        Self { x: Fx32::of(vector.x), z: Fx32::of(vector.z) }
    }

    #[inline]
    pub(super) const fn wide(self) -> FxVec2 {
        FxVec2::new(self.x.wide(), self.z.wide())
    }

    #[inline]
    pub(super) fn dot(self, other: Self) -> Fx32 {
        let product = |a: Fx32, b: Fx32| i64::from(a.0) * i64::from(b.0);
        Fx32((product(self.x, other.x).wrapping_add(product(self.z, other.z)) >> Fx::FRACTION_BITS) as i32)
    }

    #[inline]
    pub(super) const fn squared(self) -> Square {
        Square(self.x.squared().0 + self.z.squared().0)
    }

    /// The same direction at a length from 0.998 to 1, with no root and no division. Zero stays zero.
    #[inline]
    pub(super) fn direction(self) -> Self {
        let square = self.squared().0 | 1;
        let zeros = square.leading_zeros() & !1;
        let inverse = i64::from(INVERSE_ROOTS[(square << zeros >> 54) as usize]);
        let scaled = |part: Fx32| Fx32(((i64::from(part.0) * inverse) >> (31 - zeros / 2)) as i32);
        Self { x: scaled(self.x), z: scaled(self.z) }
    }

    /// The length, as rough as [`direction`](Self::direction).
    #[inline]
    pub(super) fn length(self) -> Fx32 {
        self.dot(self.direction())
    }

    #[inline]
    pub(super) fn limited_to(self, most: Fx32) -> Self {
        if self.squared() > most.squared() { self.direction() * most } else { self }
    }

    #[inline]
    pub(super) fn turned_right(self) -> Self {
        Self { x: -self.z, z: self.x }
    }
}

macro_rules! operator {
    ($Op:ident $op:ident, $Other:ty, |$a:ident, $b:ident| $number:expr, $x:expr, $z:expr) => {
        impl $Op for Fx32 {
            type Output = Self;

            #[inline]
            fn $op(self, $b: Self) -> Self {
                let $a = self;
                Self($number)
            }
        }

        impl $Op<$Other> for Vec32 {
            type Output = Self;

            #[inline]
            fn $op(self, $b: $Other) -> Self {
                Self { x: $Op::$op(self.x, $x), z: $Op::$op(self.z, $z) }
            }
        }
    };
}

operator!(Add add, Vec32, |a, b| a.0.wrapping_add(b.0), b.x, b.z);
operator!(Sub sub, Vec32, |a, b| a.0.wrapping_sub(b.0), b.x, b.z);
operator!(Mul mul, Fx32, |a, b| ((i64::from(a.0) * i64::from(b.0)) >> Fx::FRACTION_BITS) as i32, b, b);

impl Neg for Fx32 {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self(self.0.wrapping_neg())
    }
}

impl Neg for Vec32 {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self { x: -self.x, z: -self.z }
    }
}

impl AddAssign for Vec32 {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}
