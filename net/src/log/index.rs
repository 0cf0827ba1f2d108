//! Where things are in a log file, found in one pass that runs no tick.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use intercut_sim::Tick;

use super::reader::Header;
use super::{Entry, Fault, LogError, LogReader, Position};
use crate::keyframe::Keyframe;
use crate::limits::KEYFRAME_INTERVAL;
use crate::{Desync, MatchEnd};

/// A keyframe, a base or a desync's state, by the tick that it would run next.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mark {
    pub(crate) next: Tick,
    pub(crate) at: Position,
    /// Where that tick's turn is to be looked for, if the keyframe was written later.
    turns_at: Option<Position>,
}

/// Ticks that follow each other with no leap: from `first`, up to but not including `end`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Run {
    pub(crate) first: Tick,
    pub(crate) end: Tick,
    /// The base that it starts from. The first run may start from the header.
    pub(crate) base: Option<Mark>,
}

/// Where a log's bytes are.
enum Place {
    File(PathBuf),
    Memory(Arc<[u8]>),
}

impl Place {
    fn open(&self, offset: u64) -> io::Result<Box<dyn Read + Send>> {
        Ok(match self {
            Self::File(path) => {
                let mut file = File::open(path)?;
                file.seek(SeekFrom::Start(offset))?;
                Box::new(file)
            }
            Self::Memory(bytes) => {
                let mut cursor = Cursor::new(bytes.clone());
                cursor.set_position(offset);
                Box::new(cursor)
            }
        })
    }
}

pub(crate) struct Index {
    place: Place,
    pub(crate) header: Header,
    /// Every keyframe and base, in the file's order.
    pub(crate) marks: Vec<Mark>,
    /// The match as the log last tells it: a base that goes back takes the place of what it goes back over.
    pub(crate) runs: Vec<Run>,
    pub(crate) keyframes: Vec<Mark>,
    pub(crate) states: Vec<Mark>,
    /// Where the turn is that follows each keyframe's tick.
    turns_at: BTreeMap<Tick, Position>,
    pub(crate) desyncs: Vec<Desync>,
    pub(crate) end: Option<MatchEnd>,
    pub(crate) turns: u64,
    /// Where its last sound record ends.
    pub(crate) sound_length: u64,
    /// Why it cannot be read further, if that is more than a cut.
    pub(crate) damage: Option<String>,
}

impl Index {
    pub(crate) fn of(path: &Path) -> Result<Self, LogError> {
        let log = LogReader::new(File::open(path)?)?;
        Self::at(Place::File(path.into()), log)
    }

    pub(crate) fn of_bytes(bytes: Arc<[u8]>) -> Result<Self, LogError> {
        Self::at(Place::Memory(bytes.clone()), LogReader::new(Cursor::new(bytes))?)
    }

    fn at(place: Place, log: LogReader) -> Result<Self, LogError> {
        let header = log.into_parts().0;
        let (first, start) = (header.setup.first_tick(), header.end);
        let mut index = Self {
            place,
            header,
            marks: Vec::new(),
            runs: vec![Run { first, end: first, base: None }],
            keyframes: Vec::new(),
            states: Vec::new(),
            turns_at: BTreeMap::new(),
            desyncs: Vec::new(),
            end: None,
            turns: 0,
            sound_length: start.offset,
            damage: None,
        };
        let mut log = index.reader(start)?;
        while index.end.is_none() {
            let at = log.position();
            match log.next() {
                Ok(entry) => index.note(entry, at, log.position()),
                Err(Fault::Cut) => break,
                Err(Fault::Damaged(what)) => return Ok(Self { damage: Some(what), ..index }),
                Err(Fault::Io(error)) => return Err(error.into()),
            }
            index.sound_length = log.next_offset();
        }
        Ok(index)
    }

    /// A reader of its own, from a position on.
    pub(crate) fn reader(&self, at: Position) -> io::Result<LogReader> {
        Ok(self.header.reader(self.place.open(at.offset)?, at))
    }

    /// What a mark points at, and a reader of all that follows it.
    pub(crate) fn load(&self, mark: Mark) -> Result<(Keyframe, LogReader), Fault> {
        let mut log = self.reader(mark.at).map_err(Fault::Io)?;
        match log.next()? {
            Entry::Attested(keyframe) => {
                Ok((keyframe, self.reader(mark.turns_at.unwrap_or(mark.at)).map_err(Fault::Io)?))
            }
            Entry::Base(keyframe) | Entry::Keyframe(keyframe) | Entry::State(keyframe) => Ok((keyframe, log)),
            _ => Err(log.damaged("the file has changed since it was opened")),
        }
    }

    fn note(&mut self, entry: Entry, at: Position, after: Position) {
        let mark = |keyframe: Keyframe| Mark { next: keyframe.checkpoint.next, at, turns_at: None };
        match entry {
            Entry::Turn(_) => {
                self.turns += 1;
                if let Some(run) = self.runs.last_mut() {
                    run.end = run.end.next();
                    if run.end.get().is_multiple_of(KEYFRAME_INTERVAL.get()) {
                        self.turns_at.insert(run.end, after);
                    }
                }
            }
            Entry::Attested(keyframe) => {
                let mark = Mark { turns_at: self.turns_at.get(&keyframe.checkpoint.next).copied(), ..mark(keyframe) };
                if mark.turns_at.is_some() && self.keyframes.last().is_none_or(|last| last.next < mark.next) {
                    self.keyframes.push(mark);
                }
            }
            Entry::Keyframe(keyframe) => {
                let mark = mark(keyframe);
                self.marks.push(mark);
                self.keyframes.extend(self.runs.last().filter(|run| run.end == mark.next).map(|_| mark));
            }
            Entry::Base(base) => {
                let mark = mark(base);
                self.marks.push(mark);
                self.keyframes.truncate(self.keyframes.partition_point(|keyframe| keyframe.next < mark.next));
                for run in &mut self.runs {
                    run.end = run.end.min(mark.next);
                }
                self.runs.retain(|run| run.first < run.end);
                self.runs.push(Run { first: mark.next, end: mark.next, base: Some(mark) });
            }
            Entry::State(state) => self.states.push(mark(state)),
            Entry::Desync(desync) => self.desyncs.push(desync),
            Entry::End(end) => self.end = Some(end),
            _ => {}
        }
    }
}
