//! Appends records to a log.

use std::io::{self, Write};

use intercut_sim::{PlayerId, StateHash, Tick};

use super::format::{self, Chain, LOG_VERSION, MAGIC};
use crate::Desync;
use crate::bytes::Put;
use crate::verdict::End;

/// Hashes are written a second's worth at a time, which nearly halves their cost.
const HASHES_PER_RECORD: usize = 20;

/// Each record is one `write_all`, so a process that dies loses nothing that it has acted on.
pub(crate) struct LogWriter {
    sink: Box<dyn Write + Send>,
    chain: Chain,
    buffer: Vec<u8>,
    /// The hashes not yet written, and the tick of the first.
    hashes: Vec<StateHash>,
    first_hash: Tick,
}

impl LogWriter {
    pub(crate) fn start(sink: Box<dyn Write + Send>, header: &[u8]) -> io::Result<Self> {
        let buffer = [&MAGIC[..], &LOG_VERSION.to_le_bytes()].concat();
        let mut log = Self { sink, chain: Chain::default(), buffer, hashes: Vec::new(), first_hash: Tick::ZERO };
        log.record(format::HEADER, header)?;
        log.buffer = Vec::new();
        Ok(log)
    }

    pub(crate) fn turn(&mut self, turn: &[u8]) -> io::Result<()> {
        self.record(format::TURN, turn)
    }

    /// Adds the hash of the tick after the last one added.
    pub(crate) fn hash(&mut self, tick: Tick, hash: StateHash) -> io::Result<()> {
        if self.hashes.is_empty() {
            self.first_hash = tick;
        }
        self.hashes.push(hash);
        if self.hashes.len() < HASHES_PER_RECORD { Ok(()) } else { self.write_hashes() }
    }

    pub(crate) fn name(&mut self, seat: PlayerId, name: &str) -> io::Result<()> {
        self.record(format::NAME, Vec::new().player(seat).run(name))
    }

    pub(crate) fn desync(&mut self, desync: &Desync) -> io::Result<()> {
        self.write_hashes()?;
        self.record(format::DESYNC, desync.put(&mut Vec::new()))
    }

    /// Writes what is held back, and the end mark if the match has one.
    pub(crate) fn close(mut self, end: Option<End>) -> io::Result<()> {
        self.write_hashes()?;
        if let Some(end) = end {
            self.record(format::END, end.put(&mut Vec::new()))?;
        }
        self.sink.flush()
    }

    fn write_hashes(&mut self) -> io::Result<()> {
        if self.hashes.is_empty() {
            return Ok(());
        }
        let mut payload = Vec::new();
        payload.tick(self.first_hash).each(self.hashes.drain(..), Put::hash);
        self.record(format::HASHES, &payload)
    }

    fn record(&mut self, tag: u8, payload: &[u8]) -> io::Result<()> {
        let start = self.buffer.len();
        self.buffer.byte(tag).number(payload.len() as u64);
        let check = format::lead_check(&self.buffer[start..]);
        self.buffer.byte(check).raw(payload).raw(&self.chain.add(tag, payload));
        let written = self.sink.write_all(&self.buffer);
        self.buffer.clear();
        written
    }
}
