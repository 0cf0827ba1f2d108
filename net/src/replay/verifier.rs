//! Verifies one log on several cores.

use std::fs::File;
use std::num::NonZero;
use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use intercut_sim::{Game, Ticks};

use super::{Replay, Report, Stop, verify};
use crate::log::{Index, Mark};
use crate::{LogError, LogReader, MatchEnd};

/// A stretch holds at most this many keyframes. Each starts with a cold cache, and the last to finish is waited for.
const LONGEST_STRETCH: usize = 5;
/// Progress is told once in so many ticks.
const TICKS_PER_REPORT: u64 = 50;

/// Splits a log at its keyframes, and runs the stretches side by side. No keyframe is taken on trust: the stretch
/// before it must arrive at its very bytes. The report is the one that [`verify`] gives.
pub struct Verifier<'a> {
    threads: usize,
    progress: Box<dyn Fn(u64, u64) + Sync + 'a>,
}

impl Default for Verifier<'_> {
    fn default() -> Self {
        Self { threads: std::thread::available_parallelism().map_or(1, NonZero::get), progress: Box::new(|_, _| {}) }
    }
}

impl<'a> Verifier<'a> {
    /// One that uses every core.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets how many threads it uses.
    #[must_use]
    pub fn with_threads(self, threads: usize) -> Self {
        Self { threads: threads.max(1), ..self }
    }

    /// Calls this now and then, from any thread, with the turns that have run and the turns in all.
    #[must_use]
    pub fn with_progress(self, progress: impl Fn(u64, u64) + Sync + 'a) -> Self {
        Self { progress: Box::new(progress), ..self }
    }

    /// Verifies a log file. A pipe is read from its start, on one thread.
    pub fn run<G: Game>(&self, path: impl AsRef<Path>) -> Result<Report, LogError> {
        if !path.as_ref().metadata()?.is_file() {
            return verify::<G>(LogReader::new(File::open(path)?)?);
        }
        let index = Index::of(path.as_ref())?;
        // A dispute is judged by the stretch that ran its tick, so that stretch goes on to the end mark.
        let splits = index
            .marks
            .iter()
            .take_while(|mark| !matches!(index.end, Some(MatchEnd::Disputed { tick }) if mark.next > tick));
        let every = (index.marks.len() / (8 * self.threads)).clamp(1, LONGEST_STRETCH);
        let starts: Vec<_> = [None].into_iter().chain(splits.copied().map(Some).step_by(every)).collect();

        let taken = AtomicUsize::new(0);
        let turns = AtomicU64::new(0);
        let compared = Mutex::new(vec![0; starts.len()]);
        let earliest = Mutex::new(None::<(usize, Result<Report, LogError>)>);
        let is_wanted =
            |number: usize| earliest.lock().is_ok_and(|it| it.as_ref().is_none_or(|(known, _)| number < *known));
        let work = || {
            for number in std::iter::repeat_with(|| taken.fetch_add(1, Relaxed))
                .take_while(|it| *it < starts.len() && is_wanted(*it))
            {
                let on_turn = || {
                    let done = turns.fetch_add(1, Relaxed) + 1;
                    if done.is_multiple_of(TICKS_PER_REPORT) {
                        (self.progress)(done, index.turns);
                    }
                };
                let (count, outcome) =
                    stretch::<G>(&index, starts[number], starts.get(number + 1).copied().flatten(), on_turn);
                if let Ok(mut counts) = compared.lock() {
                    counts[number] = count;
                }
                if let (Some(outcome), Ok(mut earliest)) = (outcome, earliest.lock()) {
                    let known = earliest.take().filter(|(known, _)| *known < number);
                    *earliest = known.or(Some((number, outcome)));
                }
            }
        };
        std::thread::scope(|scope| {
            for _ in 1..self.threads.min(starts.len()) {
                scope.spawn(work);
            }
            work();
        });
        let (number, report) = earliest.into_inner().ok().flatten().expect("the last stretch always gives a report");
        let compared = compared.into_inner().map_or(0, |counts| counts[..=number].iter().sum());
        Ok(Report { compared: Ticks::new(compared), ..report? })
    }
}

/// Runs from one mark to the next. It gives how many hashes it compared, and the report unless it arrived.
fn stretch<G: Game>(
    index: &Index,
    from: Option<Mark>,
    to: Option<Mark>,
    on_turn: impl Fn(),
) -> (u32, Option<Result<Report, LogError>>) {
    let run = || {
        let mut replay = Replay::<G>::from_mark(index, from)?;
        loop {
            match replay.advance(to.map(|mark| mark.at.offset))? {
                Stop::Tick => on_turn(),
                Stop::Arrived => return Ok((replay.compared, None)),
                Stop::Done(report) => return Ok((replay.compared, Some(Ok(report)))),
            }
        }
    };
    run().unwrap_or_else(|error| (0, Some(Err(error))))
}
