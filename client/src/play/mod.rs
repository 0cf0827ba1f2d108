//! A player in a match of the reference game, with a window or without.

pub(crate) mod display;
pub(crate) mod folders;
pub(crate) mod habits;
pub(crate) mod headless;
mod news;
pub(crate) mod player;
mod reading_habits;
mod scripts;
#[cfg(feature = "window")]
pub(crate) mod window;

type Screen<'a> = intercut_tools::screen::Screen<'a, crate::reference::world::World>;
