//! The messages that concern a spare. Each way they share one tag, and a second byte tells them apart.

use intercut_sim::Tick;

use crate::bytes::{Malformed, Parsed, Put, Reader};
use crate::failover::{CommandCount, Pledge, VoterId, Voucher};
use crate::invite::Key;
use crate::{MatchId, MatchKeys, RelayAddress};

/// From the side that dialled.
pub(crate) enum FailoverUp {
    /// A host's spare, and the host key for it. This comes before `Host`.
    Spare(RelayAddress, String),
    /// The client can follow the match to its spare. The flag says that it has turned there, and can pledge nothing.
    Follow(Option<VoterId>, bool),
    Pledged,
    /// The voter that it was will never turn to the spare.
    Retire(VoterId),
    /// More of the turns that a spare asked for, and then the rest of the answer.
    Tail(Vec<u8>),
    Turned(Turned),
    /// A relay asks another to be the spare of a new match, with a host key. A `Setup` follows.
    StandBy(MatchKeys, String),
    /// It dials again.
    Resume(MatchId, Key),
    /// The next bytes of its log, which may be none.
    Log(Vec<u8>),
    /// The match is over, so the copy can go.
    Release,
    /// To a spare: the client was this voter before, and turned as that.
    Formerly(VoterId),
}

/// A client's answer to a poll.
pub(crate) struct Turned {
    /// The tick that the spare asked for turns from.
    pub(crate) first: Tick,
    /// Its last voucher, and the tick after the turns that it covers.
    pub(crate) voucher: Option<(Tick, Voucher)>,
    pub(crate) pledge: Option<Pledge>,
}

impl FailoverUp {
    pub(super) fn put<'a>(&self, out: &'a mut Vec<u8>) -> &'a mut Vec<u8> {
        match self {
            Self::Spare(address, key) => RelayAddress::put(out.byte(1), address).run(key),
            Self::Follow(id, has_turned) => out.byte(2).optional(*id, VoterId::put).byte(*has_turned),
            Self::Pledged => out.byte(3),
            Self::Retire(id) => VoterId::put(out.byte(4), *id),
            Self::Tail(bytes) => out.byte(5).raw(bytes),
            Self::Turned(Turned { first, voucher, pledge }) => {
                out.byte(6).tick(*first).optional(*voucher, |out, (next, voucher)| out.tick(next).raw(&voucher.0));
                out.optional(*pledge, Pledge::put)
            }
            Self::StandBy(keys, key) => out.byte(7).raw(&keys.0).run(key),
            Self::Resume(id, key) => out.byte(8).raw(&id.0).raw(&key.0),
            Self::Log(bytes) => out.byte(9).raw(bytes),
            Self::Release => out.byte(10),
            Self::Formerly(id) => VoterId::put(out.byte(11), *id),
        }
    }

    pub(super) fn read(reader: &mut Reader<'_>) -> Parsed<Self> {
        Ok(match reader.byte()? {
            1 => Self::Spare(RelayAddress::read(reader)?, reader.name()?.into()),
            2 => Self::Follow(reader.optional(VoterId::read)?, reader.flag()?),
            3 => Self::Pledged,
            4 => Self::Retire(VoterId::read(reader)?),
            5 => Self::Tail(reader.rest().into()),
            6 => Self::Turned(Turned {
                first: reader.tick()?,
                voucher: reader.optional(|reader| Ok((reader.tick()?, Voucher(reader.array()?))))?,
                pledge: reader.optional(Pledge::read)?,
            }),
            7 => Self::StandBy(MatchKeys::from_entropy(reader.array()?), reader.text()?.into()),
            8 => Self::Resume(MatchId(reader.array()?), Key(reader.array()?)),
            9 => Self::Log(reader.rest().into()),
            10 => Self::Release,
            11 => Self::Formerly(VoterId::read(reader)?),
            _ => return Err(Malformed("a message is of an unknown kind")),
        })
    }
}

/// From the side that was dialled.
pub(crate) enum FailoverDown {
    /// The match's spare, or that it has none any more.
    Spare(Option<SpareNews>),
    /// The relay asks for this pledge.
    Ending(Pledge),
    /// The spare has the match now.
    Moved,
    /// This relay is the spare, and has not taken over. It says so again and again.
    Standby,
    /// It asks the client to turn to it, with the turns from this tick on.
    Poll(Tick),
    /// How much of the log a spare has, how much of that is on its disk, and whether its voters are waiting there.
    Copied {
        received: u64,
        synced: u64,
        has_voters: bool,
    },
    TookOver,
    /// It will never take over.
    Resigned,
    /// What a spare that has taken over was left of this seat's commands.
    Inherited(CommandCount),
}

pub(crate) struct SpareNews {
    pub(crate) address: RelayAddress,
    /// For a client that has none.
    pub(crate) fresh_id: VoterId,
    /// Whether the relay has lost touch with it.
    pub(crate) is_silent: bool,
}

impl FailoverDown {
    pub(super) fn put<'a>(&self, out: &'a mut Vec<u8>) -> &'a mut Vec<u8> {
        match self {
            Self::Spare(news) => out.byte(1).optional(news.as_ref(), |out, news| {
                VoterId::put(RelayAddress::put(out, &news.address), news.fresh_id).byte(news.is_silent)
            }),
            Self::Ending(pledge) => Pledge::put(out.byte(2), *pledge),
            Self::Moved => out.byte(3),
            Self::Standby => out.byte(4),
            Self::Poll(first) => out.byte(5).tick(*first),
            Self::Copied { received, synced, has_voters } => {
                out.byte(6).number(*received).number(*synced).byte(*has_voters)
            }
            Self::TookOver => out.byte(7),
            Self::Resigned => out.byte(8),
            Self::Inherited(commands) => out.byte(9).number(commands.count).raw(&commands.last.to_le_bytes()),
        }
    }

    /// One of an unknown kind is passed over.
    pub(super) fn read(reader: &mut Reader<'_>) -> Parsed<Option<Self>> {
        Ok(Some(match reader.byte()? {
            1 => Self::Spare(reader.optional(|reader| {
                let address = RelayAddress::read(reader)?;
                Ok(SpareNews { address, fresh_id: VoterId::read(reader)?, is_silent: reader.flag()? })
            })?),
            2 => Self::Ending(Pledge::read(reader)?),
            3 => Self::Moved,
            4 => Self::Standby,
            5 => Self::Poll(reader.tick()?),
            6 => Self::Copied { received: reader.number()?, synced: reader.number()?, has_voters: reader.flag()? },
            7 => Self::TookOver,
            8 => Self::Resigned,
            9 => Self::Inherited(CommandCount { count: reader.number()?, last: u64::from_le_bytes(reader.array()?) }),
            _ => {
                reader.rest();
                return Ok(None);
            }
        }))
    }
}
