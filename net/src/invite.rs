//! What lets someone into a match.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use intercut_sim::{PlayerId, PlayerSet};

use crate::address::{from_hex, to_hex};
use crate::bytes::{Parsed, Put, Reader};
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

/// What a key lets its holder do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pass {
    Play,
    Spectate,
    Seat(PlayerId),
}

/// A seat's secret, which takes its holder back there. The tenure tells one holder from the next, and is no secret.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Ticket {
    pub(crate) seat: PlayerId,
    pub(crate) tenure: u64,
    proof: Key,
}

impl Ticket {
    pub(crate) fn put(out: &mut Vec<u8>, ticket: Self) -> &mut Vec<u8> {
        out.player(ticket.seat).number(ticket.tenure).raw(&ticket.proof.0)
    }

    pub(crate) fn read(reader: &mut Reader<'_>) -> Parsed<Self> {
        Ok(Self { seat: reader.player()?, tenure: reader.number()?, proof: Key(reader.array()?) })
    }
}

/// The one secret of a match, from which its id, its invites and its seats' secrets all follow. `Debug` hides it.
#[derive(Clone, Copy)]
pub struct MatchKeys(pub(crate) [u8; 32]);

impl MatchKeys {
    /// Random bytes, which must come from a secure source. A relay keeps them to resume the match.
    pub fn from_entropy(entropy: [u8; 32]) -> Self {
        Self(entropy)
    }

    /// The match's id.
    pub fn id(&self) -> MatchId {
        MatchId(self.derive(b"id", &[]))
    }

    /// The invites to play and to spectate.
    pub fn invites(&self, relay: &RelayAddress) -> Invites {
        Invites::new(relay, self.id(), [Pass::Play, Pass::Spectate].map(|pass| self.key(pass)))
    }

    /// The invite to one seat. Whoever has it can take that seat at any time, from any machine.
    pub fn seat_invite(&self, relay: &RelayAddress, seat: PlayerId) -> Invite {
        Invite { relay: relay.clone(), id: self.id(), key: self.key(Pass::Seat(seat)) }
    }

    pub(crate) fn key(&self, pass: Pass) -> Key {
        Key(match pass {
            Pass::Play => self.derive(b"play", &[]),
            Pass::Spectate => self.derive(b"spectate", &[]),
            Pass::Seat(seat) => self.derive(b"seat", &[seat.index() as u64]),
        })
    }

    pub(crate) fn pass(&self, key: &Key) -> Option<Pass> {
        let mut passes = [Pass::Play, Pass::Spectate].into_iter().chain(PlayerSet::ALL.iter().map(Pass::Seat));
        passes.find(|pass| self.key(*pass) == *key)
    }

    pub(crate) fn ticket(&self, seat: PlayerId, tenure: u64) -> Ticket {
        Ticket { seat, tenure, proof: Key(self.derive(b"ticket", &[seat.index() as u64, tenure])) }
    }

    /// A number that no other arrival gets, even across a restart.
    pub(crate) fn tenure(&self, now: Duration, arrival: u64) -> u64 {
        u64::from_le_bytes(self.derive(b"tenure", &[now.as_nanos() as u64, arrival]))
    }

    /// What the first relay shows its spare, when it dials again.
    pub(crate) fn mirror_key(&self) -> Key {
        Key(self.derive(b"mirror", &[]))
    }

    fn derive<const N: usize>(&self, purpose: &[u8], numbers: &[u64]) -> [u8; N] {
        self.tag(purpose, Vec::new().each(numbers.iter().copied(), Put::number))
    }

    /// Bytes that only a holder of the secret can make from these.
    pub(crate) fn tag<const N: usize>(&self, purpose: &[u8], bytes: &[u8]) -> [u8; N] {
        let (mut input, mut output) = (Vec::new(), [0; N]);
        input.run(purpose).raw(bytes);
        blake3::Hasher::new_keyed(&self.0).update(&input).finalize_xof().fill(&mut output);
        output
    }
}

impl fmt::Debug for MatchKeys {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "MatchKeys({})", self.id())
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
    has_page: bool,
}

impl Invites {
    pub(crate) fn new(relay: &RelayAddress, id: MatchId, keys: [Key; 2]) -> Self {
        let [play, spectate] = keys.map(|key| Invite { relay: relay.clone(), id, key });
        Self { play, spectate, has_page: false }
    }

    pub(crate) fn with_page(self, has_page: bool) -> Self {
        Self { has_page, ..self }
    }

    /// Whether the relay told its host that it serves the page, so that an invite's [link](Invite::link) opens.
    pub fn has_page(&self) -> bool {
        self.has_page
    }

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

    /// The address at which a browser takes up this invite, if the relay serves the page. The key is in its fragment,
    /// which a browser sends nowhere.
    pub fn link(&self) -> String {
        format!("{}#join={}/{}", self.relay.page(), self.id, to_hex(&self.key.0))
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

impl FromStr for MatchId {
    type Err = ParseAddressError;

    fn from_str(text: &str) -> Result<Self, ParseAddressError> {
        from_hex(text, "match's id").map(Self)
    }
}
