//! The arm between a subject and its camera, which shortens to stay out of the scenery.

use glam::Vec3;

use super::sight::above_ground;
use super::spring::STEP;
use crate::{Probe, Stage};

/// Tiles a second.
pub(crate) const INWARD: f32 = 12.0;
pub(crate) const OUTWARD: f32 = 5.0;
/// The room that the near plane needs, which is less than a figure leaves between its middle and a wall.
pub(crate) const RADIUS: f32 = 0.32;
pub(crate) const SHORTEST: f32 = 0.02;
/// The seconds ahead at which it looks, and the share of its top speed that it plans on.
pub(crate) const LOOK_AHEAD: [f32; 7] = [0.05, 0.1, 0.2, 0.3, 0.45, 0.6, 0.8];
pub(crate) const PLANNED: f32 = 0.6;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Boom {
    /// On the last tick: how much it was shortened by, its pivot, the eye that was wanted, and the eye.
    last: Option<(f32, Vec3, Vec3, Vec3)>,
}

/// How far from the pivot toward the eye there is room, if something is in the way.
pub(crate) fn room(pivot: Vec3, eye: Vec3, stage: &dyn Stage) -> Option<f32> {
    stage
        .cast(&Probe::new(pivot.into(), eye.into()).with_radius(RADIUS))
        .map(|hit| (hit.distance() - 0.02).max(SHORTEST))
}

/// The eye, raised until it looks over the ground between.
fn over_hills(pivot: Vec3, eye: Vec3, stage: &dyn Stage) -> Vec3 {
    let needed = (2..=8)
        .map(|eighth| eighth as f32 / 8.0)
        .map(|share| pivot.y + (above_ground(pivot.lerp(eye, share), stage).y - pivot.y) / share);
    eye.with_y(needed.fold(eye.y, f32::max))
}

impl Boom {
    /// This tick's eye, and whether the boom was taken by surprise and had to cut to it.
    pub(crate) fn step(&mut self, pivot: Vec3, wanted: Vec3, stage: &dyn Stage) -> (Vec3, bool) {
        let wanted = over_hills(pivot, wanted, stage);
        let full = pivot.distance(wanted).max(SHORTEST);
        let free = room(pivot, wanted, stage).unwrap_or(full);
        let at = |length: f32| above_ground(pivot.lerp(wanted, length / full), stage);
        let smooth = self.last.and_then(|(shortened, last_pivot, last_wanted, last_eye)| {
            let pivot_velocity = (pivot - last_pivot) / STEP;
            let eye_velocity = (wanted - last_wanted) / STEP;
            // A pivot that is predicted inside a wall will have turned or stopped by then.
            let ahead = LOOK_AHEAD.into_iter().filter_map(|time| {
                let room = room(pivot + pivot_velocity * time, wanted + eye_velocity * time, stage)
                    .filter(|room| *room > SHORTEST)?;
                Some(room + INWARD * PLANNED * (time - STEP))
            });
            let was = if shortened > 0.0 { last_pivot.distance(last_wanted) - shortened } else { full };
            let length = ahead.fold(free, f32::min).clamp(was - INWARD * STEP, was + OUTWARD * STEP).min(full);
            (length <= free && stage.cast(&Probe::new(last_eye.into(), at(length).into()).with_radius(0.1)).is_none())
                .then_some(length)
        });
        let length = smooth.unwrap_or(free);
        let had_to_cut = self.last.is_some() && smooth.is_none();
        self.last = Some((full - length, pivot, wanted, at(length)));
        (at(length), had_to_cut)
    }
}
