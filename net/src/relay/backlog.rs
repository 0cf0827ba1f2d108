//! The turns that one client lacks, and the old hashes that it is checked against.

use std::collections::VecDeque;

use intercut_sim::{StateHash, Tick};

use super::archive::Bookmark;
use super::history::History;
use crate::limits::DATAGRAM_BYTES;
use crate::log::Fault;
use crate::wire::{Down, Turns};

/// Turns that do not fit in a datagram go on the stream in pieces of this size.
const PIECE_BYTES: usize = 32 << 10;

pub(super) struct Backlog {
    /// The first turn that the client does not have.
    wanted: Tick,
    /// The pieces that have gone on its stream since: where each ends, and its bytes.
    streamed: VecDeque<(Tick, usize)>,
    /// Whether it is sent vouchers.
    pub(super) is_vouched: bool,
    /// Where the log was last read for it, for turns and for hashes.
    turns_at: Option<Bookmark>,
    hashes_at: Option<Bookmark>,
    /// The agreed hashes that it will report next.
    old_hashes: VecDeque<StateHash>,
}

impl Backlog {
    pub(super) fn new(wanted: Tick) -> Self {
        let (streamed, old_hashes) = Default::default();
        Self { wanted, streamed, is_vouched: false, turns_at: None, hashes_at: None, old_hashes }
    }

    pub(super) fn acknowledge(&mut self, wanted: Tick) {
        self.wanted = self.wanted.max(wanted);
        while self.streamed.pop_front_if(|(end, _)| *end <= wanted).is_some() {}
    }

    /// What it has been streamed, and has not acknowledged.
    pub(super) fn bytes_in_flight(&self) -> usize {
        self.streamed.iter().map(|(_, bytes)| bytes).sum()
    }

    pub(super) fn is_in_memory(&self, history: &History) -> bool {
        self.first_unsent() >= history.oldest()
    }

    /// The rest of its turns, if they fit in a datagram.
    pub(super) fn for_datagram<'a>(&self, history: &'a History) -> Option<Turns<'a>> {
        let turns = self.is_in_memory(history).then(|| self.until(history.head(), history))?;
        (turns.bytes.len() <= DATAGRAM_BYTES).then_some(turns)
    }

    pub(super) fn no_turns(&self) -> Turns<'static> {
        Turns::new(self.first_unsent(), &[])
    }

    /// The message with its next piece.
    pub(super) fn next_piece(&mut self, history: &History) -> Result<Vec<u8>, Fault> {
        let first = self.first_unsent();
        let (message, end) = match history.archive.as_ref().filter(|_| first < history.oldest()) {
            Some(archive) => {
                let (bytes, after) = archive.turns(first, history.oldest(), self.turns_at)?;
                self.turns_at = Some(after);
                (Down::Turns(Turns::new(first, &bytes)).encode(), after.checkpoint.next)
            }
            None => {
                let end = history.end_within(first, PIECE_BYTES);
                (Down::Turns(self.until(end, history)).encode(), end)
            }
        };
        self.streamed.push_back((end, message.len()));
        Ok(message)
    }

    /// The agreed hash of a tick before `end`, where those in memory begin. Each call is for the tick after the last.
    pub(super) fn old_hash(&mut self, tick: Tick, end: Tick, history: &History) -> Result<StateHash, Fault> {
        if let Some(archive) = history.archive.as_ref().filter(|_| self.old_hashes.is_empty()) {
            let (hashes, at) = archive.hashes(tick, end, self.hashes_at)?;
            self.old_hashes = hashes.into();
            self.hashes_at = Some(at);
        }
        self.old_hashes.pop_front().ok_or(Fault::Cut)
    }

    /// Its reports have reached the hashes in memory.
    pub(super) fn forget_old_hashes(&mut self) {
        self.old_hashes = VecDeque::new();
    }

    fn until<'a>(&self, end: Tick, history: &'a History) -> Turns<'a> {
        let voucher = history.voucher.filter(|_| self.is_vouched && end == history.head());
        Turns { voucher, ..history.between(self.first_unsent(), end) }
    }

    fn first_unsent(&self) -> Tick {
        self.streamed.back().map_or(self.wanted, |(end, _)| *end)
    }
}
