//! A log, run again by a game that runs its own state.

use std::collections::VecDeque;

use intercut_sim::{Ledger, PlayerSet, Record, SetupError, StateHash, Tick};

use super::Verdict;
use crate::keyframe::Keyframe;
use crate::log::{Entry, Fault};
use crate::opaque::{self, Saved};
use crate::{Due, LogError, LogReader, MatchEnd, MatchSetup};

/// The turns of a log, handed out as a [`TurnStream`](crate::TurnStream) hands out those of a match, and as fast as they
/// are asked for. It compares each hash that the game gives with the log's.
pub struct TurnLog {
    log: LogReader,
    has_started: bool,
    /// The game's hashes that the log has yet to confirm, and the tick of the first.
    unconfirmed: VecDeque<StateHash>,
    first_unconfirmed: Tick,
    hash: StateHash,
    is_finished: bool,
    verdict: Option<(Verdict, Tick)>,
}

impl TurnLog {
    /// A log of the game with this name and this version of its rules.
    pub fn new(log: LogReader, game: &str, rules: u32) -> Result<Self, LogError> {
        let ([oldest, newest], found) = (opaque::rules_of(game, rules), log.setup().scenario().game());
        if !found.is_within(&oldest, &newest) {
            return Err(SetupError::new(format!("it is a match of {found}, and this is {newest}")).into());
        }
        Ok(Self {
            log,
            has_started: false,
            unconfirmed: VecDeque::new(),
            first_unconfirmed: Tick::ZERO,
            hash: StateHash::from_bits(0),
            is_finished: false,
            verdict: None,
        })
    }

    /// The next thing that the game must do. The first is a start, which also fills `ledger`. Once there is none, there
    /// is a [verdict](Self::verdict).
    pub fn poll(&mut self, ledger: &mut Ledger) -> Result<Option<Due>, LogError> {
        if !std::mem::replace(&mut self.has_started, true) {
            return Ok(Some(self.go_to(None, ledger)?));
        }
        while self.verdict.is_none() {
            let verdict = match self.log.next() {
                // The relay goes on sealing until it hears that the game has finished.
                Ok(Entry::Turn(records)) if !self.is_finished => {
                    self.is_finished = records.contains(&Record::LastTick);
                    return Ok(Some(opaque::begin_turn(records, ledger)));
                }
                Ok(Entry::Base(base)) => return Ok(Some(self.go_to(Some(&base), ledger)?)),
                Ok(Entry::Hashes(first, hashes)) => self.compare(first, hashes),
                Ok(Entry::End(end)) => Some(self.judge(end, ledger.tick())),
                Ok(_) => None,
                Err(Fault::Cut) => Some((Verdict::Unfinished, ledger.tick())),
                Err(Fault::Damaged(what)) => Some((Verdict::Damaged(what), ledger.tick())),
                Err(Fault::Io(error)) => return Err(error.into()),
            };
            self.verdict = verdict;
        }
        Ok(None)
    }

    /// Makes the turn that is being run the last, as it was in the match.
    pub fn finish(&mut self) {
        self.is_finished = true;
    }

    /// Ends a turn with the hash of the game's state.
    pub fn end_turn(&mut self, ledger: &mut Ledger, hash: u64) {
        if self.is_finished {
            ledger.stop_all();
        }
        self.hash = Saved { game_hash: hash, is_finished: self.is_finished, ledger: &ledger.save(), game: &[] }.hash();
        self.unconfirmed.push_back(self.hash);
    }

    /// The hash of the game and the ledger together, after the last turn.
    pub fn hash(&self) -> StateHash {
        self.hash
    }

    /// What it found, with the first bad tick or else the last good one. A dispute names nobody.
    pub fn verdict(&self) -> Option<(&Verdict, Tick)> {
        self.verdict.as_ref().map(|(verdict, tick)| (verdict, *tick))
    }

    /// What the host uploaded.
    pub fn setup(&self) -> &MatchSetup {
        self.log.setup()
    }

    fn go_to(&mut self, base: Option<&Keyframe>, ledger: &mut Ledger) -> Result<Due, SetupError> {
        let arrival = opaque::go_to(base, self.log.setup(), ledger)?;
        self.hash = arrival.hash;
        self.is_finished = arrival.is_finished;
        self.unconfirmed.clear();
        self.first_unconfirmed = ledger.next_tick();
        Ok(arrival.due)
    }

    fn compare(&mut self, first: Tick, hashes: Vec<StateHash>) -> Option<(Verdict, Tick)> {
        if first != self.first_unconfirmed || hashes.len() > self.unconfirmed.len() {
            return Some((Verdict::Damaged("its hashes are not those of its turns".into()), self.first_unconfirmed));
        }
        for recorded in hashes {
            if self.unconfirmed.pop_front() != Some(recorded) {
                return Some((Verdict::Diverged(recorded), self.first_unconfirmed));
            }
            self.first_unconfirmed = self.first_unconfirmed.next();
        }
        None
    }

    fn judge(&self, end: MatchEnd, last: Tick) -> (Verdict, Tick) {
        let verdict = match end {
            MatchEnd::Disputed { .. } => Verdict::Disputed(PlayerSet::EMPTY),
            MatchEnd::Finished { tick, hash } if (tick, hash) != (last, self.hash) || !self.is_finished => {
                Verdict::Diverged(hash)
            }
            MatchEnd::Finished { .. } if self.unconfirmed.is_empty() => Verdict::Ok,
            MatchEnd::Finished { .. } => Verdict::Damaged("the end mark comes before the last hash".into()),
        };
        (verdict, end.tick())
    }
}
