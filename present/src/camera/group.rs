//! A group, seen across the axis along which it spreads.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::Pose;
use super::curve::smooth;
use super::lens::{Lens, raised};
use super::sight::above_ground;
use crate::Bearing;
use crate::{Stage, Subject};

/// The spread of a group's places on the ground.
pub(crate) struct Spread {
    pub(crate) middle: Vec3,
    /// At right angles to its axis: north of an east-west row, and west of a north-south column.
    pub(crate) broadside: Bearing,
    /// From 0 for a ring, which has no axis, to 1 for anything like a row.
    pub(crate) definition: f32,
    /// The standard deviation across the axis, in tiles.
    depth: f32,
}

impl Spread {
    pub(crate) fn of(members: impl ExactSizeIterator<Item = Subject> + Clone) -> Self {
        let count = members.len().max(1) as f32;
        let mean = members.clone().map(|member| member.feet.xz()).sum::<Vec2>() / count;
        let moments =
            members.map(|member| member.feet.xz() - mean).map(|it| Vec3::new(it.x * it.x, it.y * it.y, it.x * it.y));
        let [xx, zz, xz] = (moments.sum::<Vec3>() / count).to_array();
        let (sine, cosine) = (0.5 * (2.0 * xz).atan2(xx - zz)).sin_cos();
        let normal = Vec3::new(sine, 0.0, -cosine);
        let lopsidedness = (xx - zz).hypot(2.0 * xz);
        Self {
            middle: Vec3::new(mean.x, 0.0, mean.y),
            broadside: Bearing::of((if normal.x + normal.z > 1e-3 { -normal } else { normal }).into()),
            definition: smooth((lopsidedness / (xx + zz).max(1e-4) - 0.1) / 0.3),
            depth: ((xx + zz - lopsidedness) / 2.0).max(0.0).sqrt(),
        }
    }

    /// `from`, turned to the nearer broadside as far as there is one.
    pub(crate) fn nearest(&self, from: Bearing) -> Bearing {
        from.turned(((from.degrees_to(self.broadside) + 90.0).rem_euclid(180.0) - 90.0) * self.definition)
    }
}

/// What an author can say of a group shot.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Style {
    /// The share of the picture that the group fills.
    pub(crate) size: f32,
    pub(crate) fov_degrees: f32,
}

impl Style {
    /// The camera at `bearing` that holds every member whole. A deep group is seen from higher up.
    pub(crate) fn pose(
        self,
        members: impl ExactSizeIterator<Item = Subject> + Clone,
        (bearing, rise): (Bearing, f32),
        aspect: f32,
        stage: &dyn Stage,
    ) -> Pose {
        let elevation = 10.0 + 22.0 * smooth(Spread::of(members.clone()).depth / 3.0) + rise;
        let lens = Lens::new(self.fov_degrees, aspect);
        let outward = raised(bearing.vector(), elevation);
        let axes = glam::Mat3::from_cols(bearing.turned(90.0).vector(), Vec3::Y, bearing.vector());
        let local = members.clone().map(|member| axes.transpose() * member.middle());
        let (low, high) = local.fold((Vec3::MAX, Vec3::MIN), |(low, high), at| (low.min(at), high.max(at)));
        let middle = axes * low.midpoint(high);
        let distance = lens.distance_to_hold_boxes(middle, outward, self.size, members.map(Subject::bounds));
        lens.aim(above_ground(middle + outward * distance, stage), middle, Vec2::ZERO)
    }
}
