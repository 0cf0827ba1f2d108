//! Why a relay turns a client away. Its bytes are the same in every version of the protocol.

use crate::bytes::{Parsed, Put, Reader};

/// The relay's reason for closing a connection.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Refusal {
    kind: RefusalKind,
    message: String,
}

/// The kinds of [`Refusal`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RefusalKind {
    /// A kind that this version does not know. The message explains it.
    Other = 0,
    /// The client speaks another version of the protocol.
    ProtocolVersion = 1,
    /// The match is of another game, or of other rules.
    OtherGame = 2,
    /// The relay has no such match, or the key is wrong. It does not say which.
    WrongInvite = 3,
    /// Every seat, or every spectator's place, is taken.
    MatchFull = 4,
    /// The host's setup cannot be played.
    BadSetup = 5,
    /// The client broke the protocol or a limit.
    Misbehaved = 6,
    /// The client fell silent, or its game stood still.
    TimedOut = 7,
    /// The client's hash differed from the agreed one.
    Diverged = 8,
    /// The relay cannot go on with the match, or cannot take another.
    Unavailable = 9,
    /// The relay needs a host key, and was shown none or a wrong one.
    HostKey = 10,
    /// The relay is at one of its caps, or is draining. Try later, or try another.
    Busy = 11,
    /// Another client has come to the seat, with its secret.
    SeatTaken = 12,
    /// The client did not load the match, or read what it was sent, in time.
    TooSlow = 13,
}

impl RefusalKind {
    /// Every kind that this version knows.
    #[doc(hidden)]
    pub const ALL: [Self; 14] = {
        use RefusalKind::*;
        [
            Other,
            ProtocolVersion,
            OtherGame,
            WrongInvite,
            MatchFull,
            BadSetup,
            Misbehaved,
            TimedOut,
            Diverged,
            Unavailable,
            HostKey,
            Busy,
            SeatTaken,
            TooSlow,
        ]
    };
}

impl Refusal {
    /// A refusal, with a message for the player.
    pub fn new(kind: RefusalKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into() }
    }

    /// The answer to an invite that opens no match.
    pub fn wrong_invite() -> Self {
        Self::new(
            RefusalKind::WrongInvite,
            "this invite opens no match on the relay: it is mistyped, or the match is over",
        )
    }

    /// What kind it is.
    pub fn kind(&self) -> RefusalKind {
        self.kind
    }

    /// The last bytes to send on the refused client's stream.
    pub fn to_stream_bytes(&self) -> Vec<u8> {
        super::Down::Refused(self.clone()).encode()
    }

    /// Whether a client that was in the match dials again.
    pub(crate) fn is_passing(&self) -> bool {
        matches!(self.kind, RefusalKind::TimedOut | RefusalKind::Busy)
    }

    pub(crate) fn unplayable(error: intercut_sim::SetupError) -> Self {
        Self::new(RefusalKind::BadSetup, format!("the setup cannot be played: {error}"))
    }

    pub(crate) fn misbehaved(what: impl std::fmt::Display) -> Self {
        Self::new(RefusalKind::Misbehaved, format!("this client broke the protocol: {what}"))
    }

    pub(super) fn put<'a>(&self, out: &'a mut Vec<u8>) -> &'a mut Vec<u8> {
        out.byte(self.kind as u8).run(&self.message)
    }

    pub(super) fn read(reader: &mut Reader<'_>) -> Parsed<Self> {
        let code = reader.byte()?;
        let kind = RefusalKind::ALL.into_iter().find(|kind| *kind as u8 == code).unwrap_or(RefusalKind::Other);
        // The message is bound for a terminal.
        let message = reader.text()?.chars().filter(|c| !c.is_control()).take(1000).collect();
        Ok(Self { kind, message })
    }
}
