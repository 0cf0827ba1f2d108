//! A place or a step on the ground.

use core::ops::{Add, AddAssign, Div, Mul, Neg, Sub, SubAssign};

use serde::{Deserialize, Serialize};

use crate::Fx;

/// A vector on the ground plane, in tiles: `x` runs east and `z` runs south.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct FxVec2 {
    /// Eastward.
    pub x: Fx,
    /// Southward.
    pub z: Fx,
}

impl FxVec2 {
    /// The origin, which is a map's north-west corner.
    pub const ZERO: Self = Self::new(Fx::ZERO, Fx::ZERO);

    /// A vector from its parts.
    pub const fn new(x: Fx, z: Fx) -> Self {
        Self { x, z }
    }

    /// A vector of whole tiles.
    pub const fn from_ints(x: i32, z: i32) -> Self {
        Self::new(Fx::from_int(x), Fx::from_int(z))
    }

    /// The dot product.
    #[inline]
    pub fn dot(self, other: Self) -> Fx {
        self.x * other.x + self.z * other.z
    }

    /// The square of the length, which needs no root.
    #[inline]
    pub fn length_squared(self) -> Fx {
        self.dot(self)
    }

    /// The length, rounded down.
    #[inline]
    pub fn length(self) -> Fx {
        let x = self.x.to_bits().unsigned_abs();
        let z = self.z.to_bits().unsigned_abs();
        if (x | z) < 1 << 31 {
            return Fx::from_bits((x * x + z * z).isqrt() as i64);
        }
        let root = (u128::from(x).pow(2) + u128::from(z).pow(2)).isqrt();
        Fx::from_bits(i64::try_from(root).unwrap_or(i64::MAX))
    }

    /// The same direction at another length. The zero vector stays zero.
    #[inline]
    pub fn with_length(self, length: Fx) -> Self {
        self / self.length() * length
    }

    /// This vector, shortened if it is longer than `most`.
    #[inline]
    pub fn limited_to(self, most: Fx) -> Self {
        if self.length_squared() > most * most { self.with_length(most) } else { self }
    }

    /// A quarter turn clockwise, seen from above: north becomes east.
    #[inline]
    pub fn turned_right(self) -> Self {
        Self::new(-self.z, self.x)
    }
}

macro_rules! each_part {
    ($Op:ident $op:ident, $Other:ty, |$other:ident| $x:expr, $z:expr) => {
        impl $Op<$Other> for FxVec2 {
            type Output = Self;

            #[inline]
            fn $op(self, $other: $Other) -> Self {
                Self::new($Op::$op(self.x, $x), $Op::$op(self.z, $z))
            }
        }
    };
}

each_part!(Add add, FxVec2, |other| other.x, other.z);
each_part!(Sub sub, FxVec2, |other| other.x, other.z);
each_part!(Mul mul, Fx, |factor| factor, factor);
each_part!(Div div, Fx, |divisor| divisor, divisor);

impl Neg for FxVec2 {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self::new(-self.x, -self.z)
    }
}

impl AddAssign for FxVec2 {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for FxVec2 {
    #[inline]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}
