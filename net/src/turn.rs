//! The bytes of a turn, and of the commands that go into one. The wire and the log share them.

use intercut_sim::limits::MAX_ORDER_BYTES;
use intercut_sim::{PlayerId, PlayingId, Record, SceneKey, ViewerAction, ViewerCommand};

use crate::bytes::{Malformed, Parsed, Put, Reader};
use crate::limits::{COMMAND_OVERHEAD, MAX_TURN_BYTES};

// A record starts with one byte: its kind in the high half, and the seat in the low.
const ORDER: u8 = 0x00;
const SKIP: u8 = 0x10;
const LEFT: u8 = 0x20;
const RETURNED: u8 = 0x30;
const LAST_TICK: u8 = 0x40;
// From protocol 2.
const SKIP_SCENE: u8 = 0x50;
const VOTE: u8 = 0x60;
const REACHED: u8 = 0x70;

/// A viewer's command is longer than a plain skip by its scene's key and its argument.
const VIEWER_COST: usize = 8;

/// What a player sends. It names no sender and no tick: the relay adds both.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Command {
    Order(Vec<u8>),
    Skip(PlayingId),
    Viewer(ViewerCommand),
}

impl Command {
    /// What it counts for against the player's allowance. Its encoding is never longer.
    pub(crate) fn cost(&self) -> usize {
        COMMAND_OVERHEAD
            + match self {
                Self::Order(bytes) => bytes.len(),
                Self::Skip(_) => 0,
                Self::Viewer(_) => VIEWER_COST,
            }
    }

    /// A command is written as the record of the first seat.
    pub(crate) fn put<'a>(out: &'a mut Vec<u8>, command: &Self) -> &'a mut Vec<u8> {
        command.put_as(PlayerId::FIRST, out)
    }

    pub(crate) fn read(reader: &mut Reader<'_>) -> Parsed<Self> {
        match Self::from_record(read_record(reader)?) {
            Some((PlayerId::FIRST, command)) => Ok(command),
            _ => Err(Malformed("a command is neither an order nor a skip")),
        }
    }

    /// Who gave a record and what, if a player did.
    pub(crate) fn from_record(record: Record) -> Option<(PlayerId, Self)> {
        match record {
            Record::Order { player, bytes, .. } => Some((player, Self::Order(bytes))),
            Record::Skip { player, playing, .. } => Some((player, Self::Skip(playing))),
            Record::Viewer { player, command, .. } => Some((player, Self::Viewer(command))),
            _ => None,
        }
    }

    pub(crate) fn digest(&self) -> u64 {
        xxhash_rust::xxh3::xxh3_64(Self::put(&mut Vec::new(), self))
    }

    fn put_as<'a>(&self, player: PlayerId, out: &'a mut Vec<u8>) -> &'a mut Vec<u8> {
        match self {
            Self::Order(bytes) => out.byte(ORDER | player.index() as u8).run(bytes),
            Self::Skip(playing) => out.byte(SKIP | player.index() as u8).number(playing.get()),
            Self::Viewer(command) => {
                let (kind, argument) = match command.action() {
                    ViewerAction::Vote(option) => (VOTE, Some(option.into())),
                    ViewerAction::Reached(stops) => (REACHED, Some(stops)),
                    _ => (SKIP_SCENE, None),
                };
                out.byte(kind | player.index() as u8).number(command.playing().get());
                out.raw(&command.scene().to_bits().to_le_bytes()).each(argument, Put::number)
            }
        }
    }
}

/// The turn that is still taking records.
#[derive(Default)]
pub(crate) struct OpenTurn(Vec<u8>);

impl OpenTurn {
    pub(crate) fn command(&mut self, player: PlayerId, command: &Command) {
        command.put_as(player, &mut self.0);
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether it can take another command, and still have room for departures.
    pub(crate) fn has_room(&self) -> bool {
        self.0.len() < MAX_TURN_BYTES - (1 << 20)
    }

    pub(crate) fn left(&mut self, player: PlayerId) {
        self.0.push(LEFT | player.index() as u8);
    }

    pub(crate) fn returned(&mut self, player: PlayerId) {
        self.0.push(RETURNED | player.index() as u8);
    }

    pub(crate) fn last_tick(&mut self) {
        self.0.push(LAST_TICK);
    }

    pub(crate) fn seal(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.0)
    }
}

pub(crate) fn decode(turn: &[u8]) -> Parsed<Vec<Record>> {
    Reader(turn).until_end(read_record)
}

fn read_record(reader: &mut Reader<'_>) -> Parsed<Record> {
    let lead = reader.byte()?;
    let player = Reader(&[lead & 0x0f]).player()?;
    Ok(match lead & 0xf0 {
        ORDER => match reader.run()? {
            bytes if bytes.len() <= MAX_ORDER_BYTES => Record::order(player, bytes.to_vec()),
            _ => return Err(Malformed("an order is over the limit of 64 KiB")),
        },
        SKIP => Record::skip(player, PlayingId::new(reader.number()?)),
        LEFT => Record::Left(player),
        RETURNED => Record::Returned(player),
        LAST_TICK => Record::LastTick,
        kind @ (SKIP_SCENE | VOTE | REACHED) => {
            let playing = PlayingId::new(reader.number()?);
            let scene = SceneKey::from_bits(u32::from_le_bytes(reader.array()?));
            let action = match kind {
                VOTE => ViewerAction::Vote(reader.number()?),
                REACHED => ViewerAction::Reached(reader.number()?),
                _ => ViewerAction::Skip,
            };
            Record::viewer(player, ViewerCommand::from_parts(playing, scene, action))
        }
        _ => return Err(Malformed("a turn holds an unknown kind of record")),
    })
}
