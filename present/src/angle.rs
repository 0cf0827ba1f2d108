//! The two kinds of horizontal angle. Mixing them up mirrors a shot from east to west, so they are two types.

use glam::Vec3;

/// Where a view or a unit faces: 0 degrees is north and 90 is east.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Heading(f32);

/// Where a camera stands as seen from its target: 0 degrees is south of it and 90 is east.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Bearing(f32);

/// The same as `rem_euclid(360.0)`, which is slow, and which few angles are far enough out to need.
#[inline]
fn within_a_turn(degrees: f32) -> f32 {
    match degrees {
        0.0..360.0 => degrees,
        360.0..720.0 => degrees - 360.0,
        -359.0..0.0 => degrees + 360.0,
        _ => degrees.rem_euclid(360.0),
    }
}

macro_rules! horizontal_angle {
    ($Angle:ident, z_at_zero: $z:expr) => {
        impl $Angle {
            const Z_AT_ZERO: f32 = $z;

            /// Any number of degrees. One that is not finite counts as 0.
            #[inline]
            pub fn from_degrees(degrees: f32) -> Self {
                Self(if degrees.is_finite() { within_a_turn(degrees) } else { 0.0 })
            }

            /// The angle of a direction `[x, y, z]`, whose `y` does not matter.
            pub fn of(direction: [f32; 3]) -> Self {
                Self::from_degrees(direction[0].atan2(Self::Z_AT_ZERO * direction[2] + 0.0).to_degrees())
            }

            /// From 0 to 360.
            pub fn degrees(self) -> f32 {
                self.0
            }

            /// The level vector of length 1 at this angle.
            pub fn direction(self) -> [f32; 3] {
                self.vector().into()
            }

            /// The shorter turn from here to `other`, from -180 to 180 degrees.
            #[inline]
            pub fn degrees_to(self, other: Self) -> f32 {
                within_a_turn(other.0 - self.0 + 180.0) - 180.0
            }

            /// This angle, increased by `degrees`.
            #[must_use]
            #[inline]
            pub fn turned(self, degrees: f32) -> Self {
                Self::from_degrees(self.0 + degrees)
            }

            pub(crate) fn vector(self) -> Vec3 {
                let (sine, cosine) = self.0.to_radians().sin_cos();
                Vec3::new(sine, 0.0, Self::Z_AT_ZERO * cosine)
            }
        }
    };
}

horizontal_angle!(Heading, z_at_zero: -1.0);
horizontal_angle!(Bearing, z_at_zero: 1.0);

impl Heading {
    /// Where a camera stands that looks this way.
    pub fn camera_bearing(self) -> Bearing {
        Bearing::from_degrees(-self.0)
    }
}

impl From<intercut_sim::Heading> for Heading {
    #[inline]
    fn from(heading: intercut_sim::Heading) -> Self {
        Self(heading.degrees().to_bits() as f32 / intercut_sim::Fx::ONE.to_bits() as f32)
    }
}
