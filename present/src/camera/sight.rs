//! Whether a camera has room to stand, and a clear view.

use glam::Vec3;

use crate::{Probe, Stage};

/// A camera that is placed for an author keeps this far above the ground and from props.
pub(crate) const CLEARANCE: f32 = 0.35;
/// How many times the ground is looked at along a line of sight.
const GROUND_SAMPLES: u32 = 16;

#[inline]
pub(crate) fn above_ground(eye: Vec3, stage: &dyn Stage) -> Vec3 {
    let least = stage.ground([eye.x, eye.z]) + CLEARANCE;
    if eye.y < least { eye.with_y(least) } else { eye }
}

/// A sphere that stays where it is.
pub(crate) fn bubble(at: Vec3, radius: f32) -> Probe {
    Probe::new(at.into(), at.into()).with_radius(radius)
}

/// Whether neither the ground nor anything on it stops a probe.
pub(crate) fn is_clear(probe: &Probe, stage: &dyn Stage) -> bool {
    let (from, to) = (Vec3::from(probe.from()), Vec3::from(probe.to()));
    let mut along = (1..GROUND_SAMPLES).map(|step| from.lerp(to, step as f32 / GROUND_SAMPLES as f32));
    along.all(|at| at.y - probe.radius() >= stage.ground([at.x, at.z])) && stage.cast(probe).is_none()
}
