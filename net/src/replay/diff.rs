//! Where two logs part, and in which fields.

use std::collections::VecDeque;
use std::ops::RangeInclusive;
use std::path::Path;

use intercut_sim::{Game, Simulation, StateHash, Tick};

use super::Tape;
use crate::fields::{Difference, differences, setup_differences};
use crate::log::{Entry, Index};
use crate::{LogError, LogReader, MatchEnd};

/// What [`diff`] found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Diff {
    /// The logs agree on every tick that both have a hash for. These are the first and the last of those, if any.
    Same(Option<RangeInclusive<Tick>>),
    /// They differ.
    #[non_exhaustive]
    Differ {
        /// The first tick on which they do.
        tick: Tick,
        /// The tick that the fields are from. It is later only if a writer's state from the first can be neither
        /// found in its log nor made again, and there is none if no later one can either.
        fields_tick: Option<Tick>,
        /// Each field that differs, in the order in which they are saved.
        fields: Vec<Difference>,
    },
}

/// Finds the first tick on which two logs' writers had different states, and the fields.
///
/// A writer's state is the one that it kept for a desync, or else the replay's if that has the hash that it logged.
pub fn diff<G: Game>(first: impl AsRef<Path>, second: impl AsRef<Path>) -> Result<Diff, LogError> {
    let mut tapes = [Tape::<G>::open(first)?, Tape::<G>::open(second)?];
    let (shared, logged) = first_logged_difference(tapes.each_ref().map(Tape::index))?;
    // A relay logs no hash for a disputed tick, so there its replay speaks for it.
    let disputed = tapes
        .iter()
        .filter_map(|tape| if let Some(MatchEnd::Disputed { tick }) = tape.end() { Some(tick) } else { None });
    let Some(tick) = logged.or(disputed.min()) else { return Ok(Diff::Same(shared)) };

    let marks = tapes.iter().flat_map(|tape| tape.index().states.iter().chain(&tape.index().marks));
    let mut later: Vec<_> = marks.filter_map(|mark| mark.next.previous()).filter(|kept| *kept > tick).collect();
    later.sort();
    for fields_tick in [tick].into_iter().chain(later.into_iter().take(4)) {
        let [first, second] = tapes.each_mut().map(|tape| state_on(tape, fields_tick));
        let (Some(first), Some(second)) = (first?, second?) else { continue };
        match (first.hash() == second.hash(), logged) {
            (true, None) => return Ok(Diff::Same(shared.map(|shared| *shared.start()..=tick.max(*shared.end())))),
            (true, Some(_)) => {}
            (false, _) => {
                let fields =
                    [setup_differences::<G>(first.setup(), second.setup()), differences(&first, &second)].concat();
                return Ok(Diff::Differ { tick, fields_tick: Some(fields_tick), fields });
            }
        }
    }
    Ok(logged.map_or(Diff::Same(shared), |tick| Diff::Differ { tick, fields_tick: None, fields: Vec::new() }))
}

/// Reads each tick's hash, as its writer first had it.
struct LoggedHashes {
    log: LogReader,
    /// Where the index found the log's sound records to end.
    sound_length: u64,
    batch: VecDeque<(Tick, StateHash)>,
    latest: Option<Tick>,
}

impl LoggedHashes {
    fn of(index: &Index) -> Result<Self, LogError> {
        let log = index.reader(index.header.end)?;
        Ok(Self { log, sound_length: index.sound_length, batch: VecDeque::new(), latest: None })
    }

    /// The hash of the first tick from this one on. Any fault before the known end is an error: to take it for the
    /// end would hide the ticks after it, on which the logs may differ.
    fn first_from(&mut self, wanted: Tick) -> Result<Option<(Tick, StateHash)>, LogError> {
        loop {
            while self.batch.pop_front_if(|(tick, _)| *tick < wanted).is_some() {}
            if !self.batch.is_empty() || self.log.next_offset() >= self.sound_length {
                return Ok(self.batch.front().copied());
            }
            let Entry::Hashes(first, hashes) = self.log.next()? else { continue };
            for (tick, hash) in (first.get()..=u32::MAX).map(Tick::new).zip(hashes) {
                // After a repair, a writer logs some ticks a second time.
                if Some(tick) > self.latest {
                    self.latest = Some(tick);
                    self.batch.push_back((tick, hash));
                }
            }
        }
    }
}

type Shared = Option<RangeInclusive<Tick>>;

/// The ticks on which both logs have the same hash, and the first on which they do not.
fn first_logged_difference([first, second]: [&Index; 2]) -> Result<(Shared, Option<Tick>), LogError> {
    let mut ours = LoggedHashes::of(first)?;
    let mut theirs = LoggedHashes::of(second)?;
    let mut shared: Shared = None;
    let mut wanted = Some(Tick::ZERO);
    while let Some(from) = wanted
        && let Some((tick, hash)) = ours.first_from(from)?
    {
        match theirs.first_from(tick)? {
            Some((other, _)) if other > tick => {}
            Some((_, other)) if other != hash => return Ok((shared, Some(tick))),
            Some(_) => shared = Some(shared.map_or(tick, |shared| *shared.start())..=tick),
            None => break,
        }
        wanted = tick.get().checked_add(1).map(Tick::new);
    }
    Ok((shared, None))
}

/// The state that a log's writer had after a tick, if that can be known.
fn state_on<G: Game>(tape: &mut Tape<G>, tick: Tick) -> Result<Option<Simulation<G>>, LogError> {
    let (mut sim, index) = (tape.setup().start::<G>()?, tape.index());
    let logged = LoggedHashes::of(index)?.first_from(tick)?.filter(|logged| logged.0 == tick).map(|it| it.1);
    let is_true = |sim: &Simulation<G>| sim.next_tick() == tick.next() && logged.is_none_or(|hash| hash == sim.hash());
    for mark in index.states.iter().chain(&index.marks).filter(|mark| mark.next == tick.next()) {
        if index.load(*mark)?.0.packed.restore(&mut sim, mark.next).is_ok() && is_true(&sim) {
            return Ok(Some(sim));
        }
    }
    tape.seek(tick)?;
    Ok((sim.restore(tape.simulation().snapshot()).is_ok() && is_true(tape.simulation())).then_some(sim))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A log is read once to index it and again to compare it. A disk can fail, or the file change, in between.
    #[test]
    fn a_log_that_fails_on_its_second_reading_is_an_error_and_not_the_same() {
        let golden = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/released/0.1/logs/waygate.iclog");
        let bytes = std::fs::read(golden).unwrap();
        let folder = tempfile::tempdir().unwrap();
        let copy = folder.path().join("copy.iclog");
        std::fs::write(&copy, &bytes).unwrap();
        let sound = Index::of(golden.as_ref()).unwrap();
        let failing = Index::of(&copy).unwrap();
        assert!(matches!(first_logged_difference([&sound, &failing]), Ok((Some(_), None))));

        std::fs::write(&copy, &bytes[..bytes.len() / 2]).unwrap();
        assert!(matches!(first_logged_difference([&sound, &failing]), Err(LogError::Damaged(_))));
        // A folder can be opened, and then fails every read.
        std::fs::remove_file(&copy).unwrap();
        std::fs::create_dir(&copy).unwrap();
        assert!(matches!(first_logged_difference([&failing, &sound]), Err(LogError::Io(_))));
    }
}
