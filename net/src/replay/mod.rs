//! Runs a log again, and compares every hash in it.

mod diff;
mod tape;
mod turn_log;
mod verifier;

use std::collections::VecDeque;
use std::io;

use intercut_sim::limits::MAX_PLAYERS;
use intercut_sim::{Game, PlayerId, PlayerSet, Record, Simulation, StateHash, Tick, Ticks};

pub use diff::{Diff, diff};
pub use tape::Tape;
pub use turn_log::TurnLog;
pub use verifier::Verifier;

use crate::keyframe::{Checkpoint, Keyframe, SnapshotDigest};
use crate::limits::{KEYFRAME_INTERVAL, LATEST_ATTESTED};
use crate::log::{Entry, Fault, Index, Mark};
use crate::{Desync, LogError, LogReader, MatchEnd, MatchSetup};

/// What a replay found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// The match ran to its end, and every hash agrees.
    Ok,
    /// The log is sound as far as it goes, but has no end mark.
    Unfinished,
    /// The log's bytes are wrong. The text says how and where.
    Damaged(String),
    /// The log holds this hash for the tick, and the replay gives another.
    Diverged(StateHash),
    /// The players differed on the tick, with no majority. The replay agrees with these.
    Disputed(PlayerSet),
}

/// The outcome of a replay.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Report {
    verdict: Verdict,
    tick: Tick,
    hash: StateHash,
    compared: Ticks,
    agrees_with: Option<PlayerSet>,
}

impl Report {
    /// What was found.
    pub fn verdict(&self) -> &Verdict {
        &self.verdict
    }

    /// The first bad tick of a diverged or disputed log, and otherwise the last good one.
    pub fn tick(&self) -> Tick {
        self.tick
    }

    /// The replay's hash on that tick.
    pub fn hash(&self) -> StateHash {
        self.hash
    }

    /// How many ticks had a hash in the log that was compared and found equal.
    pub fn compared(&self) -> Ticks {
        self.compared
    }

    /// If the players' hashes differed on that tick, those whose hash the replay gives.
    pub fn agrees_with(&self) -> Option<PlayerSet> {
        self.agrees_with
    }
}

/// Runs a whole log.
pub fn verify<G: Game>(log: LogReader) -> Result<Report, LogError> {
    let mut replay = Replay::<G>::new(log)?;
    loop {
        if let Some(report) = replay.step()? {
            return Ok(report);
        }
    }
}

/// A log being run, tick by tick, through the same [`Simulation`] as a live match.
pub struct Replay<G: Game> {
    log: LogReader,
    sim: Simulation<G>,
    turn: Vec<Record>,
    /// The replay's hashes from `first_kept` on. The log's come later than its turns.
    hashes: VecDeque<StateHash>,
    first_kept: Tick,
    /// The next tick that the log should give a hash for.
    unchecked: Tick,
    /// The latest keyframes' digests. A relay logs a keyframe some time after its turn.
    digests: VecDeque<SnapshotDigest>,
    compared: u32,
    desyncs: Vec<Desync>,
    names: [String; MAX_PLAYERS],
    report: Option<Report>,
}

/// Where [`Replay::advance`] has stopped.
enum Stop {
    Tick,
    /// At the keyframe or the base that it was to go to.
    Arrived,
    Done(Report),
}

/// A client writes down a desync when it hears of it, which is after its own hashes for that tick.
/// This many compared hashes are kept for that.
const KEPT_HASHES: u32 = 72_000;
const KEPT_DIGESTS: usize = (LATEST_ATTESTED.get() / KEYFRAME_INTERVAL.get()) as usize + 2;

impl<G: Game> Replay<G> {
    /// The state before tick 0.
    pub fn new(log: LogReader) -> Result<Self, LogError> {
        Ok(Self {
            sim: log.setup().start()?,
            turn: Vec::new(),
            hashes: VecDeque::new(),
            first_kept: log.start().next,
            unchecked: log.start().next,
            digests: VecDeque::new(),
            compared: 0,
            log,
            desyncs: Vec::new(),
            names: Default::default(),
            report: None,
        })
    }

    /// Runs one tick and gives `None`, or gives the report if there is no tick left to run.
    pub fn step(&mut self) -> io::Result<Option<Report>> {
        Ok(if let Stop::Done(report) = self.advance(None)? { Some(report) } else { None })
    }

    /// The state in a keyframe or a base, or else before the first tick.
    fn from_mark(index: &Index, mark: Option<Mark>) -> Result<Self, LogError> {
        let Some(mark) = mark else { return Self::new(index.reader(index.header.end)?) };
        let (keyframe, log) = index.load(mark)?;
        let mut replay = Self::new(log)?;
        // A client that is behind hears of a desync before it writes the keyframes that lead to it.
        replay.desyncs.clone_from(&index.desyncs);
        replay.leap_to(&keyframe)?;
        Ok(replay)
    }

    /// Runs one tick, but takes in no record after the one at offset `last`.
    fn advance(&mut self, last: Option<u64>) -> io::Result<Stop> {
        loop {
            if let Some(report) = &self.report {
                return Ok(Stop::Done(report.clone()));
            }
            if last.is_some_and(|last| self.log.next_offset() > last) {
                return Ok(Stop::Arrived);
            }
            let (verdict, tick) = match self.log.next() {
                // The relay goes on sealing until it hears that the game has finished.
                Ok(Entry::Turn(_)) if self.sim.is_finished() => continue,
                Ok(Entry::Turn(turn)) => {
                    self.sim.step(&turn);
                    self.hashes.push_back(self.sim.hash());
                    if self.sim.next_tick().get().is_multiple_of(KEYFRAME_INTERVAL.get()) {
                        self.digests.truncate(KEPT_DIGESTS - 1);
                        self.digests.push_front(SnapshotDigest::of(self.sim.next_tick(), self.sim.snapshot()));
                    }
                    self.turn = turn;
                    return Ok(Stop::Tick);
                }
                entry => match entry.and_then(|entry| self.note(entry)) {
                    Ok(None) => continue,
                    Ok(Some(found)) => found,
                    Err(Fault::Cut) => (Verdict::Unfinished, self.sim.tick()),
                    Err(Fault::Damaged(what)) => (Verdict::Damaged(what), self.sim.tick()),
                    Err(Fault::Io(error)) => return Err(error),
                },
            };
            let hash = self.hash_on(tick).unwrap_or(self.sim.hash());
            if matches!(verdict, Verdict::Diverged(_)) {
                self.read_remaining_desyncs()?;
            }
            let is_at_odds = matches!(verdict, Verdict::Diverged(_) | Verdict::Disputed(_));
            let agrees_with = self.backers(tick, hash).filter(|_| is_at_odds);
            self.report = Some(Report { verdict, tick, hash, compared: Ticks::new(self.compared), agrees_with });
        }
    }

    /// The game and its ledger, as the last step left them.
    pub fn simulation(&self) -> &Simulation<G> {
        &self.sim
    }

    /// The records of the last step.
    pub fn turn(&self) -> &[Record] {
        &self.turn
    }

    /// The log's setup.
    pub fn setup(&self) -> &MatchSetup {
        self.log.setup()
    }

    /// The name that a seat's player gave, as far as the log has been read. It may be empty.
    pub fn player_name(&self, seat: PlayerId) -> &str {
        &self.names[seat.index()]
    }

    /// The desyncs that the log has told of so far.
    pub fn desyncs(&self) -> &[Desync] {
        &self.desyncs
    }

    fn hash_on(&self, tick: Tick) -> Option<StateHash> {
        self.hashes.get(tick.get().checked_sub(self.first_kept.get())? as usize).copied()
    }

    /// Takes in a record that is not a turn, and gives the verdict if that settles it.
    fn note(&mut self, entry: Entry) -> Result<Option<(Verdict, Tick)>, Fault> {
        match entry {
            Entry::Hashes(first, _) if first != self.unchecked => return Err(self.log.damaged("hashes are missing")),
            Entry::Hashes(_, hashes) => {
                return hashes.into_iter().find_map(|hash| self.compare(hash).transpose()).transpose();
            }
            Entry::End(end) => return self.judge(end).map(Some),
            Entry::Desync(desync) => self.desyncs.push(desync),
            Entry::Name(seat, name) => self.names[seat.index()] = name,
            Entry::Base(base) => self.leap_to(&base)?,
            Entry::Keyframe(keyframe) => {
                let checkpoint = Checkpoint { next: self.sim.next_tick(), chain: self.log.chain() };
                if keyframe.checkpoint != checkpoint || keyframe.packed.unpack().as_deref() != Ok(self.sim.snapshot()) {
                    return Err(self.log.damaged("a keyframe is not the state that the turns lead to"));
                }
                if self.unchecked != checkpoint.next {
                    return Err(self.log.damaged("hashes are missing"));
                }
            }
            Entry::Attested(Keyframe { checkpoint, packed }) => {
                let digest = packed.unpack().map(|snapshot| SnapshotDigest::of(checkpoint.next, &snapshot));
                if !digest.is_ok_and(|it| self.digests.contains(&it)) {
                    return Err(self.log.damaged("a keyframe is not the state that the turns lead to"));
                }
            }
            _ => {}
        }
        Ok(None)
    }

    fn leap_to(&mut self, base: &Keyframe) -> Result<(), Fault> {
        let next = base.checkpoint.next;
        base.packed.restore(&mut self.sim, next).map_err(|error| self.log.damaged(&error.to_string()))?;
        self.first_kept = self.sim.tick();
        self.unchecked = next;
        self.hashes = next.previous().map(|_| self.sim.hash()).into_iter().collect();
        Ok(())
    }

    /// A client writes down a desync after its own wrong hash.
    fn read_remaining_desyncs(&mut self) -> io::Result<()> {
        loop {
            match self.log.next() {
                Ok(Entry::Desync(desync)) => self.desyncs.push(desync),
                // The verdict is settled already, so later damage changes nothing.
                Ok(Entry::End(_)) | Err(Fault::Cut | Fault::Damaged(_)) => return Ok(()),
                Ok(_) => {}
                Err(Fault::Io(error)) => return Err(error),
            }
        }
    }

    /// Who reported this hash, if the log tells of a desync on the tick.
    fn backers(&self, tick: Tick, hash: StateHash) -> Option<PlayerSet> {
        let desync = self.desyncs.iter().find(|desync| desync.tick == tick)?;
        Some(desync.hashes.iter().filter(|reported| reported.1 == hash).map(|reported| reported.0).collect())
    }

    fn compare(&mut self, recorded: StateHash) -> Result<Option<(Verdict, Tick)>, Fault> {
        match self.hash_on(self.unchecked) {
            Some(ours) if ours != recorded => return Ok(Some((Verdict::Diverged(recorded), self.unchecked))),
            Some(_) => {
                self.unchecked = self.unchecked.next();
                self.compared = self.compared.saturating_add(1);
            }
            None => return Err(self.log.damaged("a hash is for a tick that has no turn")),
        }
        if (self.unchecked - self.first_kept).get() > KEPT_HASHES {
            self.hashes.pop_front();
            self.first_kept = self.first_kept.next();
        }
        Ok(None)
    }

    fn judge(&self, end: MatchEnd) -> Result<(Verdict, Tick), Fault> {
        let ours =
            self.hash_on(end.tick()).ok_or_else(|| self.log.damaged("the end mark is for a tick that has no turn"))?;
        let verdict = match end {
            MatchEnd::Finished { hash: recorded, .. } if recorded != ours => Verdict::Diverged(recorded),
            MatchEnd::Finished { tick, .. }
                if self.sim.is_finished() && self.sim.tick() == tick && self.unchecked == tick.next() =>
            {
                Verdict::Ok
            }
            MatchEnd::Finished { .. } => {
                return Err(self.log.damaged("the end mark comes before the game's last tick or hash"));
            }
            MatchEnd::Disputed { tick } => Verdict::Disputed(self.backers(tick, ours).unwrap_or(PlayerSet::EMPTY)),
        };
        Ok((verdict, end.tick()))
    }
}
