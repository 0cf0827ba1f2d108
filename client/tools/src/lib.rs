//! [`Tools`] gives any game the commands of `intercut`: it checks, films and edits the game's scenes, and verifies,
//! inspects and compares its logs. It needs neither the relay nor the reference game.

// Only the editor and `render` read all that the rest gathers.
#![cfg_attr(not(feature = "window"), allow(dead_code, unused_imports))]

// The hidden modules are what `intercut-client` is built on. They are no part of the API.
#[cfg(feature = "window")]
#[doc(hidden)]
pub mod assets;
#[doc(hidden)]
pub mod commands;
#[cfg(feature = "window")]
#[doc(hidden)]
pub mod desktop;
#[cfg(feature = "window")]
#[doc(hidden)]
pub mod editor;
#[doc(hidden)]
pub mod flags;
#[doc(hidden)]
pub mod game;
#[doc(hidden)]
pub mod interrupt;
#[doc(hidden)]
pub mod log_file;
#[cfg(feature = "window")]
#[doc(hidden)]
pub mod model;
#[doc(hidden)]
pub mod output;
#[cfg(feature = "window")]
#[doc(hidden)]
pub mod overlay;
#[cfg(feature = "window")]
#[doc(hidden)]
pub mod picture;
#[cfg(feature = "window")]
#[doc(hidden)]
pub mod playback;
#[doc(hidden)]
pub mod program;
#[doc(hidden)]
pub mod screen;
#[cfg(feature = "window")]
#[doc(hidden)]
pub mod sound;

#[cfg(feature = "window")]
mod film;
#[cfg(feature = "window")]
mod interchange;
mod story;
mod text;
mod tools;
mod writing;

pub use game::{LoadError, LoadedMap};
pub use tools::Tools;
