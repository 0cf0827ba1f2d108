//! The first messages of a connection, before it belongs to a match.

use intercut_sim::limits::MAX_SETUP_BYTES;

use crate::invite::{Key, Ticket};
use crate::wire::{Frames, Hello, MAGIC, PROTOCOL_VERSION, Standing, Up};
use crate::{MatchId, MatchSetup, Refusal, RefusalKind};

/// A `Host` or a `Join` holds two names, keys and a few places.
const MAX_HELLO_BYTES: usize = 2048;

/// Reads a new connection's stream until it says what it wants.
#[derive(Default)]
pub struct Greeter {
    frames: Frames,
    versions_agree: bool,
    host: Option<Hello>,
    host_key: Option<blake3::Hash>,
    /// Why no match can be made now.
    closed: Option<Refusal>,
}

/// What a new connection wants.
#[non_exhaustive]
pub enum Greeting {
    /// To make a match and take its first human seat.
    Host(Hosting),
    /// To enter a match.
    Join(Arrival),
}

/// A request for a new match. Make a [`Sequencer`](super::Sequencer) of its setup, and admit it as the host.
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
    pub(super) ticket: Option<Ticket>,
    pub(super) standing: Standing,
    pub(super) frames: Frames,
}

impl Hosting {
    /// What the host uploaded.
    pub fn setup(&self) -> &MatchSetup {
        &self.setup
    }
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

    /// Makes hosts show this key, before they upload anything.
    #[must_use]
    pub fn with_host_key(self, key: &str) -> Self {
        Self { host_key: Some(blake3::hash(key.as_bytes())), ..self }
    }

    /// Turns hosts away with this, before they upload anything.
    #[must_use]
    pub fn with_no_hosting(self, why: Refusal) -> Self {
        Self { closed: Some(why), ..self }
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
                (Up::Host(hello, key), None) => self.host = Some(self.check_host(&key).map(|()| hello)?),
                (Up::Join(hello, id, key, ticket, standing), None) => {
                    return Ok(Some(Greeting::Join(Arrival {
                        hello,
                        id,
                        key,
                        ticket,
                        standing,
                        frames: std::mem::take(&mut self.frames),
                    })));
                }
                (Up::Setup(setup), Some(hello)) => {
                    setup.check().map_err(Refusal::unplayable)?;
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

    fn check_host(&self, key: &str) -> Result<(), Refusal> {
        // Digests compare in constant time.
        if self.host_key.is_some_and(|wanted| wanted != blake3::hash(key.as_bytes())) {
            let message = if key.is_empty() { "this relay needs a host key" } else { "the host key is wrong" };
            return Err(Refusal::new(RefusalKind::HostKey, format!("{message}. Ask its operator for the key")));
        }
        self.closed.clone().map_or(Ok(()), Err)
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
