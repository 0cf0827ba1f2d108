//! The turns and hashes that are no longer in memory, read from the log.

use std::io::BufReader;
use std::sync::Arc;

use intercut_sim::{StateHash, Tick};

use super::log_file::{Cursor, LogFile};
use crate::bytes::Put;
use crate::keyframe::Checkpoint;
use crate::log::{Entry, Fault, Position, Records};

/// With this many bookmarks, every other one goes, so that they take no more room however long the match is.
const MAX_BOOKMARKS: usize = 256;
/// Reading holds up the sealing of turns, so one read gives at most this many ticks, from about this much of the log.
const TICKS_PER_READ: usize = 2048;
const BYTES_PER_READ: u64 = 64 << 10;

/// A place in the match, and where in the log to look for all that follows it.
#[derive(Clone, Copy)]
pub(super) struct Bookmark {
    pub(super) checkpoint: Checkpoint,
    pub(super) offset: u64,
}

pub(super) struct Archive {
    pub(super) file: Arc<dyn LogFile>,
    /// From the start, one in each `stride` ticks.
    bookmarks: Vec<Bookmark>,
    stride: u32,
}

/// Reads on from a bookmark, and moves it past each turn.
struct Scan {
    records: Records<BufReader<Cursor>>,
    at: Bookmark,
}

impl Scan {
    fn next(&mut self) -> Result<Entry, Fault> {
        let entry = self.records.next()?;
        if let Entry::Turn(_) = entry {
            let Position { offset, chain } = self.records.position();
            self.at = Bookmark { checkpoint: Checkpoint { next: self.at.checkpoint.next.next(), chain }, offset };
        }
        Ok(entry)
    }
}

impl Archive {
    pub(super) fn new(file: Arc<dyn LogFile>, start: Bookmark) -> Self {
        Self { file, bookmarks: vec![start], stride: 256 }
    }

    /// Takes the place after each turn.
    pub(super) fn note(&mut self, bookmark: Bookmark) {
        if self.ticks_before(bookmark.checkpoint.next).is_multiple_of(self.stride) {
            self.bookmarks.push(bookmark);
        }
        if self.bookmarks.len() == MAX_BOOKMARKS {
            self.bookmarks = self.bookmarks.iter().copied().step_by(2).collect();
            self.stride *= 2;
        }
    }

    pub(super) fn checkpoint(&self, next: Tick) -> Result<Checkpoint, Fault> {
        Ok(self.scan_from(next, None)?.at.checkpoint)
    }

    /// Some of the turns from `first` up to `end`, each as a run, and the place after them. `hint` is where a reader's
    /// last read ended.
    pub(super) fn turns(&self, first: Tick, end: Tick, hint: Option<Bookmark>) -> Result<(Vec<u8>, Bookmark), Fault> {
        let mut scan = self.scan_from(first, hint)?;
        let (mut bytes, limit) = (Vec::new(), scan.at.offset + BYTES_PER_READ);
        let has_room =
            |at: &Bookmark| at.offset < limit && ((at.checkpoint.next - first).get() as usize) < TICKS_PER_READ;
        while scan.at.checkpoint.next < end && has_room(&scan.at) {
            if let Entry::Turn(_) = scan.next()? {
                bytes.run(scan.records.payload());
            }
        }
        Ok((bytes, scan.at))
    }

    /// The same for agreed hashes.
    pub(super) fn hashes(
        &self,
        first: Tick,
        end: Tick,
        hint: Option<Bookmark>,
    ) -> Result<(Vec<StateHash>, Bookmark), Fault> {
        let mut scan = self.scan_from(first, hint)?;
        let wanted = TICKS_PER_READ.min((end - first).get() as usize);
        // A hash follows its turn, so the next read must begin at a place that this one has passed.
        let (mut hashes, mut passed) = (Vec::new(), vec![scan.at]);
        while hashes.len() < wanted && (hashes.is_empty() || scan.at.offset < passed[0].offset + BYTES_PER_READ) {
            match scan.next()? {
                Entry::Turn(_) if passed.len() <= wanted => passed.push(scan.at),
                Entry::Hashes(from, more) => {
                    hashes.extend(more.into_iter().skip(first.get().saturating_sub(from.get()) as usize));
                }
                _ => {}
            }
        }
        let bookmark = passed[hashes.len().min(passed.len() - 1)];
        Ok((hashes, bookmark))
    }

    fn scan_from(&self, next: Tick, hint: Option<Bookmark>) -> Result<Scan, Fault> {
        let nearest = self.bookmarks[(self.ticks_before(next) / self.stride) as usize];
        let at =
            hint.filter(|hint| (nearest.checkpoint.next..=next).contains(&hint.checkpoint.next)).unwrap_or(nearest);
        let source = BufReader::new(Cursor(self.file.clone(), at.offset));
        let records = Records::new(source, Position { offset: at.offset, chain: at.checkpoint.chain });
        let mut scan = Scan { records, at };
        while scan.at.checkpoint.next < next {
            scan.next()?;
        }
        Ok(scan)
    }

    fn ticks_before(&self, next: Tick) -> u32 {
        (next - self.bookmarks[0].checkpoint.next).get()
    }
}
