//! Intercut's netcode, for any [`Game`](intercut_sim::Game): orders go to a relay, which seals one turn each
//! tick and waits for nobody; every client steps the same turns and reports every hash; and a log proves it.
//!
//! ```no_run
//! use std::time::Instant;
//!
//! use intercut_net::{Invite, Options, Session, Status};
//! use intercut_sim::Game;
//!
//! # #[cfg(feature = "quic")]
//! fn play<G: Game>(invite: &Invite) -> Result<(), Box<dyn std::error::Error>> {
//!     let mut session = Session::<G>::connect(invite, Options::new().with_log("match.iclog"))?;
//!     let clock = Instant::now();
//!     while session.status() != Status::Finished {
//!         session.update(clock.elapsed(), |sim| println!("tick {}: {}", sim.tick(), sim.hash()))?;
//!         // Draw a frame here, and call `session.order` and `session.skip`.
//!     }
//!     let log = intercut_net::LogReader::new(std::fs::File::open("match.iclog")?)?;
//!     assert_eq!(intercut_net::verify::<G>(log)?.hash(), session.simulation().hash());
//!     Ok(())
//! }
//! ```
//!
//! The [`Link`] and the [`relay`]'s machines take bytes and the time as arguments. The default feature
//! `quic` puts them on real sockets.

mod address;
mod audit;
mod bytes;
mod chain;
mod failover;
mod fields;
mod invite;
mod keyframe;
pub mod limits;
mod log;
mod opaque;
mod pause;
#[cfg(feature = "quic")]
#[doc(hidden)]
pub mod quic;
pub mod relay;
mod replay;
mod session;
mod setup;
mod speed;
#[doc(hidden)]
pub mod system;
mod token_bucket;
mod turn;
mod verdict;
mod version;
mod wire;

pub use address::{DEFAULT_PORT, Fingerprint, ParseAddressError, RelayAddress};
pub use audit::{Flaw, FlawKind, audit};
pub use fields::{Difference, differences, setup_differences};
pub use invite::{Invite, Invites, MatchId, MatchKeys};
pub use log::{LOG_VERSION, LogError, LogReader, NEWEST_LOG_VERSION};
pub use opaque::Due;
pub use pause::Pause;
pub use replay::{Diff, Replay, Report, Tape, TurnLog, Verdict, Verifier, diff, verify};
#[doc(hidden)]
pub use session::SeatStore;
pub use session::{Link, Notice, Options, OrderError, Session, SessionError, Status, TurnStream};
pub use setup::MatchSetup;
pub use speed::{ParseSpeedError, Speed};
pub use verdict::{Desync, MatchEnd};
pub use version::{NEWEST_PROTOCOL_VERSION, PROTOCOL_VERSION};
pub use wire::{Chat, Occupant, Refusal, RefusalKind};
