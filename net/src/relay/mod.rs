//! The relay's side of a match, as state machines that take bytes and the time.
//!
//! Each new connection's stream goes to a [`Greeter`] until it gives a [`Greeting`]. A host's greeting
//! makes a [`Sequencer`], and a joiner's is admitted to one. `intercut-server` does this over QUIC; do it
//! yourself to run matches over another transport, or on virtual time.

mod archive;
mod backlog;
mod client;
mod feed;
mod greeter;
mod history;
mod keyframe_plan;
mod log_file;
mod mirror;
mod offer;
mod recovery;
mod referee;
mod seat;
mod sequencer;
mod snapshot_store;
mod standby;
mod terms;

pub use client::{ClientId, Output};
pub use greeter::{Arrival, Greeter, Greeting, Hosting};
pub use recovery::Recovery;
pub use sequencer::{Sequencer, Tally};
pub use terms::Terms;

// These are for `intercut-server` alone, which is released with this crate.
#[doc(hidden)]
pub use {
    crate::log::set_aside, crate::token_bucket::TokenBucket, greeter::Mirroring, log_file::LogFile, sequencer::Role,
};
