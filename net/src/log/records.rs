//! A log's records after its header, one by one, from any source.

use std::io::{self, Read};

use intercut_sim::{PlayerId, Record, StateHash, Tick};

use super::format;
use crate::bytes::{Malformed, Parsed, Reader};
use crate::chain::Chain;
use crate::failover::FailoverRecord;
use crate::keyframe::Keyframe;
use crate::{Desync, MatchEnd, Speed, turn};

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

/// Where a record starts, and the chain that its checksum needs.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Position {
    pub(crate) offset: u64,
    pub(crate) chain: Chain,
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
    /// The state after an earlier turn, which a relay has from its players.
    Attested(Keyframe),
    Tenure(PlayerId, u64),
    Speed(Speed),
    Failover(FailoverRecord),
}

pub(crate) struct Records<R> {
    source: R,
    chain: Chain,
    payload: Vec<u8>,
    /// Where the record last read starts, and where the next one does.
    offset: u64,
    next_offset: u64,
    claimed_length: u64,
}

impl<R: Read> Records<R> {
    /// `source` is at that position.
    pub(crate) fn new(source: R, at: Position) -> Self {
        let Position { offset, chain } = at;
        Self { source, chain, payload: Vec::new(), offset, next_offset: offset, claimed_length: 0 }
    }

    /// Where the last whole record ends.
    pub(crate) fn position(&self) -> Position {
        Position { offset: self.next_offset, chain: self.chain }
    }

    /// The bytes of the record last read.
    pub(crate) fn payload(&self) -> &[u8] {
        &self.payload
    }

    /// After a cut, a length that the record which was cut has at least.
    pub(crate) fn claimed_length(&self) -> u64 {
        self.claimed_length
    }

    /// The next record that this version understands. There is none to ask for after an end mark.
    pub(crate) fn next(&mut self) -> Result<Entry, Fault> {
        loop {
            let tag = self.next_tag()?;
            let entry = Reader::whole(&self.payload, |reader| {
                Ok(Some(match tag {
                    format::TURN => Entry::Turn(turn::decode(reader.rest())?),
                    format::HASHES => Entry::Hashes(reader.tick()?, reader.until_end(Reader::hash)?),
                    format::DESYNC => Entry::Desync(Desync::read(reader)?),
                    format::NAME => Entry::Name(reader.player()?, reader.name()?.into()),
                    format::END => Entry::End(MatchEnd::read(reader)?),
                    format::BASE => Entry::Base(Keyframe::read(reader)?),
                    format::KEYFRAME => Entry::Keyframe(Keyframe::read(reader)?),
                    format::STATE => Entry::State(Keyframe::read(reader)?),
                    format::ATTESTED => Entry::Attested(Keyframe::read(reader)?),
                    format::TENURE => Entry::Tenure(reader.player()?, reader.number()?),
                    format::SPEED => Entry::Speed(Speed::read(reader)?),
                    format::FAILOVER => Entry::Failover(FailoverRecord::read(reader)?),
                    _ if tag & format::ANNOTATION == 0 => return Err(Malformed("a record is of an unknown kind")),
                    _ => {
                        reader.rest();
                        return Ok(None);
                    }
                }))
            });
            match self.parsed(entry)? {
                Some(Entry::End(_)) if self.source.read(&mut [0])? > 0 => {
                    return Err(self.damaged("bytes follow the end mark"));
                }
                Some(entry) => return Ok(entry),
                None => {}
            }
        }
    }

    /// Reads and checks a record, and gives its tag.
    pub(super) fn next_tag(&mut self) -> Result<u8, Fault> {
        self.claimed_length = 0;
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
        self.claimed_length = length;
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

    pub(super) fn parsed<T>(&self, parsed: Parsed<T>) -> Result<T, Fault> {
        parsed.map_err(|malformed| self.damaged(malformed.0))
    }

    /// Damage in the record last read.
    pub(crate) fn damaged(&self, what: &str) -> Fault {
        Fault::Damaged(format!("{what}, at byte {}", self.offset))
    }
}
