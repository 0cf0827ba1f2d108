//! A replay that seeks.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use intercut_sim::{Game, Record, Simulation, Tick, Ticks};

use crate::keyframe::Packed;
use crate::limits::KEYFRAME_INTERVAL;
use crate::log::{Entry, Index, LogReader, Position, Run};
use crate::{LogError, MatchEnd, MatchId, MatchSetup};

/// The keyframes that are made for a log without its own take at most this much. Past it, every other one goes.
const MEMO_BYTES: usize = 128 << 20;
/// Departures this near the end of an unfinished log are how it came to be saved.
const PARTING: Ticks = Ticks::new(200);

/// Keyframes made in passing, each with where its next turn is.
#[derive(Default)]
struct Memos {
    by_tick: BTreeMap<Tick, (Packed, Position)>,
    bytes: usize,
    /// How many times they have been thinned.
    thinned: u32,
}

/// A log file that can be played from any tick, in either direction.
///
/// A seek goes to the keyframe before and runs on from there. A relay's log has few, so more are made as it plays, and
/// shared with its [twins](Self::twin). It trusts keyframes and compares no hash: a [`Verifier`](crate::Verifier) does.
#[doc(alias = "SeekableReplay")]
pub struct Tape<G: Game> {
    index: Arc<Index>,
    memos: Arc<Mutex<Memos>>,
    log: LogReader,
    /// The run that it is in.
    run: usize,
    sim: Simulation<G>,
    turn: Vec<Record>,
}

impl<G: Game> Tape<G> {
    /// Opens a log, before its first turn.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, LogError> {
        Self::over(Arc::new(Index::of(path.as_ref())?), Arc::default())
    }

    /// The same for a log that is in memory.
    pub fn from_bytes(log: impl Into<Arc<[u8]>>) -> Result<Self, LogError> {
        Self::over(Arc::new(Index::of_bytes(log.into())?), Arc::default())
    }

    fn over(index: Arc<Index>, memos: Arc<Mutex<Memos>>) -> Result<Self, LogError> {
        let sim = index.header.setup.start()?;
        let log = index.reader(index.header.end)?;
        let mut tape = Self { index, memos, log, run: 0, sim, turn: Vec::new() };
        if tape.index.runs[0].base.is_some() {
            tape.enter(0)?;
        }
        Ok(tape)
    }

    /// Another of the same log, before its first turn, for another thread.
    pub fn twin(&self) -> Result<Self, LogError> {
        Self::over(self.index.clone(), self.memos.clone())
    }

    /// The match that it records.
    pub fn match_id(&self) -> MatchId {
        self.index.header.id
    }

    /// The log's setup.
    pub fn setup(&self) -> &MatchSetup {
        &self.index.header.setup
    }

    /// The first and the last tick that it has a turn for. There may be a gap between, where its writer was away.
    pub fn ticks(&self) -> Option<RangeInclusive<Tick>> {
        let mut runs = self.index.runs.iter().filter(|run| run.first < run.end);
        let first = runs.clone().next()?.first;
        let last = runs.next_back()?.end.previous()?;
        Some(first..=self.end().map_or(last, |end| end.tick().clamp(first, last)))
    }

    /// How the match ended. An unfinished log has no end.
    pub fn end(&self) -> Option<MatchEnd> {
        self.index.end
    }

    /// What is wrong with the log after its last tick, if that is more than a cut.
    pub fn damage(&self) -> Option<&str> {
        self.index.damage.as_deref()
    }

    /// The game and its ledger, as the last step left them.
    pub fn simulation(&self) -> &Simulation<G> {
        &self.sim
    }

    /// The records of the last step.
    pub fn turn(&self) -> &[Record] {
        &self.turn
    }

    /// Runs the next tick that the log has, and says whether there was one.
    pub fn step(&mut self) -> Result<bool, LogError> {
        if self.sim.is_finished() || self.ticks().is_none_or(|ticks| self.sim.next_tick() > *ticks.end()) {
            return Ok(false);
        }
        if self.sim.next_tick() >= self.index.runs[self.run].end {
            self.enter(self.run + 1)?;
        }
        self.turn = loop {
            if let Entry::Turn(turn) = self.log.next()? {
                break turn;
            }
        };
        self.sim.step(&self.turn);
        self.memorise();
        Ok(true)
    }

    /// Goes to the state after a tick, exactly as if it had been played to. For a tick that it does not have, it goes
    /// to the next that it has, or else to the last.
    pub fn seek(&mut self, tick: Tick) -> Result<(), LogError> {
        let Some(ticks) = self.ticks() else { return Ok(()) };
        let tick = tick.clamp(*ticks.start(), *ticks.end());
        let run = self.index.runs.iter().position(|run| tick < run.end).unwrap_or(self.run);
        let Run { first, .. } = self.index.runs[run];
        let tick = tick.max(first);
        let keyframe = self.index.keyframes.iter().rfind(|mark| (first..=tick).contains(&mark.next)).copied();
        let memos = self.memos.lock().unwrap_or_else(PoisonError::into_inner);
        let memo = memos.by_tick.range(keyframe.map_or(first, |mark| mark.next)..=tick).next_back();
        let memo = memo.map(|(next, memo)| (*next, memo.clone()));
        drop(memos);

        let nearest = memo.as_ref().map(|memo| memo.0).or(keyframe.map(|mark| mark.next)).unwrap_or(first);
        if run != self.run || !(nearest..=tick.next()).contains(&self.sim.next_tick()) {
            match (memo, keyframe) {
                (Some((next, (packed, at))), _) => {
                    packed.restore(&mut self.sim, next)?;
                    self.log = self.index.reader(at)?;
                    self.run = run;
                }
                (None, Some(mark)) => {
                    let (keyframe, log) = self.index.load(mark)?;
                    keyframe.packed.restore(&mut self.sim, mark.next)?;
                    self.log = log;
                    self.run = run;
                }
                (None, None) => self.enter(run)?,
            }
        }
        while self.sim.next_tick() <= tick && self.step()? {}
        Ok(())
    }

    /// The setup of a match that goes on from the end of this one, as a saved game.
    ///
    /// The departures with which the match broke up are left out, so that they end no scene. No order or skip is.
    pub fn saved_game(&mut self) -> Result<MatchSetup, LogError> {
        let Some(last) = self.ticks().map(|ticks| *ticks.end()) else { return Ok(self.setup().clone()) };
        self.seek(Tick::new(last.get().saturating_sub(PARTING.get())))?;
        let (mut turns, before) = (Vec::new(), self.sim.tick());
        while self.step()? {
            turns.push(self.turn.clone());
        }
        let is_departure = |record: &Record| matches!(record, Record::Left(_));
        let returns = turns.iter().rposition(|turn| turn.iter().any(|it| matches!(it, Record::Returned(_))));
        let parting =
            turns.iter().enumerate().position(|(at, turn)| Some(at) > returns && turn.iter().any(is_departure));
        let is_unbroken = before + Ticks::new(turns.len() as u32) == self.sim.tick();
        if let Some(parting) = parting.filter(|_| is_unbroken) {
            let commands_end = turns.iter().rposition(|turn| !turn.iter().all(is_departure)).map_or(0, |at| at + 1);
            self.seek(before + Ticks::new(parting as u32))?;
            let mut sim = self.setup().start::<G>()?;
            sim.restore(self.sim.snapshot()).map_err(intercut_sim::SetupError::new)?;
            for turn in turns.iter_mut().take(commands_end).skip(parting) {
                turn.retain(|record| !is_departure(record));
                sim.step(turn);
            }
            return Ok(self.setup().clone().with_saved(&sim));
        }
        Ok(self.setup().clone().with_saved(&self.sim))
    }

    pub(super) fn index(&self) -> &Index {
        &self.index
    }

    /// Goes to the start of a run.
    fn enter(&mut self, run: usize) -> Result<(), LogError> {
        self.log = match self.index.runs[run].base {
            Some(mark) => {
                let (base, log) = self.index.load(mark)?;
                base.packed.restore(&mut self.sim, mark.next).map(|()| log)?
            }
            None => {
                self.sim = self.setup().start()?;
                self.index.reader(self.index.header.end)?
            }
        };
        self.run = run;
        Ok(())
    }

    fn memorise(&self) {
        let next = self.sim.next_tick();
        if !next.get().is_multiple_of(KEYFRAME_INTERVAL.get())
            || self.index.keyframes.binary_search_by_key(&next, |it| it.next).is_ok()
        {
            return;
        }
        let memos = &mut *self.memos.lock().unwrap_or_else(PoisonError::into_inner);
        let is_kept = |next: Tick, thinned: u32| (next.get() / KEYFRAME_INTERVAL.get()).trailing_zeros() >= thinned;
        if is_kept(next, memos.thinned) && !memos.by_tick.contains_key(&next) && next < self.index.runs[self.run].end {
            let packed = Packed::new(self.sim.snapshot());
            memos.bytes += packed.0.len();
            memos.by_tick.insert(next, (packed, self.log.position()));
        }
        if memos.bytes > MEMO_BYTES {
            memos.thinned += 1;
            memos.by_tick.retain(|next, _| is_kept(*next, memos.thinned));
            memos.bytes = memos.by_tick.values().map(|(packed, _)| packed.0.len()).sum();
        }
    }
}
