//! What a sealed turn holds.

use alloc::vec::Vec;

use crate::{PlayerId, PlayingId};

/// One entry of a turn. Every machine applies the same records in the same order.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Record {
    /// A game's order.
    #[non_exhaustive]
    Order {
        /// Who gave it.
        player: PlayerId,
        /// The order, from [`encode_order`](crate::encode_order).
        bytes: Vec<u8>,
    },
    /// A player's wish to skip.
    #[non_exhaustive]
    Skip {
        /// Who skipped.
        player: PlayerId,
        /// What they skipped.
        playing: PlayingId,
    },
    /// A player's connection went.
    Left(PlayerId),
    /// A player came back.
    Returned(PlayerId),
    /// The match ends after this tick.
    LastTick,
}

impl Record {
    /// An order from `player`.
    pub fn order(player: PlayerId, bytes: Vec<u8>) -> Self {
        Self::Order { player, bytes }
    }

    /// A skip from `player`.
    pub fn skip(player: PlayerId, playing: PlayingId) -> Self {
        Self::Skip { player, playing }
    }
}
