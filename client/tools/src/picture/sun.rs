//! Where the sun is, and the two shadow maps that follow the camera.

use glam::camera::rh::{proj::directx, view};
use glam::{Mat4, Vec3, Vec3Swizzles};
use intercut_present::Pose;

/// Texels along the side of a shadow map.
pub(super) const SHADOW_SIDE: u32 = 2048;
/// How far toward the sun a shadow can come from.
const SHADOW_DEPTH: f32 = 120.0;

/// Toward the sun: an afternoon one, in the south-west.
pub(super) fn direction() -> Vec3 {
    Vec3::new(-0.66, 0.66, 0.36).normalize()
}

/// A square of the world, seen from the sun.
#[derive(Clone, Copy, Default)]
pub(super) struct Cascade {
    pub(super) matrix: Mat4,
    pub(super) radius: f32,
}

/// A sharp one round what the camera looks at, and a wide one for the rest.
pub(super) fn cascades(pose: &Pose) -> [Cascade; 2] {
    let (eye, target) = (Vec3::from(pose.eye()), Vec3::from(pose.target()));
    // Sizes go in steps, and places by whole texels, so that edges do not crawl as the camera moves.
    let near = (eye.distance(target) * 0.7).clamp(6.0, 128.0).log2().ceil().exp2();
    [near, (near * 4.0).max(48.0)].map(|radius| {
        let view = view::look_to_mat4(Vec3::ZERO, -direction(), Vec3::Y);
        let middle = view.transform_point3(target);
        let texel = 2.0 * radius / SHADOW_SIDE as f32;
        let across = (middle.xy() / texel).round() * texel;
        let depth = SHADOW_DEPTH + radius;
        let (low, high) = (across - radius, across + radius);
        Cascade {
            matrix: directx::orthographic(low.x, high.x, low.y, high.y, -middle.z - depth, -middle.z + depth) * view,
            radius,
        }
    })
}
