//! The geometry that every framing is made of. Screen places run from -1 to 1, rightward and upward.

use glam::{Vec2, Vec3, Vec3Swizzles, Vec4};

use super::Pose;

/// The cosine and sine of 1.55 radians. A camera that is aimed never looks quite straight up or down.
const STEEPEST_AIM: Vec2 = Vec2::new(0.020_794_828, 0.999_783_76);

/// Half of a picture's height at distance 1, and its width over its height.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lens {
    pub(crate) half_height: f32,
    pub(crate) aspect: f32,
}

impl Lens {
    pub(crate) fn new(fov_degrees: f32, aspect: f32) -> Self {
        Self { half_height: (fov_degrees.to_radians() / 2.0).tan(), aspect }
    }

    pub(crate) fn half_size(self) -> Vec2 {
        Vec2::new(self.half_height * self.aspect, self.half_height)
    }

    pub(crate) fn fov_degrees(self) -> f32 {
        2.0 * self.half_height.atan().to_degrees()
    }

    /// The level camera at `eye` that shows `point` at `screen`.
    pub(crate) fn aim(self, eye: Vec3, point: Vec3, screen: Vec2) -> Pose {
        let toward = (point - eye).normalize_or(Vec3::NEG_Z);
        let wanted = (screen * self.half_size()).extend(1.0).normalize();
        // Each angle is kept as its cosine and sine. The camera's is that toward the point, less the point's in the picture.
        let less = |angle: Vec2, other: Vec2| angle.rotate(Vec2::new(other.x, -other.y));
        let climb = (toward.y / wanted.yz().length()).clamp(-1.0, 1.0);
        let pitch = less(Vec2::new((1.0 - climb * climb).sqrt(), climb), wanted.zy().normalize());
        let pitch =
            if pitch.x < STEEPEST_AIM.x { STEEPEST_AIM.with_y(STEEPEST_AIM.y.copysign(pitch.y)) } else { pitch };
        let aside = Vec2::new(wanted.z * pitch.x - wanted.y * pitch.y, wanted.x).normalize_or(Vec2::X);
        let heading = less(Vec2::new(-toward.z, toward.x).normalize_or(Vec2::X), aside) * pitch.x;
        Pose::looking(eye, eye + Vec3::new(heading.y, pitch.y, -heading.x) * eye.distance(point), self.fov_degrees())
    }

    /// Where a point is in the picture of a pose that has this lens, unless it is behind the eye.
    pub(crate) fn place_of(self, pose: &Pose, point: Vec3) -> Option<Vec2> {
        let [right, up, depth] = pose.axes().map(|axis| axis.dot(point - pose.eye));
        (depth > 1e-3).then(|| Vec2::new(right, up) / (depth * self.half_size()))
    }

    /// How far from `target`, along `outward`, a camera must stand to hold all of `points` within `share` of its picture.
    pub(crate) fn distance_to_hold(
        self,
        target: Vec3,
        outward: Vec3,
        share: f32,
        points: impl IntoIterator<Item = Vec3>,
    ) -> f32 {
        self.distance_to_hold_boxes(target, outward, share, points.into_iter().map(|point| (point, 0.0, 0.0)))
    }

    /// The same for upright boxes, each given by the middle of its base, half its width, and its height.
    pub(crate) fn distance_to_hold_boxes(
        self,
        target: Vec3,
        outward: Vec3,
        share: f32,
        boxes: impl Iterator<Item = (Vec3, f32, f32)>,
    ) -> f32 {
        let [right, up, _] = Pose::looking(outward, Vec3::ZERO, 45.0).axes();
        let room = self.half_size() * share;
        // Each lane is one edge of the picture, which needs as much distance as the box reaches along its normal.
        let normals = [right / room.x, -right / room.x, up / room.y, -up / room.y].map(|side| outward + side);
        let [x, y, z] = [0, 1, 2].map(|axis| Vec4::from(normals.map(|normal| normal[axis])));
        let (across, above) = (x.abs() + z.abs(), y.max(Vec4::ZERO));
        let needed = boxes.map(|(base, half_width, height)| {
            let offset = base - target;
            x * offset.x + y * offset.y + z * offset.z + across * half_width + above * height
        });
        needed.fold(Vec4::splat(0.1), |most, needed| needed.max(most)).max_element()
    }
}

/// Where a point is in a pose's picture, unless it is behind the eye.
pub(crate) fn on_screen(pose: &Pose, aspect: f32, point: Vec3) -> Option<Vec2> {
    Lens::new(pose.fov_degrees, aspect).place_of(pose, point)
}

/// Whether a point is within the central `share` of a pose's picture.
pub(crate) fn shows(pose: &Pose, aspect: f32, point: Vec3, share: f32) -> bool {
    on_screen(pose, aspect, point).is_some_and(|at| at.abs().max_element() <= share)
}

/// A level direction, tilted up by so many degrees.
pub(crate) fn raised(level: Vec3, degrees: f32) -> Vec3 {
    let (rise, run) = degrees.clamp(-80.0, 80.0).to_radians().sin_cos();
    level * run + Vec3::Y * rise
}

/// The pose, turned just enough that a point is within the central `share` of its picture.
pub(crate) fn keeping(pose: Pose, lens: Lens, point: Vec3, share: f32) -> Pose {
    let behind = || Vec3::from(pose.axes().map(|axis| axis.dot(point - pose.eye))).xy() * 1e6;
    let at = lens.place_of(&pose, point).unwrap_or_else(behind);
    if at.abs().max_element() <= share {
        pose
    } else {
        lens.aim(pose.eye, point, at.clamp(Vec2::splat(-share), Vec2::splat(share)))
    }
}
