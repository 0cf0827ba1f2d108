//! The deterministic half of Intercut: ticks, fixed-point maths, seeded random numbers, the ledger of
//! cutscenes, and snapshots and hashes for any [`Game`].
//!
//! The simulation knows when a scene starts, who skips it and when it ends. It knows no camera and no
//! line of dialogue, so neither can make two machines disagree.
//!
//! ```
//! use intercut_sim::*;
//! use serde::{Deserialize, Serialize};
//!
//! #[derive(Serialize, Deserialize)]
//! struct Door { open: bool }
//!
//! impl Game for Door {
//!     const NAME: &'static str = "door";
//!     const RULES: u32 = 1;
//!     type Setup = ();
//!     type Order = ();
//!     type Cache = ();
//!
//!     fn start(_: &mut Start<'_, Self>) -> Result<Self, SetupError> {
//!         Ok(Door { open: false })
//!     }
//!
//!     fn step(&mut self, _: &mut (), cx: &mut Step<'_, Self>) {
//!         if cx.tick() == Tick::ZERO {
//!             cx.play("intro", PlayerSet::ALL).expect("the scenario has this scene");
//!         }
//!         while let Some(event) = cx.next_event() {
//!             self.open |= matches!(event, Event::SceneEnded(_));
//!         }
//!     }
//! }
//!
//! let scenario = Scenario::new::<Door>(&())?
//!     .with_seat(Seat::human("Red"))
//!     .with_scene(SceneRule::new("intro", Ticks::new(200)));
//! let mut sim = Simulation::<Door>::start(&scenario)?;
//! sim.step(&[]);
//! let playing = sim.ledger().playings()[0].id();
//! sim.step(&[Record::skip(PlayerId::FIRST, playing)]);
//! assert!(sim.game().open);
//! # Ok::<(), SetupError>(())
//! ```

#![no_std]
#![deny(clippy::float_arithmetic, clippy::disallowed_types)]

extern crate alloc;

mod codec;
mod fx;
mod game;
mod heading;
mod ledger;
pub mod limits;
mod player;
mod record;
mod rng;
mod scenario;
mod scene;
mod simulation;
mod skips;
#[cfg(feature = "skirmish")]
pub mod skirmish;
mod state_hash;
mod tick;
mod vector;

pub use codec::CodecError;
pub use fx::Fx;
pub use game::{Event, Game, SetupError, Start, Step, encode_order};
pub use heading::Heading;
pub use ledger::{Beat, Change, Ledger, PlayError, PlayOptions};
pub use player::{PlayerId, PlayerSet};
pub use record::Record;
pub use rng::Rng;
pub use scenario::{GameId, Scenario, Seat};
pub use scene::{
    Answer, BeatRule, Condition, Decide, EndReason, Ending, OptionRule, Playing, PlayingId, QuestionRule, SceneKey,
    SceneRule, Stop, ViewerAction, ViewerCommand,
};
pub use simulation::{RestoreError, Simulation};
pub use skips::Skips;
pub use state_hash::StateHash;
pub use tick::{TICKS_PER_SECOND, Tick, Ticks};
pub use vector::FxVec2;

/// The oldest version of what every game shares: the ledger, the random numbers, the encoding and the hash. A
/// [`Scenario`] has these rules unless it needs later ones, or asks for them.
pub const ENGINE_RULES: u32 = 1;

/// The newest version that this build runs. Version 2 adds waiting playings, beats, readers, questions, roles and values.
pub const NEWEST_ENGINE_RULES: u32 = 2;
