//! Reads a log, record by record, in memory that does not grow with its length.

use std::io::{self, BufReader, Read};
use std::sync::Arc;

use intercut_sim::{PlayerId, Record, SetupError, StateHash, Tick};

use super::format::{self, LOG_VERSION, MAGIC, NEWEST_LOG_VERSION};
use crate::bytes::{Malformed, Parsed, Reader};
use crate::chain::Chain;
use crate::keyframe::{Checkpoint, Keyframe};
use crate::{Desync, MatchEnd, MatchId, MatchSetup, Speed, setup, turn};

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

/// Why a log cannot be read further.
#[derive(Debug)]
pub(crate) enum Fault {
    /// The file ends without an end mark.
    Cut,
    Damaged(String),
    Io(io::Error),
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::UnexpectedEof { Self::Cut } else { Self::Io(error) }
    }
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

/// Where a record starts, and the chain that its checksum needs.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Position {
    pub(crate) offset: u64,
    chain: Chain,
}

pub(crate) enum Entry {
    Turn(Vec<Record>),
    Hashes(Tick, Vec<StateHash>),
    Desync(Desync),
    Name(PlayerId, String),
    End(MatchEnd),
    /// The log goes on from this state.
    Base(Keyframe),
    /// The state after the last turn.
    Keyframe(Keyframe),
    /// The writer's state on the first tick of a desync.
    State(Keyframe),
    Tenure(PlayerId, u64),
    Speed(Speed),
}

/// An open log whose header has been read. Give it to a [`Replay`](crate::Replay).
pub struct LogReader {
    records: Records,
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
        let records =
            Records { source, chain: at.chain, payload: Vec::new(), offset: at.offset, next_offset: at.offset };
        LogReader { records, header: self.clone() }
    }
}

struct Records {
    source: BufReader<Box<dyn Read + Send>>,
    chain: Chain,
    payload: Vec<u8>,
    /// Where the record last read starts, and where the next one does.
    offset: u64,
    next_offset: u64,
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
        let next_offset = start.len() as u64;
        let mut records = Records { source, chain: Chain::default(), payload: Vec::new(), offset: 0, next_offset };
        let header = records.next().and_then(|tag| match tag {
            format::HEADER => records.parsed(setup::decode_header(&records.payload)),
            _ => Err(records.damaged("the first record is not a header")),
        });
        match header {
            Ok((_, setup)) if setup.protocol() != version => {
                Err(LogError::DamagedHeader(format!("it is not one of format version {version}")))
            }
            Ok((id, setup)) => {
                let end = Position { offset: records.next_offset, chain: records.chain };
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

    pub(super) fn into_header(self) -> Header {
        self.header
    }

    /// Where the last whole record ends.
    pub(crate) fn next_offset(&self) -> u64 {
        self.records.next_offset
    }

    pub(crate) fn position(&self) -> Position {
        Position { offset: self.records.next_offset, chain: self.records.chain }
    }

    /// The chain of every turn so far.
    pub(crate) fn chain(&self) -> Chain {
        self.records.chain
    }

    /// The bytes of the record last read.
    pub(crate) fn payload(&self) -> &[u8] {
        &self.records.payload
    }

    /// The next record that this version understands. There is none to ask for after an end mark.
    pub(crate) fn next(&mut self) -> Result<Entry, Fault> {
        let records = &mut self.records;
        loop {
            let tag = records.next()?;
            let entry = Reader::whole(&records.payload, |reader| {
                Ok(Some(match tag {
                    format::TURN => Entry::Turn(turn::decode(reader.rest())?),
                    format::HASHES => Entry::Hashes(reader.tick()?, reader.until_end(Reader::hash)?),
                    format::DESYNC => Entry::Desync(Desync::read(reader)?),
                    format::NAME => Entry::Name(reader.player()?, reader.name()?.into()),
                    format::END => Entry::End(MatchEnd::read(reader)?),
                    format::BASE => Entry::Base(Keyframe::read(reader)?),
                    format::KEYFRAME => Entry::Keyframe(Keyframe::read(reader)?),
                    format::STATE => Entry::State(Keyframe::read(reader)?),
                    format::TENURE => Entry::Tenure(reader.player()?, reader.number()?),
                    format::SPEED => Entry::Speed(Speed::read(reader)?),
                    _ if tag & format::ANNOTATION == 0 => return Err(Malformed("a record is of an unknown kind")),
                    _ => {
                        reader.rest();
                        return Ok(None);
                    }
                }))
            });
            match records.parsed(entry)? {
                Some(Entry::End(_)) if records.source.read(&mut [0])? > 0 => {
                    return Err(records.damaged("bytes follow the end mark"));
                }
                Some(entry) => return Ok(entry),
                None => {}
            }
        }
    }

    /// Damage in the record last read.
    pub(crate) fn damaged(&self, what: &str) -> Fault {
        self.records.damaged(what)
    }
}

impl Records {
    /// Reads and checks a record, and gives its tag.
    fn next(&mut self) -> Result<u8, Fault> {
        const LONGEST_LEAD: usize = 6;
        self.offset = self.next_offset;
        let mut lead = self.array::<2>()?.to_vec();
        while lead[lead.len() - 1] >= 0x80 && lead.len() < LONGEST_LEAD {
            lead.extend(self.array::<1>()?);
        }
        if self.array()? != [format::lead_check(&lead)] {
            return Err(self.damaged("a record's tag or length does not match its check byte"));
        }
        let tag = lead[0];
        let length = self.parsed(Reader(&lead[1..]).number::<u64>())?;
        let limit = format::limit(tag);
        if length > limit as u64 {
            return Err(self.damaged(&format!("a record claims {length} bytes, over the limit of {limit}")));
        }
        // The buffer grows with the bytes that are really there, whatever the length claims.
        self.payload.clear();
        self.source.by_ref().take(length).read_to_end(&mut self.payload)?;
        if self.array()? != self.chain.add(tag, &self.payload) {
            return Err(self.damaged("a record does not match its checksum"));
        }
        self.next_offset += lead.len() as u64 + 1 + length + 4;
        Ok(tag)
    }

    fn array<const N: usize>(&mut self) -> io::Result<[u8; N]> {
        let mut bytes = [0; N];
        self.source.read_exact(&mut bytes).map(|()| bytes)
    }

    fn parsed<T>(&self, parsed: Parsed<T>) -> Result<T, Fault> {
        parsed.map_err(|malformed| self.damaged(malformed.0))
    }

    fn damaged(&self, what: &str) -> Fault {
        Fault::Damaged(format!("{what}, at byte {}", self.offset))
    }
}
