//! The protocol between a client and its relay: one stream each way, and datagrams. See `docs/protocol.md`.

mod datagram;
mod frames;
mod message;
mod redundancy;
mod refusal;
mod standing;

pub(crate) use datagram::{DownDatagram, Turns, UpDatagram};
pub(crate) use frames::Frames;
pub use message::{Chat, Occupant};
pub(crate) use message::{Down, Hello, Up, Wish};
pub(crate) use redundancy::{Redundancy, Stamp};
pub use refusal::{Refusal, RefusalKind};
pub(crate) use standing::{Begin, MAX_PLACES, Source, Standing};

/// The version of the protocol. A relay and its clients must have the same.
pub const PROTOCOL_VERSION: u16 = 1;

/// A client's stream opens with these bytes, then the version as two little-endian ones.
pub(crate) const MAGIC: [u8; 4] = *b"ICUT";
