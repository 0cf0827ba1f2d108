//! Players, alone and in sets.

use core::fmt;
use core::ops::{BitAnd, BitOr, Sub};

use serde::{Deserialize, Deserializer, Serialize, de};

use crate::limits::MAX_PLAYERS;

/// A seat in a match, human or computer, counted from 0 in the scenario's order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct PlayerId(u8);

impl PlayerId {
    /// The first seat.
    pub const FIRST: Self = Self(0);

    /// The seat at this index, if it is below [`MAX_PLAYERS`].
    pub const fn new(index: usize) -> Option<Self> {
        if index < MAX_PLAYERS { Some(Self(index as u8)) } else { None }
    }

    /// This seat's index, always below [`MAX_PLAYERS`].
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

impl<'de> Deserialize<'de> for PlayerId {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(rename = "PlayerId")]
        struct Unchecked(u8);

        let Unchecked(index) = Unchecked::deserialize(deserializer)?;
        Self::new(index.into()).ok_or_else(|| de::Error::custom("a player's index is past the last seat"))
    }
}

/// A set of players. `|`, `&` and `-` give the union, the intersection and the difference.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct PlayerSet(u16);

impl PlayerSet {
    /// Nobody.
    pub const EMPTY: Self = Self(0);
    /// Every seat that a match can have.
    pub const ALL: Self = Self(u16::MAX);

    /// The set whose bit n says whether seat n is in it.
    pub const fn from_bits(bits: u16) -> Self {
        Self(bits)
    }

    /// The inverse of [`PlayerSet::from_bits`].
    pub const fn to_bits(self) -> u16 {
        self.0
    }

    /// Whether `player` is in the set.
    pub const fn contains(self, player: PlayerId) -> bool {
        self.0 & (1 << player.0) != 0
    }

    /// Adds `player`.
    pub fn insert(&mut self, player: PlayerId) {
        self.0 |= 1 << player.0;
    }

    /// Takes `player` out.
    pub fn remove(&mut self, player: PlayerId) {
        self.0 &= !(1 << player.0);
    }

    /// Whether nobody is in the set.
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// How many are in the set.
    pub const fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// The members, in seat order.
    pub fn iter(self) -> impl Iterator<Item = PlayerId> {
        (0..MAX_PLAYERS as u8).map(PlayerId).filter(move |player| self.contains(*player))
    }
}

impl From<PlayerId> for PlayerSet {
    fn from(player: PlayerId) -> Self {
        Self(1 << player.0)
    }
}

impl FromIterator<PlayerId> for PlayerSet {
    fn from_iter<I: IntoIterator<Item = PlayerId>>(players: I) -> Self {
        players.into_iter().fold(Self::EMPTY, |set, player| set | player.into())
    }
}

impl BitOr for PlayerSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for PlayerSet {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Sub for PlayerSet {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl fmt::Debug for PlayerSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter().map(PlayerId::index)).finish()
    }
}
