//! Where a camera is and what it looks at.

use crate::Bearing;
use glam::{Quat, Vec3, Vec3A};

/// The narrowest and the widest vertical field of view, in degrees.
const FOV_RANGE: (f32, f32) = (0.5, 170.0);
/// A coordinate beyond this is taken for a fault.
const FAR_OUT: f32 = 1e7;

/// An eye, a target, a roll and a vertical field of view. X is east, Y is up and Z is south.
///
/// A pose is always finite, and its eye is never on its target, whatever it was made from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    pub(crate) eye: Vec3,
    pub(crate) target: Vec3,
    pub(crate) roll_degrees: f32,
    pub(crate) fov_degrees: f32,
}

impl Default for Pose {
    /// Looking north and down at the origin.
    fn default() -> Self {
        Self::new([0.0, 10.0, 10.0], [0.0; 3], 45.0)
    }
}

impl Pose {
    /// A level camera.
    pub fn new(eye: [f32; 3], target: [f32; 3], fov_degrees: f32) -> Self {
        Self::looking(eye.into(), target.into(), fov_degrees)
    }

    /// A camera that stands `distance` from its target, at a bearing and an elevation above the horizon.
    pub fn around(target: [f32; 3], bearing: Bearing, elevation_degrees: f32, distance: f32, fov_degrees: f32) -> Self {
        let (up, out) = elevation_degrees.to_radians().sin_cos();
        let target = Vec3::from(target);
        Self::looking(target + (bearing.vector() * out + Vec3::Y * up) * distance, target, fov_degrees)
    }

    #[inline]
    pub(crate) fn looking(eye: Vec3, target: Vec3, fov_degrees: f32) -> Self {
        let tame = |point: Vec3| point.map(|part| finite_or(part, 0.0).clamp(-FAR_OUT, FAR_OUT));
        let is_tame = (Vec3A::from(eye).abs() + Vec3A::from(target).abs()).cmple(Vec3A::splat(FAR_OUT)).all();
        let (eye, target) = if is_tame { (eye, target) } else { (tame(eye), tame(target)) };
        let target =
            if eye.distance_squared(target) < 1e-8 { eye - Vec3::Z * (1.0 + eye.z.abs() * 1e-3) } else { target };
        Self {
            eye,
            target,
            roll_degrees: 0.0,
            fov_degrees: finite_or(fov_degrees, 45.0).clamp(FOV_RANGE.0, FOV_RANGE.1),
        }
    }

    /// Leans the camera's top to its right.
    #[must_use]
    pub fn with_roll(self, degrees: f32) -> Self {
        Self { roll_degrees: finite_or(degrees, 0.0), ..self }
    }

    /// A level pose, rolled until its right is this.
    pub(crate) fn rolled_to(self, right: Vec3) -> Self {
        let [level_right, level_up, _] = self.axes();
        self.with_roll((-right.dot(level_up)).atan2(right.dot(level_right)).to_degrees())
    }

    /// Where the camera is.
    pub fn eye(&self) -> [f32; 3] {
        self.eye.into()
    }

    /// The point in the middle of the picture.
    pub fn target(&self) -> [f32; 3] {
        self.target.into()
    }

    /// How far the camera's top leans to its right, in degrees.
    pub fn roll_degrees(&self) -> f32 {
        self.roll_degrees
    }

    /// The vertical angle of the picture inside the bars, in degrees.
    pub fn fov_degrees(&self) -> f32 {
        self.fov_degrees
    }

    /// Where the eye stands as seen from the target.
    pub fn bearing(&self) -> Bearing {
        Bearing::of((self.eye - self.target).into())
    }

    /// The pose `share` of the way to `other`, in a straight line.
    pub(crate) fn lerp(&self, other: &Self, share: f32) -> Self {
        let mix = |from: f32, to: f32| from + (to - from) * share;
        let [eye, target] =
            [(self.eye, other.eye), (self.target, other.target)].map(|(from, to)| from + (to - from) * share);
        Self::looking(eye, target, mix(self.fov_degrees, other.fov_degrees))
            .with_roll(mix(self.roll_degrees, other.roll_degrees))
    }

    /// The pose `share` of the way to `other`, by a swing round the moving target that takes the short way.
    pub(crate) fn swung_toward(&self, other: &Self, share: f32) -> Self {
        self.swung_by(self.bearing().degrees_to(other.bearing()), other, share)
    }

    /// The same by a given turn, which must end at `other`'s bearing.
    pub(crate) fn swung_by(&self, turn_degrees: f32, other: &Self, share: f32) -> Self {
        let mix = |part: fn(&Self) -> f32| part(self) + (part(other) - part(self)) * share;
        let elevation = mix(|pose| (pose.eye - pose.target).normalize().y.clamp(-1.0, 1.0).asin().to_degrees());
        let distance = mix(|pose| pose.eye.distance(pose.target).ln()).exp();
        let target = self.target.lerp(other.target, share);
        let bearing = self.bearing().turned(turn_degrees * share);
        Self::around(target.into(), bearing, elevation, distance, mix(Self::fov_degrees))
            .with_roll(mix(Self::roll_degrees))
    }

    /// The degrees between where it looks and where `other` does.
    pub(crate) fn degrees_to(&self, other: &Self) -> f32 {
        let [from, to] = [self, other].map(|pose| pose.target - pose.eye);
        from.cross(to).length().atan2(from.dot(to)).to_degrees()
    }

    /// Whether that is at most so many degrees, which must be under 90.
    #[inline]
    pub(crate) fn turns_within(&self, degrees: f32, other: &Self) -> bool {
        let [from, to] = [self, other].map(|pose| pose.target - pose.eye);
        from.cross(to).length() <= from.dot(to) * degrees.to_radians().tan()
    }

    /// How many times as large or as small as `other` it shows its target.
    pub(crate) fn resize_to(&self, other: &Self) -> f32 {
        let [from, to] = [self, other].map(Self::half_height_at_target);
        (to / from).max(from / to)
    }

    pub(crate) fn half_height_at_target(&self) -> f32 {
        self.eye.distance(self.target) * self.half_height()
    }

    /// The whole camera, moved without turning.
    pub(crate) fn shifted(self, by: Vec3) -> Self {
        Self { eye: self.eye + by, target: self.target + by, ..self }
    }

    /// Right, up and forward. A view straight down has north at the top.
    pub(crate) fn axes(&self) -> [Vec3; 3] {
        let forward = (self.target - self.eye).normalize_or(Vec3::NEG_Z);
        let level = Vec3::new(-forward.z, 0.0, forward.x);
        let right = if level.length_squared() < 1e-12 { Vec3::X } else { level.normalize() };
        let right = if self.roll_degrees == 0.0 {
            right
        } else {
            Quat::from_axis_angle(forward, self.roll_degrees.to_radians()) * right
        };
        [right, right.cross(forward), forward]
    }

    /// Half the picture's height at distance 1.
    pub(crate) fn half_height(&self) -> f32 {
        (self.fov_degrees.to_radians() / 2.0).tan()
    }

    /// The same view through a picture that is `scale` times as high.
    pub(crate) fn cropped(self, scale: f32) -> Self {
        if scale == 1.0 {
            return self;
        }
        Self::looking(self.eye, self.target, 2.0 * (self.half_height() * scale).atan().to_degrees())
            .with_roll(self.roll_degrees)
    }
}

fn finite_or(value: f32, otherwise: f32) -> f32 {
    if value.is_finite() { value } else { otherwise }
}
