//! What travels on the streams.

use intercut_sim::limits::MAX_PLAYERS;
use intercut_sim::{GameId, PlayerId, Tick};

use super::datagram::{MAX_COMMANDS, Turns};
use super::{Begin, FailoverDown, FailoverUp, Frames, Refusal, ResumeState};
use crate::bytes::{Malformed, Parsed, Put, Reader};
use crate::invite::{Key, Ticket};
use crate::keyframe::SnapshotDigest;
use crate::limits::MAX_CHAT_BYTES;
use crate::setup::{put_game, read_game};
use crate::turn::Command;
use crate::{Desync, MatchEnd, MatchId, MatchSetup, Pause, Speed};

const UNKNOWN: Malformed = Malformed("a message is of an unknown kind");

/// Who is connecting.
#[derive(Clone, Debug)]
pub(crate) struct Hello {
    /// The oldest rules that the client runs.
    pub(crate) game: GameId,
    pub(crate) name: String,
    /// These two come ahead of the rest: the stream opens with the first, and [`Up::NewestRules`] carries the second.
    pub(crate) protocol: u16,
    pub(crate) newest: GameId,
}

impl Hello {
    fn put<'a>(&self, out: &'a mut Vec<u8>) -> &'a mut Vec<u8> {
        put_game(out, &self.game).run(&self.name)
    }

    fn read(reader: &mut Reader<'_>) -> Parsed<Self> {
        let game = read_game(reader)?;
        Ok(Self { newest: game.clone(), game, name: reader.name()?.into(), protocol: super::PROTOCOL_VERSION })
    }
}

/// Someone who holds a seat.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Occupant {
    pub(crate) seat: PlayerId,
    pub(crate) name: String,
    pub(crate) ready: bool,
    pub(crate) connected: bool,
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

    /// Whether they are connected. One who is, and is not ready, is loading or catching up.
    pub fn is_connected(&self) -> bool {
        self.connected
    }
}

/// Something that someone wrote to the others.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Chat {
    pub(crate) seat: Option<PlayerId>,
    pub(crate) name: String,
    pub(crate) text: String,
}

impl Chat {
    /// The writer's seat, as the relay knows it. A spectator has none.
    pub fn seat(&self) -> Option<PlayerId> {
        self.seat
    }

    /// The name that they gave, which may be empty, or anyone's.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What they wrote, as they wrote it.
    pub fn text(&self) -> &str {
        &self.text
    }
}

fn chat_text(reader: &mut Reader<'_>) -> Parsed<String> {
    let text = reader.text()?;
    (text.len() <= MAX_CHAT_BYTES)
        .then(|| text.into())
        .ok_or(Malformed("a chat message is over the limit of 500 bytes"))
}

/// What a player asks of the match's clock.
#[derive(Clone, Copy, Debug)]
pub(crate) enum ControlRequest {
    Pause,
    Resume,
    Speed(Speed),
}

/// From a client to the relay.
pub(crate) enum Up {
    /// With the host key, or an empty one. A `Setup` follows.
    Host(Hello, String),
    Join(Hello, MatchId, Key, Option<Ticket>, ResumeState),
    Setup(MatchSetup),
    /// The client has loaded the match and caught up with it.
    Ready,
    /// Commands that do not fit in a datagram, and the sequence number of the first.
    Commands(u64, Vec<Command>),
    Goodbye,
    /// How much of the relay's stream it has read.
    Read(u64),
    ControlRequest(ControlRequest),
    Chat(String),
    Attest(SnapshotDigest),
    /// Part of the snapshot that was asked for, or word that it is gone.
    Piece(Tick, Vec<u8>),
    Lacks,
    /// From protocol 2, this comes before `Host` or `Join`.
    NewestRules(GameId),
    Failover(FailoverUp),
}

impl Up {
    pub(crate) fn encode(&self) -> Vec<u8> {
        Frames::encode(|out| match self {
            Self::Host(hello, key) => hello.put(out.byte(1)).run(key),
            Self::Join(hello, id, key, ticket, resume_state) => {
                resume_state.put(hello.put(out.byte(2)).raw(&id.0).raw(&key.0).optional(*ticket, Ticket::put))
            }
            Self::Setup(setup) => setup.put(out.byte(3)),
            Self::Ready => out.byte(4),
            Self::Commands(first, commands) => out.byte(5).number(*first).list(commands, Command::put),
            Self::Goodbye => out.byte(6),
            Self::Read(bytes) => out.byte(7).number(*bytes),
            Self::ControlRequest(ControlRequest::Pause) => out.byte(8),
            Self::ControlRequest(ControlRequest::Resume) => out.byte(9),
            Self::ControlRequest(ControlRequest::Speed(speed)) => out.byte(10).number(speed.percent()),
            Self::Chat(text) => out.byte(11).run(text),
            Self::Attest(digest) => digest.put(out.byte(12)),
            Self::Piece(next, piece) => out.byte(13).tick(*next).raw(piece),
            Self::Lacks => out.byte(14),
            Self::NewestRules(game) => put_game(out.byte(15), game),
            Self::Failover(message) => message.put(out.byte(16)),
        })
    }

    /// A `Setup`, from the bytes of a log's header.
    pub(crate) fn encode_setup(header: &[u8]) -> Vec<u8> {
        Frames::encode(|out| out.byte(3).raw(&header[size_of::<MatchId>()..]))
    }

    pub(crate) fn decode(message: &[u8]) -> Parsed<Self> {
        Reader::whole(message, |reader| {
            Ok(match reader.byte()? {
                1 => Self::Host(Hello::read(reader)?, reader.text()?.into()),
                2 => Self::Join(
                    Hello::read(reader)?,
                    MatchId(reader.array()?),
                    Key(reader.array()?),
                    reader.optional(Ticket::read)?,
                    ResumeState::read(reader)?,
                ),
                3 => Self::Setup(MatchSetup::read(reader)?),
                4 => Self::Ready,
                5 => Self::Commands(reader.number()?, reader.list(MAX_COMMANDS, Command::read)?),
                6 => Self::Goodbye,
                7 => Self::Read(reader.number()?),
                8 => Self::ControlRequest(ControlRequest::Pause),
                9 => Self::ControlRequest(ControlRequest::Resume),
                10 => Self::ControlRequest(ControlRequest::Speed(Speed::read(reader)?)),
                11 => Self::Chat(chat_text(reader)?),
                12 => Self::Attest(SnapshotDigest::read(reader)?),
                13 => Self::Piece(reader.tick()?, reader.rest().into()),
                14 => Self::Lacks,
                15 => Self::NewestRules(read_game(reader)?),
                16 => Self::Failover(FailoverUp::read(reader)?),
                _ => return Err(UNKNOWN),
            })
        })
    }
}

/// From the relay to a client.
pub(crate) enum Down<'a> {
    Refused(Refusal),
    /// The keys to play and to spectate, and the `HOST:PORT` that invites are to carry.
    Created([Key; 2], Option<&'a str>),
    /// The next part of the log's header.
    Header(&'a [u8]),
    /// A spectator has no ticket.
    Welcome(Option<Ticket>),
    Seats(Vec<Occupant>),
    /// A snapshot's pieces follow.
    Snapshot(SnapshotDigest),
    Piece(&'a [u8]),
    Begin(Begin),
    Turns(Turns<'a>),
    Pace(Speed, Option<Pause>),
    Chat(Chat),
    /// Why a request was not granted.
    Declined(&'a str),
    /// Keep the keyframe before this tick; send it.
    Keep(Tick),
    Fetch(Tick),
    Desync(Desync),
    /// This client's state is wrong from this tick on. The relay ends the stream, and the client dials again.
    Diverged(Tick),
    End(MatchEnd),
    Failover(FailoverDown),
    /// For a host: this relay serves the page, so the invites have links.
    Page,
    /// From a later version, and safe to pass over.
    Unknown,
}

/// A client passes over a message that it does not know, if its tag is this or more.
const FIRST_OPTIONAL_TAG: u8 = 0x80;
const FAILOVER_TAG: u8 = 0x81;
const PAGE_TAG: u8 = 0x82;

impl<'a> Down<'a> {
    pub(crate) fn encode(&self) -> Vec<u8> {
        Frames::encode(|out| match self {
            Self::Refused(refusal) => refusal.put(out.byte(0)),
            Self::Created([play, spectate], place) => {
                out.byte(1).raw(&play.0).raw(&spectate.0).optional(*place, Put::run)
            }
            Self::Header(piece) => out.byte(2).raw(piece),
            Self::Welcome(ticket) => out.byte(3).optional(*ticket, Ticket::put),
            Self::Seats(seats) => {
                out.byte(4).list(seats, |out, it| out.player(it.seat).run(&it.name).byte(it.ready).byte(it.connected))
            }
            Self::Snapshot(digest) => digest.put(out.byte(5)),
            Self::Piece(piece) => out.byte(6).raw(piece),
            Self::Begin(begin) => begin.put(out.byte(7)),
            Self::Turns(turns) => turns.put(out.byte(8)),
            Self::Pace(speed, pause) => out.byte(9).number(speed.percent()).optional(*pause, Pause::put),
            Self::Chat(chat) => out.byte(10).optional(chat.seat, Put::player).run(&chat.name).run(&chat.text),
            Self::Declined(why) => out.byte(11).run(why),
            Self::Keep(next) => out.byte(12).tick(*next),
            Self::Fetch(next) => out.byte(13).tick(*next),
            Self::Desync(desync) => desync.put(out.byte(14)),
            Self::Diverged(tick) => out.byte(15).tick(*tick),
            Self::End(end) => end.put(out.byte(16)),
            Self::Failover(message) => message.put(out.byte(FAILOVER_TAG)),
            Self::Page => out.byte(PAGE_TAG),
            Self::Unknown => out.byte(u8::MAX),
        })
    }

    /// The bytes that an encoded `Header` carries, after its length and its tag.
    pub(crate) fn header_piece(frame: &'a [u8]) -> &'a [u8] {
        &frame[5..]
    }

    pub(crate) fn decode(message: &'a [u8]) -> Parsed<Self> {
        Reader::whole(message, |reader| {
            Ok(match reader.byte()? {
                0 => Self::Refused(Refusal::read(reader)?),
                1 => Self::Created([Key(reader.array()?), Key(reader.array()?)], reader.optional(Reader::text)?),
                2 => Self::Header(reader.rest()),
                3 => Self::Welcome(reader.optional(Ticket::read)?),
                4 => Self::Seats(reader.list(MAX_PLAYERS, |reader| {
                    let (seat, name) = (reader.player()?, reader.name()?.into());
                    Ok(Occupant { seat, name, ready: reader.flag()?, connected: reader.flag()? })
                })?),
                5 => Self::Snapshot(SnapshotDigest::read(reader)?),
                6 => Self::Piece(reader.rest()),
                7 => Self::Begin(Begin::read(reader)?),
                8 => Self::Turns(Turns::read(reader)?),
                9 => Self::Pace(Speed::read(reader)?, reader.optional(Pause::read)?),
                10 => Self::Chat(Chat {
                    seat: reader.optional(Reader::player)?,
                    name: reader.name()?.into(),
                    text: chat_text(reader)?,
                }),
                11 => Self::Declined(reader.name()?),
                12 => Self::Keep(reader.tick()?),
                13 => Self::Fetch(reader.tick()?),
                14 => Self::Desync(Desync::read(reader)?),
                15 => Self::Diverged(reader.tick()?),
                16 => Self::End(MatchEnd::read(reader)?),
                FAILOVER_TAG => FailoverDown::read(reader)?.map_or(Self::Unknown, Self::Failover),
                PAGE_TAG => Self::Page,
                FIRST_OPTIONAL_TAG.. => {
                    reader.rest();
                    Self::Unknown
                }
                _ => return Err(UNKNOWN),
            })
        })
    }
}
