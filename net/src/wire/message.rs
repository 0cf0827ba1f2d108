//! What travels on the streams.

use intercut_sim::limits::MAX_PLAYERS;
use intercut_sim::{GameId, PlayerId, Tick};

use super::datagram::{MAX_COMMANDS, Turns};
use super::{Frames, Refusal};
use crate::bytes::{Malformed, Parsed, Put, Reader};
use crate::invite::Key;
use crate::setup::{put_game, read_game};
use crate::turn::Command;
use crate::verdict::End;
use crate::{Desync, MatchId, MatchKeys, MatchSetup};

const UNKNOWN: Malformed = Malformed("a message is of an unknown kind");

/// Who is connecting.
#[derive(Clone, Debug)]
pub(crate) struct Hello {
    pub(crate) game: GameId,
    pub(crate) name: String,
}

impl Hello {
    fn put<'a>(&self, out: &'a mut Vec<u8>) -> &'a mut Vec<u8> {
        put_game(out, &self.game).run(&self.name)
    }

    fn read(reader: &mut Reader<'_>) -> Parsed<Self> {
        Ok(Self { game: read_game(reader)?, name: reader.name()?.into() })
    }
}

/// Someone who holds a seat.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Occupant {
    pub(crate) seat: PlayerId,
    pub(crate) name: String,
    pub(crate) ready: bool,
}

impl Occupant {
    /// Their seat.
    pub fn seat(&self) -> PlayerId {
        self.seat
    }

    /// The name that they gave, which may be empty.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether they have loaded the match, and are connected.
    pub fn is_ready(&self) -> bool {
        self.ready
    }
}

/// From a client to the relay.
#[derive(Debug)]
pub(crate) enum Up {
    /// A `Setup` follows.
    Host(Hello),
    Join(Hello, MatchId, Key),
    Setup(MatchSetup),
    /// The client has loaded the match and caught up with it.
    Ready,
    /// Commands that do not fit in a datagram, and the sequence number of the first.
    Commands(u64, Vec<Command>),
    Goodbye,
}

impl Up {
    pub(crate) fn encode(&self) -> Vec<u8> {
        Frames::encode(|out| match self {
            Self::Host(hello) => hello.put(out.byte(1)),
            Self::Join(hello, id, key) => hello.put(out.byte(2)).raw(&id.0).raw(&key.0),
            Self::Setup(setup) => setup.put(out.byte(3)),
            Self::Ready => out.byte(4),
            Self::Commands(first, commands) => out.byte(5).number(*first).list(commands, Command::put),
            Self::Goodbye => out.byte(6),
        })
    }

    pub(crate) fn decode(message: &[u8]) -> Parsed<Self> {
        Reader::whole(message, |reader| {
            Ok(match reader.byte()? {
                1 => Self::Host(Hello::read(reader)?),
                2 => Self::Join(Hello::read(reader)?, MatchId(reader.array()?), Key(reader.array()?)),
                3 => Self::Setup(MatchSetup::read(reader)?),
                4 => Self::Ready,
                5 => Self::Commands(reader.number()?, reader.list(MAX_COMMANDS, Command::read)?),
                6 => Self::Goodbye,
                _ => return Err(UNKNOWN),
            })
        })
    }
}

/// From the relay to a client.
#[derive(Debug)]
pub(crate) enum Down<'a> {
    Refused(Refusal),
    Created(MatchKeys),
    /// A seat or none, the next tick to be sealed, and the log's header.
    Welcome(Option<PlayerId>, Tick, &'a [u8]),
    Seats(Vec<Occupant>),
    Turns(Turns<'a>),
    Desync(Desync),
    End(End),
}

impl<'a> Down<'a> {
    pub(crate) fn encode(&self) -> Vec<u8> {
        Frames::encode(|out| match self {
            Self::Refused(refusal) => refusal.put(out.byte(0)),
            Self::Created(keys) => out.byte(1).raw(&keys.id.0).raw(&keys.play.0).raw(&keys.spectate.0),
            Self::Welcome(seat, head, header) => out.byte(2).optional(*seat, Put::player).tick(*head).raw(header),
            Self::Seats(seats) => out.byte(3).list(seats, |out, it| out.player(it.seat).run(&it.name).byte(it.ready)),
            Self::Turns(turns) => turns.put(out.byte(4)),
            Self::Desync(desync) => desync.put(out.byte(5)),
            Self::End(end) => end.put(out.byte(6)),
        })
    }

    pub(crate) fn decode(message: &'a [u8]) -> Parsed<Self> {
        Reader::whole(message, |reader| {
            Ok(match reader.byte()? {
                0 => Self::Refused(Refusal::read(reader)?),
                1 => Self::Created(MatchKeys {
                    id: MatchId(reader.array()?),
                    play: Key(reader.array()?),
                    spectate: Key(reader.array()?),
                }),
                2 => Self::Welcome(reader.optional(Reader::player)?, reader.tick()?, reader.rest()),
                3 => Self::Seats(reader.list(MAX_PLAYERS, |reader| {
                    Ok(Occupant { seat: reader.player()?, name: reader.name()?.into(), ready: reader.flag()? })
                })?),
                4 => Self::Turns(Turns::read(reader)?),
                5 => Self::Desync(Desync::read(reader)?),
                6 => Self::End(End::read(reader)?),
                _ => return Err(UNKNOWN),
            })
        })
    }
}
