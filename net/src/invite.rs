//! What lets someone into a match.

use std::fmt;
use std::str::FromStr;

use crate::address::{from_hex, to_hex};
use crate::{ParseAddressError, RelayAddress};

const SCHEME: &str = "intercut://";

/// Names a match on its relay and in its logs. It is no secret.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MatchId(pub(crate) [u8; 8]);

/// The unguessable part of an invite.
#[derive(Clone, Copy, Eq)]
pub(crate) struct Key(pub(crate) [u8; 16]);

impl PartialEq for Key {
    /// Digests compare in constant time.
    fn eq(&self, other: &Self) -> bool {
        blake3::hash(&self.0) == blake3::hash(&other.0)
    }
}

impl fmt::Debug for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Key(..)")
    }
}

/// A new match's id, and the keys of its two invites.
#[derive(Clone, Copy, Debug)]
pub struct MatchKeys {
    pub(crate) id: MatchId,
    pub(crate) play: Key,
    pub(crate) spectate: Key,
}

impl MatchKeys {
    /// Derives them from random bytes, which must come from a secure source.
    pub fn from_entropy(entropy: [u8; 32]) -> Self {
        let mut keys = Self { id: MatchId([0; 8]), play: Key([0; 16]), spectate: Key([0; 16]) };
        let mut stream = blake3::Hasher::new_keyed(&entropy).finalize_xof();
        for part in [&mut keys.id.0[..], &mut keys.play.0, &mut keys.spectate.0] {
            stream.fill(part);
        }
        keys
    }

    /// The match's id.
    pub fn id(&self) -> MatchId {
        self.id
    }

    pub(crate) fn invites(&self, relay: &RelayAddress) -> Invites {
        let invite = |key| Invite { relay: relay.clone(), id: self.id, key };
        Invites { play: invite(self.play), spectate: invite(self.spectate) }
    }
}

/// `intercut://HOST:PORT/MATCH/KEY#FINGERPRINT`: all that a joiner needs. `Debug` hides the key.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Invite {
    relay: RelayAddress,
    pub(crate) id: MatchId,
    pub(crate) key: Key,
}

/// The invites to one match.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Invites {
    play: Invite,
    spectate: Invite,
}

impl Invites {
    /// Takes the next free human seat.
    pub fn play(&self) -> &Invite {
        &self.play
    }

    /// Watches, and takes no seat.
    pub fn spectate(&self) -> &Invite {
        &self.spectate
    }
}

impl Invite {
    /// The relay that runs the match.
    pub fn relay(&self) -> &RelayAddress {
        &self.relay
    }

    /// The match.
    pub fn match_id(&self) -> MatchId {
        self.id
    }
}

impl FromStr for Invite {
    type Err = ParseAddressError;

    fn from_str(text: &str) -> Result<Self, ParseAddressError> {
        let malformed = || ParseAddressError(format!("an invite looks like {SCHEME}HOST:PORT/MATCH/KEY#FINGERPRINT"));
        let rest = text.trim().strip_prefix(SCHEME).ok_or_else(malformed)?;
        let (path, fragment) = rest.split_at(rest.find('#').unwrap_or(rest.len()));
        let [place, id, key] = path.split('/').collect::<Vec<_>>()[..] else { return Err(malformed()) };
        let relay = format!("{place}{fragment}").parse()?;
        Ok(Self { relay, id: MatchId(from_hex(id, "match's id")?), key: Key(from_hex(key, "key")?) })
    }
}

impl fmt::Display for Invite {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{SCHEME}{}/{}/{}", self.relay.place(), self.id, to_hex(&self.key.0))?;
        self.relay.fingerprint().map_or(Ok(()), |fingerprint| write!(f, "#{fingerprint}"))
    }
}

impl fmt::Display for MatchId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&to_hex(&self.0))
    }
}
