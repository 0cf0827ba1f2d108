//! What a relay's log says of a match: after a restart, or on a spare as the log comes in.

use std::collections::VecDeque;
use std::io::{self, Read};
use std::sync::Arc;

use intercut_sim::limits::MAX_PLAYERS;
use intercut_sim::{PlayerSet, Record};

use super::history::History;
use super::keyframe_plan::KeyframePlan;
use super::log_file::{Cursor, LogFile};
use super::referee::Referee;
use crate::failover::{CommandCount, FailoverState};
use crate::log::{Entry, Fault, Position, Records};
use crate::turn::Command;
use crate::{Desync, LogError, LogReader, MatchEnd, MatchId, MatchSetup, Speed};

/// How many desyncs are told again to a client who was away.
pub(super) const REMEMBERED_DESYNCS: usize = 8;

/// A match, as far as its log is sound. Cut the log to [`sound_length`](Self::sound_length), and give both to
/// [`Sequencer::resume`](super::Sequencer::resume).
pub struct Recovery {
    id: MatchId,
    pub(super) setup: Arc<MatchSetup>,
    pub(super) history: History,
    pub(super) referee: Referee,
    /// Each seat's tenure, its holder's name once they have entered the game, and how many of its commands are sealed.
    pub(super) tenures: [Option<u64>; MAX_PLAYERS],
    pub(super) names: [Option<String>; MAX_PLAYERS],
    pub(super) commands: [CommandCount; MAX_PLAYERS],
    pub(super) in_game: PlayerSet,
    pub(super) speed: Option<Speed>,
    /// The newest first.
    pub(super) desyncs: VecDeque<Desync>,
    pub(super) end: Option<MatchEnd>,
    pub(super) keyframes: KeyframePlan,
    pub(super) failover: FailoverState,
    sound_length: u64,
    damage: Option<String>,
}

impl Recovery {
    /// Reads the whole of a relay's log.
    pub fn read(log: LogReader) -> io::Result<Self> {
        Self::read_with(log, None)
    }

    /// The same, but it keeps only the latest turns in memory.
    #[doc(hidden)]
    pub fn of_file(file: Arc<dyn LogFile>) -> Result<Self, LogError> {
        Ok(Self::read_with(LogReader::new(Cursor(file.clone(), 0))?, Some(file))?)
    }

    fn read_with(log: LogReader, file: Option<Arc<dyn LogFile>>) -> io::Result<Self> {
        let start = log.start();
        let (header, mut records) = log.into_parts();
        let mut found = Self {
            id: header.id,
            history: History::new(start),
            referee: Referee::new(start.next),
            tenures: Default::default(),
            names: Default::default(),
            commands: Default::default(),
            in_game: header.setup.connected_at_start(),
            speed: None,
            desyncs: VecDeque::new(),
            end: None,
            keyframes: KeyframePlan::new(start.next),
            failover: FailoverState::default(),
            sound_length: header.end.offset,
            damage: None,
            setup: header.setup,
        };
        if let Some(file) = file {
            found.history.archive_in(file, header.end.offset);
        }
        found.take_until(&mut records, |_| false)?;
        Ok(found)
    }

    /// The bytes up to the end of the last good record.
    pub fn sound_length(&self) -> u64 {
        self.sound_length
    }

    /// What is wrong after that, if it is more than a cut.
    pub fn damage(&self) -> Option<&str> {
        self.damage.as_deref()
    }

    /// How the match ended, if its log says.
    pub fn end(&self) -> Option<MatchEnd> {
        self.end
    }

    /// The match that it is of.
    #[doc(hidden)]
    pub fn match_id(&self) -> MatchId {
        self.id
    }

    /// Whether the match went on at its spare.
    #[doc(hidden)]
    pub fn is_handed_over(&self) -> bool {
        self.failover.is_handed_over
    }

    /// Takes the whole records at the start of these bytes, which follow the sound part, up to a hand-over. It gives
    /// their length, and a length that the rest must reach before it holds another.
    pub(super) fn go_on(&mut self, bytes: &[u8]) -> (usize, u64) {
        let (before, was_handed_over) = (self.sound_length, self.failover.is_handed_over);
        let mut records = Records::new(bytes, Position { offset: before, chain: self.history.end().chain });
        // A slice is never unreadable.
        let _ = self.take_until(&mut records, |found| found.failover.is_handed_over && !was_handed_over);
        ((self.sound_length - before) as usize, records.claimed_length())
    }

    fn take_until(&mut self, records: &mut Records<impl Read>, stops: impl Fn(&Self) -> bool) -> io::Result<()> {
        while self.end.is_none() && !stops(self) {
            match records.next().and_then(|entry| self.take(entry, records)) {
                Ok(()) => self.sound_length = records.position().offset,
                Err(Fault::Cut) => break,
                Err(Fault::Damaged(what)) => {
                    self.damage = Some(what);
                    break;
                }
                Err(Fault::Io(error)) => return Err(error),
            }
        }
        Ok(())
    }

    fn take(&mut self, entry: Entry, records: &Records<impl Read>) -> Result<(), Fault> {
        match entry {
            Entry::Turn(turn) => {
                self.history.push(records.payload(), records.position().offset);
                for record in turn {
                    self.note(record);
                }
            }
            Entry::Hashes(first, hashes) => {
                if first != self.referee.next() || hashes.len() > (self.history.head() - first).get() as usize {
                    return Err(records.damaged("hashes are out of place"));
                }
                self.referee.recall(&hashes);
                self.referee.forget_before(self.history.oldest());
            }
            Entry::Name(seat, name) => self.names[seat.index()] = Some(name),
            Entry::Tenure(seat, tenure) => self.tenures[seat.index()] = Some(tenure).filter(|tenure| *tenure != 0),
            Entry::Speed(speed) => self.speed = Some(speed),
            Entry::Desync(desync) => {
                self.desyncs.truncate(REMEMBERED_DESYNCS - 1);
                self.desyncs.push_front(desync);
            }
            Entry::Attested(keyframe) => self.keyframes.note(&keyframe),
            Entry::Failover(record) => self.failover.apply(record),
            Entry::End(end) => self.end = Some(end),
            Entry::Base(_) => return Err(records.damaged("this is a player's log")),
            Entry::Keyframe(_) | Entry::State(_) => {}
        }
        Ok(())
    }

    fn note(&mut self, record: Record) {
        match record {
            Record::Left(player) => self.in_game.remove(player),
            Record::Returned(player) => self.in_game.insert(player),
            _ => {}
        }
        if let Some((player, command)) = Command::from_record(record) {
            let commands = &mut self.commands[player.index()];
            *commands = CommandCount { count: commands.count + 1, last: command.digest() };
        }
    }
}
