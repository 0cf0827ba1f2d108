//! Where two logs part, and in which fields.

use std::ops::RangeInclusive;
use std::path::Path;

use intercut_sim::{Game, Simulation, StateHash, Tick};

use super::Tape;
use crate::fields::{Difference, differences, setup_differences};
use crate::log::{Entry, Fault, Index};
use crate::{LogError, MatchEnd};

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

/// Each tick's hash, as its writer first had it.
fn logged_hashes(index: &Index) -> Result<impl Iterator<Item = (Tick, StateHash)> + use<>, LogError> {
    let (mut log, mut latest) = (index.reader(index.header.end)?, None);
    let batches = std::iter::from_fn(move || match log.next() {
        Ok(Entry::Hashes(first, hashes)) => Some((first.get()..=u32::MAX).map(Tick::new).zip(hashes).collect()),
        Ok(Entry::End(_)) | Err(Fault::Cut | Fault::Damaged(_) | Fault::Io(_)) => None,
        Ok(_) => Some(Vec::new()),
    });
    Ok(batches.flatten().filter(move |(tick, _)| Some(*tick) > latest && latest.replace(*tick) < Some(*tick)))
}

type Shared = Option<RangeInclusive<Tick>>;

fn first_logged_difference([first, second]: [&Index; 2]) -> Result<(Shared, Option<Tick>), LogError> {
    let (mut others, mut shared): (_, Shared) = (logged_hashes(second)?.peekable(), None);
    for (tick, hash) in logged_hashes(first)? {
        while others.next_if(|other| other.0 < tick).is_some() {}
        match others.next_if(|other| other.0 == tick) {
            Some(other) if other.1 != hash => return Ok((shared, Some(tick))),
            Some(_) => shared = Some(shared.map_or(tick, |shared| *shared.start())..=tick),
            None => {}
        }
    }
    Ok((shared, None))
}

/// The state that a log's writer had after a tick, if that can be known.
fn state_on<G: Game>(tape: &mut Tape<G>, tick: Tick) -> Result<Option<Simulation<G>>, LogError> {
    let (mut sim, index) = (tape.setup().start::<G>()?, tape.index());
    let logged = logged_hashes(index)?.find(|logged| logged.0 >= tick).filter(|logged| logged.0 == tick).map(|it| it.1);
    let is_true = |sim: &Simulation<G>| sim.next_tick() == tick.next() && logged.is_none_or(|hash| hash == sim.hash());
    for mark in index.states.iter().chain(&index.marks).filter(|mark| mark.next == tick.next()) {
        if index.load(*mark)?.0.packed.restore(&mut sim, mark.next).is_ok() && is_true(&sim) {
            return Ok(Some(sim));
        }
    }
    tape.seek(tick)?;
    Ok((sim.restore(tape.simulation().snapshot()).is_ok() && is_true(tape.simulation())).then_some(sim))
}
