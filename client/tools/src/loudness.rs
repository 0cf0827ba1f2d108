//! How a sound's place is heard.

use glam::{Mat4, Vec3};
use intercut_present::{Frame, Sounding};

/// A sound with a place is at its full gain within this distance, or that of the camera's target if that is more.
const NEAR: f32 = 8.0;
const FAINTEST: f32 = 0.15;
const WIDEST_PAN: f32 = 0.8;

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Level {
    pub(crate) gain: f32,
    /// From -1 on the left to 1 on the right.
    pub(crate) pan: f32,
}

/// How loud a sound is at the camera, and from which side.
pub(crate) fn level(sounding: &Sounding, frame: &Frame<'_>) -> Level {
    let Some(place) = sounding.place() else { return Level { gain: sounding.gain(), pan: 0.0 } };
    let seen = Mat4::from_cols_array_2d(&frame.camera().view_matrix()).transform_point3(place.into());
    let near = Vec3::from(frame.pose().eye()).distance(frame.pose().target().into()).max(NEAR);
    let gain = sounding.gain() * (near / seen.length().max(near)).max(FAINTEST);
    Level { gain, pan: WIDEST_PAN * seen.x / seen.length().max(1.0) }
}
