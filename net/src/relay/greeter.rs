//! The first messages of a connection, before it belongs to a match.

use intercut_sim::limits::MAX_SETUP_BYTES;

use crate::invite::Key;
use crate::wire::{Frames, Hello, MAGIC, PROTOCOL_VERSION, Up};
use crate::{MatchId, MatchSetup, Refusal, RefusalKind};

/// A `Host` or a `Join` holds two names and a key.
const MAX_HELLO_BYTES: usize = 1024;

/// Reads a new connection's stream until it says what it wants.
#[derive(Default)]
pub struct Greeter {
    frames: Frames,
    versions_agree: bool,
    host: Option<Hello>,
}

/// What a new connection wants.
#[non_exhaustive]
pub enum Greeting {
    /// To make a match and take its first human seat.
    Host(Hosting),
    /// To enter a match.
    Join(Arrival),
}

/// A request for a new match. Give it to [`Sequencer::new`](super::Sequencer::new).
pub struct Hosting {
    pub(super) hello: Hello,
    pub(super) setup: MatchSetup,
    pub(super) frames: Frames,
}

/// A request to enter a match. Give it to [`Sequencer::admit`](super::Sequencer::admit).
pub struct Arrival {
    pub(super) hello: Hello,
    pub(super) id: MatchId,
    pub(super) key: Key,
    pub(super) frames: Frames,
}

impl Arrival {
    /// The match that the invite names. If there is none, answer with [`Refusal::wrong_invite`].
    pub fn match_id(&self) -> MatchId {
        self.id
    }
}

impl Greeter {
    /// A greeter for one connection.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes the stream's next bytes. After a greeting or a refusal, the greeter is spent.
    pub fn handle_stream(&mut self, bytes: &[u8]) -> Result<Option<Greeting>, Refusal> {
        self.frames.extend(bytes);
        if !self.versions_agree {
            let Some([magic @ .., low, high]) = self.frames.unframed::<6>() else { return Ok(None) };
            check_version(magic, u16::from_le_bytes([low, high]))?;
            self.versions_agree = true;
        }
        loop {
            let limit = if self.host.is_some() { MAX_SETUP_BYTES + 1 } else { MAX_HELLO_BYTES };
            let Some(message) = self.frames.next(limit).map_err(Refusal::misbehaved)? else { return Ok(None) };
            match (Up::decode(message).map_err(Refusal::misbehaved)?, self.host.take()) {
                (Up::Host(hello), None) => self.host = Some(hello),
                (Up::Join(hello, id, key), None) => {
                    return Ok(Some(Greeting::Join(Arrival {
                        hello,
                        id,
                        key,
                        frames: std::mem::take(&mut self.frames),
                    })));
                }
                (Up::Setup(setup), Some(hello)) => {
                    let unplayable =
                        |error| Refusal::new(RefusalKind::BadSetup, format!("the setup cannot be played: {error}"));
                    setup.check().map_err(unplayable)?;
                    return Ok(Some(Greeting::Host(Hosting {
                        hello,
                        setup,
                        frames: std::mem::take(&mut self.frames),
                    })));
                }
                _ => return Err(Refusal::misbehaved("it neither hosts nor joins")),
            }
        }
    }
}

fn check_version(magic: [u8; 4], version: u16) -> Result<(), Refusal> {
    if magic != MAGIC {
        return Err(Refusal::misbehaved("it is not an Intercut client"));
    }
    if version != PROTOCOL_VERSION {
        let older = if version < PROTOCOL_VERSION { "client" } else { "relay" };
        let message = format!(
            "the relay speaks protocol version {PROTOCOL_VERSION} and this client version {version}: update the {older}"
        );
        return Err(Refusal::new(RefusalKind::ProtocolVersion, message));
    }
    Ok(())
}
