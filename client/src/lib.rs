//! The `intercut` program, and the reader of the reference game's map files. [`Tools`] gives another game the same
//! commands, and is also in `intercut-tools`, which builds without the relay and the reference game.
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
#![cfg_attr(any(not(feature = "window"), target_family = "wasm"), allow(dead_code))]

// Each of these three uses only those above it.
mod reference;

mod play;

#[cfg(not(target_family = "wasm"))]
mod program;

#[cfg(feature = "test-hooks")]
#[doc(hidden)]
pub mod test_hooks;
#[cfg(not(target_family = "wasm"))]
mod wrappers;

#[cfg(target_family = "wasm")]
#[doc(hidden)]
pub use play::window::page;
#[cfg(not(target_family = "wasm"))]
pub use program::run;
pub use reference::world::World;
#[cfg(not(target_family = "wasm"))]
pub use wrappers::{LoadError, LoadedMap, Tools, load_map};
