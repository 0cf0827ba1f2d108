//! Reads a log, record by record, in memory that does not grow with its length.

use std::io::{self, BufReader, Read};
use std::sync::Arc;

use intercut_sim::SetupError;

use super::format::{self, LOG_VERSION, MAGIC, NEWEST_LOG_VERSION};
use super::records::{Entry, Fault, Position, Records};
use crate::chain::Chain;
use crate::keyframe::Checkpoint;
use crate::{MatchId, MatchSetup, setup};

type Source = BufReader<Box<dyn Read + Send>>;

/// Why a log cannot be played at all.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LogError {
    /// Reading failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// There are no bytes.
    #[error("the file is empty")]
    Empty,
    /// It does not start as a log does.
    #[error("this is not an Intercut log")]
    NotALog,
    /// It is in a format that this build does not know.
    #[error(
        "the log is in format version {0}, and this build reads up to version {NEWEST_LOG_VERSION}: use a newer Intercut"
    )]
    Version(u16),
    /// It ends inside its header.
    #[error("the log is cut off inside its header, before any turn")]
    CutHeader,
    /// Its header is damaged.
    #[error("the log's header is damaged: {0}")]
    DamagedHeader(String),
    /// It is damaged where it was wanted.
    #[error("the log is damaged: {0}")]
    Damaged(String),
    /// It is of another game or other rules, or the game refuses its setup.
    #[error("the log cannot be played: {0}")]
    Setup(#[from] SetupError),
}

impl From<Fault> for LogError {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::Cut => Self::Damaged("it has become shorter since it was opened".into()),
            Fault::Damaged(what) => Self::Damaged(what),
            Fault::Io(error) => Self::Io(error),
        }
    }
}

/// An open log whose header has been read. Give it to a [`Replay`](crate::Replay).
pub struct LogReader {
    records: Records<Source>,
    header: Header,
}

/// What a log's header says, and where it ends.
#[derive(Clone)]
pub(crate) struct Header {
    pub(crate) id: MatchId,
    pub(crate) setup: Arc<MatchSetup>,
    pub(crate) end: Position,
}

impl Header {
    /// A reader of this log, whose `source` is at a position.
    pub(super) fn reader(&self, source: impl Read + Send + 'static, at: Position) -> LogReader {
        let source = BufReader::new(Box::new(source) as Box<dyn Read + Send>);
        LogReader { records: Records::new(source, at), header: self.clone() }
    }
}

impl LogReader {
    /// Reads the header from a file or any other source.
    pub fn new(source: impl Read + Send + 'static) -> Result<Self, LogError> {
        let mut source = BufReader::new(Box::new(source) as Box<dyn Read + Send>);
        let mut start = Vec::new();
        source.by_ref().take(MAGIC.len() as u64 + 2).read_to_end(&mut start)?;
        let (magic, version) = start.split_at(start.len().min(MAGIC.len()));
        let version = match *version {
            _ if magic.is_empty() => return Err(LogError::Empty),
            _ if !MAGIC.starts_with(magic) => return Err(LogError::NotALog),
            [low, high] => u16::from_le_bytes([low, high]),
            _ => return Err(LogError::CutHeader),
        };
        if !(LOG_VERSION..=NEWEST_LOG_VERSION).contains(&version) {
            return Err(LogError::Version(version));
        }
        let mut records = Records::new(source, Position { offset: start.len() as u64, chain: Chain::default() });
        let header = records.next_tag().and_then(|tag| match tag {
            format::HEADER => records.parsed(setup::decode_header(records.payload())),
            _ => Err(records.damaged("the first record is not a header")),
        });
        match header {
            Ok((_, setup)) if setup.protocol() != version => {
                Err(LogError::DamagedHeader(format!("it is not one of format version {version}")))
            }
            Ok((id, setup)) => {
                let end = records.position();
                Ok(Self { records, header: Header { id, setup: Arc::new(setup), end } })
            }
            Err(Fault::Cut) => Err(LogError::CutHeader),
            Err(Fault::Damaged(what)) => Err(LogError::DamagedHeader(what)),
            Err(Fault::Io(error)) => Err(error.into()),
        }
    }

    /// The match that it records.
    pub fn match_id(&self) -> MatchId {
        self.header.id
    }

    /// The whole setup: a log needs no other file.
    pub fn setup(&self) -> &MatchSetup {
        &self.header.setup
    }

    /// The place before the header's first tick.
    pub(crate) fn start(&self) -> Checkpoint {
        Checkpoint { next: self.header.setup.first_tick(), chain: self.header.end.chain }
    }

    pub(crate) fn into_parts(self) -> (Header, Records<Source>) {
        (self.header, self.records)
    }

    /// Where the last whole record ends.
    pub(crate) fn next_offset(&self) -> u64 {
        self.position().offset
    }

    pub(crate) fn position(&self) -> Position {
        self.records.position()
    }

    /// The chain of every turn so far.
    pub(crate) fn chain(&self) -> Chain {
        self.position().chain
    }

    /// The bytes of the record last read.
    pub(crate) fn payload(&self) -> &[u8] {
        self.records.payload()
    }

    /// The next record that this version understands. There is none to ask for after an end mark.
    pub(crate) fn next(&mut self) -> Result<Entry, Fault> {
        self.records.next()
    }

    /// Damage in the record last read.
    pub(crate) fn damaged(&self, what: &str) -> Fault {
        self.records.damaged(what)
    }
}
