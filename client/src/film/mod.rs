//! Pictures with no window, and the files that they go into.

mod animation;
mod studio;
mod video;

pub(crate) use animation::Gif;
pub(crate) use studio::Studio;
pub(crate) use video::Video;
