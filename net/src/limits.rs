//! Limits and timeouts of the protocol. Those on orders, setups and scenes are in [`intercut_sim::limits`].

use std::time::Duration;

use intercut_sim::Ticks;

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

/// A client that has not heard from the relay for this long dials it again.
pub const REDIAL_SILENCE: Duration = Duration::from_secs(1);

/// A client gives up after this long without the relay, unless its [`Options`](crate::Options) say otherwise.
pub const RECONNECT_PATIENCE: Duration = Duration::from_secs(60);

/// A restarted relay holds a match this long for its players.
pub const RESTART_HOLD: Duration = Duration::from_secs(10);

/// A client that has not heard from the relay for this long also dials the spare.
pub const SPARE_DIAL_SILENCE: Duration = Duration::from_millis(1500);

/// A spare that takes over holds the match this long for the rest of its players.
pub const TAKEOVER_HOLD: Duration = Duration::from_secs(3);

/// A spare gives up a match after this long without its first relay.
pub const STANDBY_TIMEOUT: Duration = Duration::from_secs(600);

/// A client keeps up to this much of its latest turns for a spare, and at least half of it.
pub const MAX_TAIL_BYTES: usize = 4 << 20;

/// A player who is loading or catching up, and does not get on for this long, loses their connection.
pub const LOADING_TIMEOUT: Duration = Duration::from_secs(120);

/// Each client keeps its whole state once in so many ticks. It is the most that a returning player has to run again.
pub const KEYFRAME_INTERVAL: Ticks = Ticks::new(200);

/// A player who is asked for a snapshot has a second more for each so many bytes of it, unpacked.
pub const SLOWEST_SNAPSHOT: u32 = 128 << 10;

/// A client whose game differs from the agreed one is brought back this many times.
pub const MAX_REPAIRS: u32 = 3;

/// It earns one more repair in this time.
pub const REPAIR_INTERVAL: Duration = Duration::from_secs(60);

/// One chat message, in UTF-8.
pub const MAX_CHAT_BYTES: usize = 500;

/// Chat messages and requests to pause or change speed that one client may make at once.
pub const WISH_BURST: u32 = 8;

/// It earns one more of those in this time.
pub const WISH_INTERVAL: Duration = Duration::from_secs(1);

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

/// A relay logs an attested keyframe at most this long after its tick.
pub(crate) const LATEST_ATTESTED: Ticks = Ticks::new(12_000);

/// One turn: every seat's burst and backlog at once, with room to spare.
pub(crate) const MAX_TURN_BYTES: usize = 10 << 20;

/// What fits in a QUIC datagram on any path.
pub(crate) const DATAGRAM_BYTES: usize = 1000;

/// A quiet connection still sends a datagram this often.
pub(crate) const HEARTBEAT: Duration = Duration::from_millis(250);
