//! One module for each command.

pub(crate) mod demo;
pub(crate) mod inspect;
pub(crate) mod play;
pub(crate) mod track;
pub(crate) mod verify;
