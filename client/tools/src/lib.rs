//! [`Tools`] gives any game the commands of `intercut`: it checks, films and edits the game's scenes, and verifies,
//! inspects and compares its logs. It needs neither the relay nor the reference game.

// Only the editor and `render` read all that the rest gathers.
#![cfg_attr(any(not(feature = "window"), target_family = "wasm"), allow(dead_code, unused_imports))]

// The hidden modules are what `intercut-client` is built on. They are no part of the API.
#[cfg(feature = "window")]
#[doc(hidden)]
pub mod assets;
#[cfg(target_family = "wasm")]
#[doc(hidden)]
pub mod browser;
#[cfg(not(target_family = "wasm"))]
#[doc(hidden)]
pub mod commands;
#[cfg(all(feature = "window", not(target_family = "wasm")))]
#[doc(hidden)]
pub mod desktop;
#[cfg(all(feature = "window", not(target_family = "wasm")))]
#[doc(hidden)]
pub mod editor;
#[doc(hidden)]
pub mod flags;
#[doc(hidden)]
pub mod game;
#[cfg(not(target_family = "wasm"))]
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
#[cfg(not(target_family = "wasm"))]
#[doc(hidden)]
pub mod program;
#[doc(hidden)]
pub mod screen;
#[cfg(all(feature = "window", not(target_family = "wasm")))]
#[doc(hidden)]
pub mod sound;
#[cfg(target_family = "wasm")]
#[doc(hidden)]
pub mod web_audio;

#[cfg(feature = "window")]
mod files;
#[cfg(all(feature = "window", not(target_family = "wasm")))]
mod film;
#[cfg(all(feature = "window", not(target_family = "wasm")))]
mod interchange;
#[cfg(feature = "window")]
mod loudness;
mod story;
mod text;
#[cfg(not(target_family = "wasm"))]
mod tools;
mod writing;

pub use game::{LoadError, LoadedMap};
#[cfg(not(target_family = "wasm"))]
pub use tools::Tools;
