//! One module for each command.

pub(crate) mod demo;
pub(crate) mod inspect;
pub(crate) mod play;
#[cfg(feature = "window")]
pub(crate) mod render;
pub(crate) mod track;
pub(crate) mod verify;
