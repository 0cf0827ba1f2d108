//! Appends records to a log.

use std::io::{self, Write};
use std::sync::{Mutex, PoisonError};

use intercut_sim::{PlayerId, StateHash, Tick};

use super::format::{self, MAGIC};
use crate::bytes::Put;
use crate::chain::Chain;
use crate::failover::FailoverRecord;
use crate::keyframe::Keyframe;
use crate::{Desync, MatchEnd, Speed};

/// Hashes are written a second's worth at a time, which nearly halves their cost.
const HASHES_PER_RECORD: usize = 20;
/// A buffer that has grown past this is given back once it is written.
const KEPT_BUFFER_BYTES: usize = 4 << 10;

/// Records wait in a buffer until [`flush`](Self::flush). What a full disk does not take stays there, so the log is
/// whole again once it has room.
pub(crate) struct LogWriter {
    /// The mutex is never locked. It makes the writer `Sync`, so that a session can live in an engine's shared state.
    sink: Mutex<Box<dyn Write + Send>>,
    chain: Chain,
    buffer: Vec<u8>,
    written: u64,
    /// The hashes not yet in a record, and the tick of the first.
    hashes: Vec<StateHash>,
    first_hash: Tick,
    has_ended: bool,
}

impl LogWriter {
    pub(crate) fn start(sink: Box<dyn Write + Send>, version: u16, header: &[u8]) -> Self {
        let mut log = Self::resume(sink, Chain::default(), 0);
        log.buffer.raw(&MAGIC).raw(&version.to_le_bytes());
        log.record(format::HEADER, header);
        log
    }

    /// Goes on with a log of this length.
    pub(crate) fn resume(sink: Box<dyn Write + Send>, chain: Chain, written: u64) -> Self {
        let sink = Mutex::new(sink);
        Self { sink, chain, buffer: Vec::new(), written, hashes: Vec::new(), first_hash: Tick::ZERO, has_ended: false }
    }

    /// The log's length, once it is flushed.
    pub(crate) fn length(&self) -> u64 {
        self.written + self.buffer.len() as u64
    }

    pub(crate) fn flush(&mut self) -> io::Result<()> {
        let sink = self.sink.get_mut().unwrap_or_else(PoisonError::into_inner);
        while !self.buffer.is_empty() {
            match sink.write(&self.buffer) {
                Ok(0) => return Err(io::ErrorKind::WriteZero.into()),
                Ok(count) => self.written += self.buffer.drain(..count).len() as u64,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        self.buffer.shrink_to(KEPT_BUFFER_BYTES);
        sink.flush()
    }

    pub(crate) fn turn(&mut self, turn: &[u8]) {
        self.record(format::TURN, turn);
    }

    /// Adds the hash of the tick after the last one added.
    pub(crate) fn hash(&mut self, tick: Tick, hash: StateHash) {
        if self.hashes.is_empty() {
            self.first_hash = tick;
        }
        self.hashes.push(hash);
        if self.hashes.len() == HASHES_PER_RECORD {
            self.write_hashes();
        }
    }

    pub(crate) fn name(&mut self, seat: PlayerId, name: &str) {
        self.record(format::NAME, Vec::new().player(seat).run(name));
    }

    pub(crate) fn tenure(&mut self, seat: PlayerId, tenure: u64) {
        self.record(format::TENURE, Vec::new().player(seat).number(tenure));
    }

    pub(crate) fn speed(&mut self, speed: Speed) {
        self.record(format::SPEED, Vec::new().number(speed.percent()));
    }

    pub(crate) fn desync(&mut self, desync: &Desync) {
        self.after_hashes(format::DESYNC, desync.put(&mut Vec::new()));
    }

    pub(crate) fn keyframe(&mut self, keyframe: &Keyframe) {
        self.after_hashes(format::KEYFRAME, keyframe.put(&mut Vec::new()));
    }

    pub(crate) fn state(&mut self, state: &Keyframe) {
        self.after_hashes(format::STATE, state.put(&mut Vec::new()));
    }

    pub(crate) fn base(&mut self, base: &Keyframe) {
        self.after_hashes(format::BASE, base.put(&mut Vec::new()));
    }

    pub(crate) fn attested(&mut self, keyframe: &Keyframe) {
        self.after_hashes(format::ATTESTED, keyframe.put(&mut Vec::new()));
    }

    pub(crate) fn failover(&mut self, record: &FailoverRecord) {
        self.after_hashes(format::FAILOVER, record.put(&mut Vec::new()));
    }

    /// Adds whole records that another writer made, and the chain that they leave.
    pub(crate) fn copy(&mut self, records: &[u8], chain: Chain) {
        self.buffer.raw(records);
        self.chain = chain;
    }

    /// The records that `write` would add after this chain.
    pub(crate) fn draft(chain: Chain, write: impl FnOnce(&mut Self)) -> Vec<u8> {
        let mut draft = Self::resume(Box::new(io::sink()), chain, 0);
        write(&mut draft);
        draft.buffer
    }

    /// Nothing is added after it.
    pub(crate) fn end(&mut self, end: MatchEnd) {
        self.after_hashes(format::END, end.put(&mut Vec::new()));
        self.has_ended = true;
    }

    /// Puts the hashes that are held back in a record.
    pub(crate) fn write_hashes(&mut self) {
        if !self.hashes.is_empty() {
            let mut payload = Vec::new();
            payload.tick(self.first_hash).each(self.hashes.drain(..), Put::hash);
            self.record(format::HASHES, &payload);
        }
    }

    fn after_hashes(&mut self, tag: u8, payload: &[u8]) {
        self.write_hashes();
        self.record(tag, payload);
    }

    fn record(&mut self, tag: u8, payload: &[u8]) {
        if !self.has_ended {
            let start = self.buffer.len();
            self.buffer.byte(tag).number(payload.len() as u64);
            let check = format::lead_check(&self.buffer[start..]);
            self.buffer.byte(check).raw(payload).raw(&self.chain.add(tag, payload));
        }
    }
}
