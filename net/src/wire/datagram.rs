//! What travels in datagrams. Each repeats what its sender has not yet seen acknowledged.

use intercut_sim::{StateHash, Tick};

use super::Stamp;
use crate::bytes::{Parsed, Put, Reader};
use crate::failover::Voucher;
use crate::limits::{COMMAND_OVERHEAD, ORDER_BURST_BYTES};
use crate::turn::Command;

/// As many of the smallest commands as a player may have waiting.
pub(super) const MAX_COMMANDS: usize = ORDER_BURST_BYTES / COMMAND_OVERHEAD;

/// Consecutive turns, each with its length before it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Turns<'a> {
    pub(crate) first: Tick,
    pub(crate) bytes: &'a [u8],
    /// One to send after them. When it is read, it is the last of the turns.
    pub(crate) voucher: Option<Voucher>,
}

impl<'a> Turns<'a> {
    pub(crate) fn new(first: Tick, bytes: &'a [u8]) -> Self {
        Self { first, bytes, voucher: None }
    }

    pub(crate) fn iter(self) -> impl Iterator<Item = Parsed<&'a [u8]>> {
        let mut reader = Reader(self.bytes);
        std::iter::from_fn(move || (!reader.0.is_empty()).then(|| reader.run()))
    }

    pub(super) fn put(self, out: &mut Vec<u8>) -> &mut Vec<u8> {
        out.tick(self.first).raw(self.bytes).each(self.voucher, Voucher::put_as_turn)
    }

    pub(super) fn read(reader: &mut Reader<'a>) -> Parsed<Self> {
        Ok(Self::new(reader.tick()?, reader.rest()))
    }
}

/// From a client to the relay.
#[derive(Debug)]
pub(crate) struct UpDatagram {
    pub(crate) stamp: Stamp,
    pub(crate) wants_turn: Tick,
    pub(crate) first_command: u64,
    pub(crate) commands: Vec<Command>,
    pub(crate) first_hash: Tick,
    /// Whether the last of the hashes is that of the game's last tick.
    pub(crate) finished: bool,
    pub(crate) hashes: Vec<StateHash>,
}

impl UpDatagram {
    /// One that says nothing but that its sender is there.
    pub(crate) fn heartbeat(stamp: Stamp) -> Self {
        let (wants_turn, first_hash) = (Tick::ZERO, Tick::ZERO);
        Self {
            stamp,
            wants_turn,
            first_command: 0,
            commands: Vec::new(),
            first_hash,
            finished: false,
            hashes: Vec::new(),
        }
    }

    pub(crate) fn encode(&self) -> Vec<u8> {
        let mut out = Vec::with_capacity(64);
        out.byte(self.stamp.0).tick(self.wants_turn).number(self.first_command).list(&self.commands, Command::put);
        out.tick(self.first_hash).byte(self.finished).each(self.hashes.iter().copied(), Put::hash);
        out
    }

    pub(crate) fn decode(bytes: &[u8]) -> Parsed<Self> {
        let mut reader = Reader(bytes);
        Ok(Self {
            stamp: Stamp(reader.byte()?),
            wants_turn: reader.tick()?,
            first_command: reader.number()?,
            commands: reader.list(MAX_COMMANDS, Command::read)?,
            first_hash: reader.tick()?,
            finished: reader.flag()?,
            hashes: reader.until_end(Reader::hash)?,
        })
    }
}

/// From the relay to a client.
#[derive(Debug)]
pub(crate) struct DownDatagram<'a> {
    pub(crate) stamp: Stamp,
    /// How many of this client's commands are in the log.
    pub(crate) commands_sealed: u64,
    pub(crate) wants_hash: Tick,
    pub(crate) turns: Turns<'a>,
}

impl<'a> DownDatagram<'a> {
    pub(crate) fn encode(&self) -> Vec<u8> {
        let mut out = Vec::with_capacity(32 + self.turns.bytes.len());
        self.turns.put(out.byte(self.stamp.0).number(self.commands_sealed).tick(self.wants_hash));
        out
    }

    pub(crate) fn decode(bytes: &'a [u8]) -> Parsed<Self> {
        let mut reader = Reader(bytes);
        Ok(Self {
            stamp: Stamp(reader.byte()?),
            commands_sealed: reader.number()?,
            wants_hash: reader.tick()?,
            turns: Turns::read(&mut reader)?,
        })
    }
}
