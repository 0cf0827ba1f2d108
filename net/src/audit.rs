//! One call that checks a game for what would make it diverge.

use std::fmt;

use intercut_sim::{Game, Record, Scenario, SetupError, Simulation, Tick, Ticks};

use crate::fields::{differences, first_float};

/// The second run is made when the first has this many bytes of snapshots waiting, or has ended. It is as late as it
/// can be, so that a clock has moved on.
const BATCH_BYTES: usize = 64 << 20;

/// What is wrong with a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FlawKind {
    /// It does not start, or refuses its own snapshot.
    Refused,
    /// Its state or its setup holds a float.
    Float,
    /// Two runs differ.
    Unrepeatable,
    /// A run that is restored from a snapshot differs.
    Unsaved,
}

/// The first thing that [`audit`] found.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct Flaw {
    kind: FlawKind,
    tick: Tick,
    field: String,
    detail: String,
}

impl Flaw {
    /// What kind it is.
    pub fn kind(&self) -> FlawKind {
        self.kind
    }

    /// The tick on which it first shows.
    pub fn tick(&self) -> Tick {
        self.tick
    }

    /// The [path](crate::Difference::path) of the first saved field that it affects. It is empty if that is not known.
    pub fn field(&self) -> &str {
        &self.field
    }

    fn refused(tick: Tick, why: impl fmt::Display) -> Self {
        Self { kind: FlawKind::Refused, tick, field: String::new(), detail: why.to_string() }
    }

    fn between<G: Game>(kind: FlawKind, first: &Simulation<G>, second: &Simulation<G>) -> Self {
        let found = differences(first, second).into_iter().next();
        let detail = found.as_ref().map_or("saved as other bytes".into(), |it| it.values().join(" and then "));
        Self { kind, tick: first.tick(), field: found.map(|it| it.path().into()).unwrap_or_default(), detail }
    }
}

impl fmt::Display for Flaw {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { kind, tick, field, detail } = self;
        let advice = match kind {
            FlawKind::Refused => return write!(f, "on tick {tick}, the game does not start or restore: {detail}"),
            FlawKind::Float => "That is a float, which machines may round differently. Use `Fx`",
            FlawKind::Unrepeatable => "Two runs differ: look for a clock, a global, or a hash map's order",
            FlawKind::Unsaved => {
                "A restored game differs: look for a `#[serde(skip)]` field, a stale cache, or a hash map"
            }
        };
        write!(f, "on tick {tick}, `{field}` is {detail}. {advice}")
    }
}

/// Checks a game for up to so many ticks, and gives the first flaw.
///
/// It rejects floats in the state, restores a copy from the snapshot before every tick with an empty cache, and then
/// runs it all a second time. `turn` gives each tick's records, such as a bot's orders.
///
/// ```
/// # use intercut_sim::{Game, Scenario, Ticks};
/// fn is_deterministic<G: Game>(scenario: &Scenario) {
///     if let Err(flaw) = intercut_net::audit::<G>(scenario, Ticks::new(1200), |_| Vec::new()) {
///         panic!("{flaw}");
///     }
/// }
/// ```
pub fn audit<G: Game>(
    scenario: &Scenario,
    ticks: Ticks,
    mut turn: impl FnMut(&Simulation<G>) -> Vec<Record>,
) -> Result<(), Flaw> {
    let start = || Simulation::<G>::start(scenario).map_err(|error: SetupError| Flaw::refused(Tick::ZERO, error));
    let (mut first, mut restored) = (start()?, start()?);
    reject_floats(&first, first_float("(setup)", first.setup()).or_else(|| first_float("", first.game())))?;
    let mut second =
        SecondRun { sim: None, scratch: start()?, waiting: vec![(None, first.snapshot().to_vec())], bytes: 0 };
    while first.next_tick().get() < ticks.get() && !first.is_finished() {
        let records = turn(&first);
        let reloaded = restored.restore(first.snapshot()).map_err(|error| Flaw::refused(first.tick(), error));
        let checked = reloaded.and_then(|()| same(FlawKind::Unsaved, &first, &restored)).and_then(|()| {
            for sim in [&mut first, &mut restored] {
                sim.step(&records);
            }
            second.bytes += first.snapshot().len();
            second.waiting.push((Some(records), first.snapshot().to_vec()));
            reject_floats(&first, first_float("", first.game()))?;
            same(FlawKind::Unsaved, &first, &restored)
        });
        // A game that does not repeat itself fails the restore too, and that is the better thing to be told.
        if checked.as_ref().map_or_else(|flaw| flaw.kind != FlawKind::Float, |()| second.bytes >= BATCH_BYTES) {
            second.catch_up(&start)?;
        }
        checked?;
    }
    second.catch_up(&start)
}

fn reject_floats<G: Game>(sim: &Simulation<G>, found: Option<(String, String)>) -> Result<(), Flaw> {
    found.map_or(Ok(()), |(field, detail)| Err(Flaw { kind: FlawKind::Float, tick: sim.tick(), field, detail }))
}

fn same<G: Game>(kind: FlawKind, first: &Simulation<G>, second: &Simulation<G>) -> Result<(), Flaw> {
    if first.snapshot() == second.snapshot() { Ok(()) } else { Err(Flaw::between(kind, first, second)) }
}

struct SecondRun<G: Game> {
    sim: Option<Simulation<G>>,
    scratch: Simulation<G>,
    /// The turns that it has yet to run, each with the first run's snapshot after it. The start has no turn.
    waiting: Vec<(Option<Vec<Record>>, Vec<u8>)>,
    bytes: usize,
}

impl<G: Game> SecondRun<G> {
    fn catch_up(&mut self, start: &dyn Fn() -> Result<Simulation<G>, Flaw>) -> Result<(), Flaw> {
        let sim = self.sim.take().map_or_else(start, Ok)?;
        let sim = self.sim.insert(sim);
        self.bytes = 0;
        for (records, snapshot) in self.waiting.drain(..) {
            if let Some(records) = records {
                sim.step(&records);
            }
            if sim.snapshot() != snapshot {
                self.scratch.restore(&snapshot).map_err(|error| Flaw::refused(sim.tick(), error))?;
                return Err(Flaw::between(FlawKind::Unrepeatable, &self.scratch, sim));
            }
        }
        Ok(())
    }
}
