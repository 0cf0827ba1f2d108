//! Poses, and the ways of finding one.

mod angle;
mod basic;
pub(crate) mod curve;
pub(crate) mod path;
mod picture;
mod pose;

pub use angle::{Bearing, Heading};
pub use basic::{Camera, Ray};
pub use picture::Picture;
pub use pose::Pose;
