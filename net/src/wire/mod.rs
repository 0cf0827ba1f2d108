//! The protocol between a client and its relay: one stream each way, and datagrams. See `docs/protocol.md`.

mod datagram;
mod failover;
mod frames;
mod message;
mod redundancy;
mod refusal;
mod resume_state;

pub(crate) use crate::version::{NEWEST_PROTOCOL_VERSION, PROTOCOL_VERSION};
pub(crate) use datagram::{DownDatagram, Turns, UpDatagram};
pub(crate) use failover::{FailoverDown, FailoverUp, SpareNews, Turned};
pub(crate) use frames::Frames;
pub use message::{Chat, Occupant};
pub(crate) use message::{ControlRequest, Down, Hello, Up};
pub(crate) use redundancy::{Redundancy, Stamp};
pub use refusal::{Refusal, RefusalKind};
pub(crate) use resume_state::{Begin, MAX_CHECKPOINTS, ResumeState, Source};

/// A client's stream opens with these bytes, then the version as two little-endian ones.
pub(crate) const MAGIC: [u8; 4] = *b"ICUT";

/// How a stream opens in a version.
pub(crate) fn opening(version: u16) -> Vec<u8> {
    [&MAGIC[..], &version.to_le_bytes()].concat()
}
