//! The first messages of a connection, before it belongs to a match.

use intercut_sim::GameId;
use intercut_sim::limits::MAX_SETUP_BYTES;

use crate::invite::{Key, Ticket};
use crate::wire::{FailoverUp, Frames, Hello, MAGIC, NEWEST_PROTOCOL_VERSION, PROTOCOL_VERSION, ResumeState, Up};
use crate::{MatchId, MatchKeys, MatchSetup, Refusal, RefusalKind, RelayAddress};

/// A `Host` or a `Join` holds two names, keys and a few places.
const MAX_HELLO_BYTES: usize = 2048;

/// Reads a new connection's stream until it says what it wants.
#[derive(Default)]
#[doc(alias = "Handshake")]
pub struct Greeter {
    frames: Frames,
    protocol: Option<u16>,
    newest: Option<GameId>,
    uploader: Option<Uploader>,
    spare: Option<(RelayAddress, String)>,
    allows_spares: bool,
    host_key: Option<blake3::Hash>,
    /// Why no match can be made now.
    closed: Option<Refusal>,
}

/// Who is sending a setup.
enum Uploader {
    Host(Hello),
    Relay(MatchKeys),
}

/// What a new connection wants.
#[non_exhaustive]
pub enum Greeting {
    /// To make a match and take its first human seat.
    Host(Hosting),
    /// To enter a match.
    Join(Arrival),
    /// To have this relay be the spare of another's match.
    #[doc(hidden)]
    Mirror(Mirroring),
}

/// A relay that has dialled its spare. Give it to [`Sequencer::admit_mirror`](super::Sequencer::admit_mirror).
pub struct Mirroring {
    pub(super) id: MatchId,
    pub(super) key: Key,
    new: Option<(MatchKeys, MatchSetup)>,
    pub(super) frames: Frames,
}

impl Mirroring {
    /// The match that it is about.
    pub fn match_id(&self) -> MatchId {
        self.id
    }

    /// The secret and the setup, if it is a new match to stand by for.
    pub fn new_match(&self) -> Option<([u8; 32], &MatchSetup)> {
        self.new.as_ref().map(|(keys, setup)| (keys.0, setup))
    }
}

/// A request for a new match. Make a [`Sequencer`](super::Sequencer) of its setup, and admit it as the host.
pub struct Hosting {
    pub(super) hello: Hello,
    pub(super) setup: MatchSetup,
    spare: Option<(RelayAddress, String)>,
    pub(super) frames: Frames,
}

/// A request to enter a match. Give it to [`Sequencer::admit`](super::Sequencer::admit).
pub struct Arrival {
    pub(super) hello: Hello,
    pub(super) id: MatchId,
    pub(super) key: Key,
    pub(super) ticket: Option<Ticket>,
    pub(super) resume_state: ResumeState,
    pub(super) frames: Frames,
}

impl Hosting {
    /// What the host uploaded.
    pub fn setup(&self) -> &MatchSetup {
        &self.setup
    }

    /// The spare that the host names, and the host key for that.
    #[doc(hidden)]
    pub fn spare(&self) -> Option<(&RelayAddress, &str)> {
        self.spare.as_ref().map(|(address, key)| (address, key.as_str()))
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

    /// Lets a host name a spare, and another relay name this one as its own.
    #[must_use]
    #[doc(hidden)]
    pub fn with_spares(self) -> Self {
        Self { allows_spares: true, ..self }
    }

    /// Takes the stream's next bytes. After a greeting or a refusal, the greeter is spent.
    pub fn handle_stream(&mut self, bytes: &[u8]) -> Result<Option<Greeting>, Refusal> {
        self.frames.extend(bytes);
        let protocol = match self.protocol {
            Some(protocol) => protocol,
            None => {
                let Some([magic @ .., low, high]) = self.frames.unframed::<6>() else { return Ok(None) };
                *self.protocol.insert(check_version(magic, u16::from_le_bytes([low, high]))?)
            }
        };
        loop {
            let limit = if self.uploader.is_some() { MAX_SETUP_BYTES + 1 } else { MAX_HELLO_BYTES };
            let Some(message) = self.frames.next(limit).map_err(Refusal::misbehaved)? else { return Ok(None) };
            let mut message = Up::decode(message).map_err(Refusal::misbehaved)?;
            if let Up::Host(hello, _) | Up::Join(hello, ..) = &mut message {
                hello.protocol = protocol;
                hello.newest = self.newest.clone().unwrap_or_else(|| hello.game.clone());
            }
            match (message, self.uploader.take()) {
                (Up::NewestRules(game), None) if protocol > PROTOCOL_VERSION && self.newest.is_none() => {
                    self.newest = Some(game)
                }
                (Up::Host(hello, key), None) => {
                    self.check_host(&key)?;
                    self.uploader = Some(Uploader::Host(hello));
                }
                (Up::Failover(_), None) if !self.allows_spares => {
                    return Err(Refusal::new(
                        RefusalKind::Unavailable,
                        "this relay can neither have a spare nor be one",
                    ));
                }
                (Up::Failover(FailoverUp::Spare(address, key)), None) if self.spare.is_none() => {
                    self.spare = Some((address, key))
                }
                (Up::Failover(FailoverUp::StandBy(keys, key)), None) => {
                    self.check_host(&key)?;
                    self.uploader = Some(Uploader::Relay(keys));
                }
                (Up::Failover(FailoverUp::Resume(id, key)), None) => {
                    let frames = std::mem::take(&mut self.frames);
                    return Ok(Some(Greeting::Mirror(Mirroring { id, key, new: None, frames })));
                }
                (Up::Join(hello, id, key, ticket, resume_state), None) => {
                    return Ok(Some(Greeting::Join(Arrival {
                        hello,
                        id,
                        key,
                        ticket,
                        resume_state,
                        frames: std::mem::take(&mut self.frames),
                    })));
                }
                (Up::Setup(setup), Some(uploader)) => {
                    setup.check().map_err(Refusal::unplayable)?;
                    let frames = std::mem::take(&mut self.frames);
                    return Ok(Some(match uploader {
                        Uploader::Host(hello) => {
                            Greeting::Host(Hosting { hello, setup, spare: self.spare.take(), frames })
                        }
                        Uploader::Relay(keys) => {
                            let (id, key) = (keys.id(), keys.mirror_key());
                            Greeting::Mirror(Mirroring { id, key, new: Some((keys, setup)), frames })
                        }
                    }));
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

fn check_version(magic: [u8; 4], version: u16) -> Result<u16, Refusal> {
    if magic != MAGIC {
        return Err(Refusal::misbehaved("it is not an Intercut client"));
    }
    if !(PROTOCOL_VERSION..=NEWEST_PROTOCOL_VERSION).contains(&version) {
        let older = if version < PROTOCOL_VERSION { "client" } else { "relay" };
        let message = format!(
            "the relay speaks protocol versions {PROTOCOL_VERSION} to {NEWEST_PROTOCOL_VERSION} and this client version {version}: \
             update the {older}"
        );
        return Err(Refusal::new(RefusalKind::ProtocolVersion, message));
    }
    Ok(version)
}
