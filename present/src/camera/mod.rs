//! Poses, and the ways of finding one.

pub(crate) mod action;
mod basic;
pub(crate) mod boom;
pub(crate) mod curve;
pub(crate) mod focus;
pub(crate) mod framing;
pub(crate) mod group;
pub(crate) mod lens;
pub(crate) mod nurbs;
pub(crate) mod path;
mod picture;
mod pose;
pub(crate) mod shake;
pub(crate) mod sight;
pub(crate) mod spring;

pub use basic::{Camera, Ray};
pub use focus::Focus;
pub use picture::Picture;
pub use pose::Pose;
