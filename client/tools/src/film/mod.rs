//! Pictures with no window, and the files that they go into.

mod animation;
mod offscreen;
mod video;

pub(crate) use animation::Gif;
pub(crate) use offscreen::OffscreenRenderer;
pub(crate) use video::Video;
