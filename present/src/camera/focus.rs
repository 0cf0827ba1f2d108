//! What is sharp.

use glam::Vec3;

use super::Pose;

/// The nearest that a lens focuses, in tiles.
const NEAREST: f32 = 0.1;

/// What is sharp on a frame, and how quickly the rest blurs. See [`Frame::focus`](crate::Frame::focus).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Focus {
    distance: f32,
    aperture: f32,
}

impl Focus {
    /// How far away the sharp plane is, along the camera's axis.
    pub fn distance(&self) -> f32 {
        self.distance
    }

    /// The width of the lens's opening, in tiles. A point at the depth `z` spreads to a disc that is as wide as
    /// `aperture * (z - distance).abs() / z` is on the sharp plane. For an f-stop, divide the focal length by it.
    pub fn aperture(&self) -> f32 {
        self.aperture
    }
}

/// A point that a camera keeps sharp, wherever it moves.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FocalPoint {
    pub(crate) at: Vec3,
    pub(crate) aperture: f32,
}

impl FocalPoint {
    pub(crate) fn seen_from(&self, pose: &Pose) -> Focus {
        let depth = (self.at - pose.eye).dot((pose.target - pose.eye).normalize_or(Vec3::NEG_Z));
        Focus { distance: depth.max(NEAREST), aperture: self.aperture }
    }

    /// The focus `share` of the way through a move. A shot that has none is like one whose lens is shut to a point.
    pub(crate) fn pulled(from: Option<Self>, to: Option<Self>, share: f32) -> Option<Self> {
        let shut = Self { aperture: 0.0, ..from.or(to)? };
        let (from, to) = (from.unwrap_or(shut), to.unwrap_or(shut));
        Some(Self { at: from.at.lerp(to.at, share), aperture: from.aperture + (to.aperture - from.aperture) * share })
    }
}
