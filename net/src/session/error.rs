//! What can go wrong for a player.

use std::io;
use std::path::PathBuf;

use intercut_sim::limits::MAX_ORDER_BYTES;
use intercut_sim::{CodecError, SetupError, Tick};

use crate::limits::{MAX_CHAT_BYTES, ORDER_BURST_BYTES};
use crate::{Fingerprint, Refusal};

/// Why a session did not start, or ended before its match did.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SessionError {
    /// No relay answered.
    #[error("cannot reach a relay at {address}: {cause}")]
    #[non_exhaustive]
    Unreachable {
        /// Where it was looked for.
        address: String,
        /// What happened.
        cause: String,
    },
    /// The relay's certificate is not the one that the address names.
    #[error(
        "wrong fingerprint: the address names {expected}, but the relay's certificate is {found}. Ask for the address again"
    )]
    #[non_exhaustive]
    WrongFingerprint {
        /// From the address.
        expected: Fingerprint,
        /// From the relay.
        found: Fingerprint,
    },
    /// The address has no fingerprint, and the system's roots do not vouch for the relay.
    #[error(
        "the relay's certificate is not trusted ({0}). Use the whole address that the relay printed, with its #fingerprint"
    )]
    Untrusted(String),
    /// The relay turned this client away, or dropped it.
    #[error("{0}")]
    Refused(Refusal),
    /// The connection went before the match ended.
    #[error("the connection to the relay was lost ({0}), so the match is unfinished")]
    Lost(String),
    /// The relay sent something that the protocol does not allow.
    #[error("the relay broke the protocol: {0}")]
    Protocol(String),
    /// The game refuses the setup, or the setup or the player's name is over a limit.
    #[error("the match cannot be played: {0}")]
    Setup(#[from] SetupError),
    /// The players' hashes first differed on this tick, and there was no majority.
    #[error("the match is disputed: the players' games first differ on tick {0}. Verify a log to see whose is right")]
    Disputed(Tick),
    /// This client's game was not the agreed one on this tick.
    #[error("this client's game differs from the players' on tick {0}")]
    Diverged(Tick),
    /// This client's own log cannot be written.
    #[error("cannot write the log {}: {cause}", path.display())]
    #[non_exhaustive]
    Log {
        /// The file.
        path: PathBuf,
        /// What happened.
        cause: String,
    },
    /// The game made a call out of turn on a [`TurnStream`](super::TurnStream). That call did nothing, and the match goes on.
    #[error("{0}")]
    Misuse(&'static str),
}

impl SessionError {
    pub(super) fn log(path: impl Into<PathBuf>, error: &io::Error) -> Self {
        Self::Log { path: path.into(), cause: error.to_string() }
    }
}

/// Why an order, a request or a chat message was not sent.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum OrderError {
    /// This client has no seat.
    #[error("a spectator cannot give orders, pause or change the speed")]
    Spectator,
    /// The session has ended.
    #[error("the match is over for this client")]
    Closed,
    /// It is too large, or cannot be encoded.
    #[error(transparent)]
    Encoding(#[from] CodecError),
    /// Too many orders are still on their way. Try again later.
    #[error("the orders that the relay has yet to seal are at the limit of {} KiB", ORDER_BURST_BYTES >> 10)]
    Backlog,
    /// There is no connection just now. Orders never give this: they wait.
    #[error("there is no connection to the relay just now")]
    Offline,
    /// A chat message is too long.
    #[error("a chat message is at most {MAX_CHAT_BYTES} bytes")]
    ChatTooLong,
    /// An opaque order is too large.
    #[error("an order is over the limit of {} KiB", MAX_ORDER_BYTES >> 10)]
    TooLarge,
}
