//! What the relay concludes from the players' hashes. The wire and the log share the bytes.

use intercut_sim::limits::MAX_PLAYERS;
use intercut_sim::{PlayerId, PlayerSet, StateHash, Tick};

use crate::bytes::{Malformed, Parsed, Put, Reader};

/// The first tick on which players' hashes differed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Desync {
    pub(crate) tick: Tick,
    pub(crate) hashes: Vec<(PlayerId, StateHash)>,
    pub(crate) outvoted: PlayerSet,
}

impl Desync {
    /// The tick.
    pub fn tick(&self) -> Tick {
        self.tick
    }

    /// What each player reported for it.
    pub fn hashes(&self) -> &[(PlayerId, StateHash)] {
        &self.hashes
    }

    /// Those who differed from the majority. Without a majority it is empty: nobody is blamed.
    pub fn outvoted(&self) -> PlayerSet {
        self.outvoted
    }

    pub(crate) fn put<'a>(&self, out: &'a mut Vec<u8>) -> &'a mut Vec<u8> {
        out.tick(self.tick)
            .list(&self.hashes, |out, (player, hash)| out.player(*player).hash(*hash))
            .players(self.outvoted)
    }

    pub(crate) fn read(reader: &mut Reader<'_>) -> Parsed<Self> {
        let tick = reader.tick()?;
        let hashes = reader.list(MAX_PLAYERS, |reader| Ok((reader.player()?, reader.hash()?)))?;
        Ok(Self { tick, hashes, outvoted: reader.players()? })
    }
}

/// How a match ended. The relay knows no game: to learn who won, replay the log.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MatchEnd {
    /// The game finished, and the players or most of them agreed on every tick.
    #[non_exhaustive]
    Finished {
        /// Its last tick.
        tick: Tick,
        /// The hash of that tick.
        hash: StateHash,
    },
    /// The players differed, and there was no majority.
    #[non_exhaustive]
    Disputed {
        /// The first tick on which they did.
        tick: Tick,
    },
}

impl MatchEnd {
    /// The last tick that counts.
    pub fn tick(self) -> Tick {
        let (Self::Finished { tick, .. } | Self::Disputed { tick }) = self;
        tick
    }

    pub(crate) fn put(self, out: &mut Vec<u8>) -> &mut Vec<u8> {
        match self {
            Self::Finished { tick, hash } => out.byte(0).tick(tick).hash(hash),
            Self::Disputed { tick } => out.byte(1).tick(tick),
        }
    }

    pub(crate) fn read(reader: &mut Reader<'_>) -> Parsed<Self> {
        match reader.byte()? {
            0 => Ok(Self::Finished { tick: reader.tick()?, hash: reader.hash()? }),
            1 => Ok(Self::Disputed { tick: reader.tick()? }),
            _ => Err(Malformed("the match ends in an unknown way")),
        }
    }
}
