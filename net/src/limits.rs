//! Limits and timeouts of the protocol. Those on orders, setups and scenes are in [`intercut_sim::limits`].

use std::time::Duration;

/// Spectators in one match.
pub const MAX_SPECTATORS: usize = 256;

/// How fast the relay seals one player's orders. Any more wait their turn.
pub const ORDER_BYTES_PER_SECOND: usize = 16 << 10;

/// How much of one player's orders may be sealed at once, and how much may be waiting.
pub const ORDER_BURST_BYTES: usize = 256 << 10;

/// Scenes in a setup, and source files in one.
pub const MAX_SETUP_ENTRIES: usize = 65_536;

/// A client that the relay has not heard from for this long has left.
pub const DEPARTURE_SILENCE: Duration = Duration::from_secs(3);

/// A client that has not heard from the relay for this long gives up.
pub const RELAY_SILENCE: Duration = Duration::from_secs(10);

/// How long a client tries to reach a relay.
pub const CONNECT_TIMEOUT: Duration = Duration::from_secs(4);

/// A host has a second more to upload its setup for each so many bytes.
pub const SLOWEST_UPLOAD: u32 = 32 << 10;

/// A player whose game stands still, or runs behind and below normal speed, for this long is dropped, so that the others' hashes can be compared.
pub const STALL_TIMEOUT: Duration = Duration::from_secs(20);

/// How long a finished match waits for a slow client to read its end.
pub const LINGER: Duration = Duration::from_secs(30);

/// What each order or skip counts for beyond its own bytes, so that empty ones are not free.
pub(crate) const COMMAND_OVERHEAD: usize = 8;

/// One turn: every seat's burst and backlog at once, with room to spare.
pub(crate) const MAX_TURN_BYTES: usize = 10 << 20;

/// What fits in a QUIC datagram on any path.
pub(crate) const DATAGRAM_BYTES: usize = 1000;

/// A quiet connection still sends a datagram this often.
pub(crate) const HEARTBEAT: Duration = Duration::from_millis(250);
