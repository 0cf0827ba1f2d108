//! Why no turns are being sealed.

use std::time::Duration;

use intercut_sim::PlayerId;

use crate::bytes::{Malformed, Parsed, Put, Reader};

/// Why a match stands still.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Pause {
    /// A player asked for it. Any player can end it.
    #[non_exhaustive]
    Player {
        /// Who asked.
        seat: PlayerId,
        /// What was left of their budget when it began. It ends by itself after that.
        budget: Duration,
    },
    /// The relay cannot write its log. It keeps trying.
    DiskFull,
    /// The relay has restarted or has taken over as the spare, and is waiting for the players to come back.
    RelayRestarted,
    /// No player is connected.
    Deserted,
    /// A reason that this version does not know.
    Other,
    /// The relay hears neither its spare nor enough of the players, so the spare may have taken over.
    Isolated,
}

impl Pause {
    pub(crate) fn put(out: &mut Vec<u8>, pause: Self) -> &mut Vec<u8> {
        match pause {
            Self::Player { seat, budget } => out.byte(1).player(seat).number(budget.as_millis() as u64),
            Self::DiskFull => out.byte(2),
            Self::RelayRestarted => out.byte(3),
            Self::Deserted => out.byte(4),
            Self::Isolated => out.byte(5),
            Self::Other => out.byte(0),
        }
    }

    pub(crate) fn read(reader: &mut Reader<'_>) -> Parsed<Self> {
        Ok(match reader.byte()? {
            0 => Self::Other,
            1 => Self::Player { seat: reader.player()?, budget: Duration::from_millis(reader.number::<u32>()?.into()) },
            2 => Self::DiskFull,
            3 => Self::RelayRestarted,
            4 => Self::Deserted,
            5 => Self::Isolated,
            _ => return Err(Malformed("a pause is of an unknown kind")),
        })
    }
}
