//! The `intercut` program, and the reader of the reference game's map files.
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

mod bot;
mod cli;
mod commands;
mod exit;
mod headless;
mod map;
mod player;
mod rehearsal;
mod report;
mod world;

pub use cli::run;
pub use map::{LoadError, LoadedMap, load_map};
