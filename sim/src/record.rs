//! What a sealed turn holds.

use alloc::vec::Vec;

use crate::{PlayerId, PlayingId, ViewerCommand};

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
    /// A viewer's command. Under engine rules 1 it does nothing.
    #[non_exhaustive]
    Viewer {
        /// Who gave it.
        player: PlayerId,
        /// What they did.
        command: ViewerCommand,
    },
}

impl Record {
    /// An order from `player`.
    pub fn order(player: PlayerId, bytes: Vec<u8>) -> Self {
        Self::Order { player, bytes }
    }

    /// A viewer's command from `player`.
    pub fn viewer(player: PlayerId, command: ViewerCommand) -> Self {
        Self::Viewer { player, command }
    }

    /// A skip from `player`.
    pub fn skip(player: PlayerId, playing: PlayingId) -> Self {
        Self::Skip { player, playing }
    }
}
