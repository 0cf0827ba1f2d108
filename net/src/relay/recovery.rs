//! What a relay's log says of a match that was running when the relay stopped.

use std::io;

use intercut_sim::limits::MAX_PLAYERS;
use intercut_sim::{PlayerId, PlayerSet, Record};

use super::history::History;
use super::referee::Referee;
use crate::log::{Entry, Fault};
use crate::{Desync, LogReader, MatchEnd, Speed};

/// A match, as far as its log is sound. Cut the log to [`sound_length`](Self::sound_length), and give both to
/// [`Sequencer::resume`](super::Sequencer::resume).
pub struct Recovery {
    pub(super) log: LogReader,
    pub(super) history: History,
    pub(super) referee: Referee,
    /// Each seat's holder, by tenure and name, and how many of its commands are sealed.
    pub(super) holders: [Option<(u64, String)>; MAX_PLAYERS],
    pub(super) commands: [u64; MAX_PLAYERS],
    pub(super) in_game: PlayerSet,
    pub(super) speed: Option<Speed>,
    pub(super) desyncs: Vec<Desync>,
    pub(super) end: Option<MatchEnd>,
    sound_length: u64,
    damage: Option<String>,
}

impl Recovery {
    /// Reads the whole of a relay's log.
    pub fn read(log: LogReader) -> io::Result<Self> {
        let mut found = Self {
            history: History::new(log.start()),
            referee: Referee::new(log.start().next),
            holders: Default::default(),
            commands: Default::default(),
            in_game: log.setup().connected_at_start(),
            speed: None,
            desyncs: Vec::new(),
            end: None,
            sound_length: 0,
            damage: None,
            log,
        };
        loop {
            found.sound_length = found.log.next_offset();
            let entry = if found.end.is_some() { Err(Fault::Cut) } else { found.log.next() };
            match entry.and_then(|entry| found.take(entry)) {
                Ok(()) => {}
                Err(Fault::Cut) => return Ok(found),
                Err(Fault::Damaged(what)) => return Ok(Self { damage: Some(what), ..found }),
                Err(Fault::Io(error)) => return Err(error),
            }
        }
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

    fn take(&mut self, entry: Entry) -> Result<(), Fault> {
        match entry {
            Entry::Turn(records) => {
                self.history.push(self.log.payload());
                for record in &records {
                    self.note(record);
                }
            }
            Entry::Hashes(first, hashes) => {
                if first != self.referee.next() || hashes.len() > (self.history.head() - first).get() as usize {
                    return Err(self.log.damaged("hashes are out of place"));
                }
                self.referee.recall(&hashes);
            }
            Entry::Name(seat, name) => self.holder(seat).1 = name,
            Entry::Tenure(seat, tenure) => self.holder(seat).0 = tenure,
            Entry::Speed(speed) => self.speed = Some(speed),
            Entry::Desync(desync) => self.desyncs.push(desync),
            Entry::End(end) => self.end = Some(end),
            Entry::Base(_) => return Err(self.log.damaged("this is a player's log")),
            Entry::Keyframe(_) | Entry::State(_) => {}
        }
        Ok(())
    }

    fn holder(&mut self, seat: PlayerId) -> &mut (u64, String) {
        self.holders[seat.index()].get_or_insert_default()
    }

    fn note(&mut self, record: &Record) {
        match *record {
            Record::Order { player, .. } | Record::Skip { player, .. } | Record::Viewer { player, .. } => {
                self.commands[player.index()] += 1
            }
            Record::Left(player) => self.in_game.remove(player),
            Record::Returned(player) => self.in_game.insert(player),
            _ => {}
        }
    }
}
