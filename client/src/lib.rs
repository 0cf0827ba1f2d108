//! The `intercut` program, the reader of the reference game's map files, and [`Tools`], which gives another game the
//! same commands.
//!
//! ```
//! use intercut_sim::Simulation;
//! use intercut_sim::skirmish::Skirmish;
//!
//! let map = intercut_client::load_map("demo")?;
//! let mut sim = Simulation::<Skirmish>::start(map.setup().scenario())?;
//! while sim.ledger().playings().is_empty() {
//!     sim.step(&[]);
//! }
//! assert_eq!(sim.ledger().playings()[0].scene().id(), "meeting");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// Only the window and `render` read all that the rest gathers.
#![cfg_attr(not(feature = "window"), allow(dead_code))]

mod atomic;
mod bot;
mod cli;
mod commands;
mod display;
#[cfg(feature = "window")]
#[allow(unreachable_pub, reason = "the tests reach it, with `test-hooks`")]
mod editor;
mod exit;
#[cfg(feature = "window")]
mod film;
mod folders;
mod headless;
mod kit;
mod language;
mod log_file;
mod map;
mod news;
#[cfg(feature = "window")]
mod overlay;
#[cfg(feature = "window")]
mod picture;
#[cfg(feature = "window")]
mod playback;
mod player;
mod report;
mod screen;
#[cfg(feature = "window")]
mod sound;
mod timeline;
mod tools;
#[cfg(feature = "window")]
mod window;
mod world;
mod writing;

pub use cli::run;
#[cfg(feature = "test-hooks")]
#[doc(hidden)]
pub use editor::Editor;
pub use map::{LoadError, LoadedMap, load_map};
pub use tools::Tools;
#[cfg(feature = "test-hooks")]
#[doc(hidden)]
pub use window::frame_preparer;
pub use world::World;
