//! `verify`.

use std::path::Path;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc;

use intercut_net::{LogError, Verifier};
use intercut_sim::{Game, Scenario};
use serde_json::json;

use crate::flags::Verify;
use crate::log_file::{describe, open, unreadable};
use crate::output::{Exit, Outcome};
use crate::output::{Report, plain};

/// Each log's share of the progress bar.
const BAR_STEPS: u64 = 1000;

type Verified = Result<(Scenario, intercut_net::Report), LogError>;

pub fn run<G: Game>(arguments: &Verify) -> Outcome {
    let (report, logs) = (Report::new(arguments.json), &arguments.logs);
    let cores = arguments.jobs.or(std::thread::available_parallelism().ok()).map_or(1, usize::from);
    let bar = super::progress_bar(BAR_STEPS * logs.len() as u64, "{percent}%");
    let taken = AtomicUsize::new(0);
    let (senders, results): (Vec<_>, Vec<_>) = logs.iter().map(|_| mpsc::channel()).unzip();
    let work = || {
        for (log, sender) in std::iter::from_fn(|| logs.iter().zip(&senders).nth(taken.fetch_add(1, Relaxed))) {
            let shown = AtomicU64::new(0);
            let show = |done: u64, of: u64| {
                let steps = done * BAR_STEPS / of.max(1);
                bar.inc(steps.saturating_sub(shown.fetch_max(steps, Relaxed)));
            };
            // Each log may take every core, so that a long one among short ones is not left to one.
            let _ = sender.send(check::<G>(log, &Verifier::new().with_threads(cores).with_progress(show)));
            show(1, 1);
        }
    };
    let exit = std::thread::scope(|scope| {
        for _ in 0..cores.min(logs.len()) {
            scope.spawn(work);
        }
        let exits = logs.iter().zip(results).filter_map(|(log, result)| {
            let verified = result.recv().ok()?;
            let told = bar.suspend(|| tell(verified, log, &log.display().to_string(), &report));
            Some(told.unwrap_or_else(|failure| {
                bar.suspend(|| eprintln!("{}", plain(&failure.message)));
                failure.exit
            }))
        });
        exits.max()
    });
    bar.finish_and_clear();
    Ok(exit.unwrap_or(Exit::Success))
}

/// Verifies a log, and reports it under `label`.
pub fn one<G: Game>(path: &Path, label: &str, report: &Report) -> Outcome {
    tell(check::<G>(path, &Verifier::new()), path, label, report)
}

pub fn check<G: Game>(path: &Path, verifier: &Verifier<'_>) -> Verified {
    let log = open(path)?;
    let scenario = log.setup().scenario().clone();
    // A pipe cannot be opened twice.
    Ok((scenario, if path.is_file() { verifier.run::<G>(path) } else { intercut_net::verify::<G>(log) }?))
}

fn tell(verified: Verified, path: &Path, label: &str, report: &Report) -> Outcome {
    let file = path.display().to_string();
    match verified {
        Ok((scenario, found)) => {
            let (exit, result, text) = describe(&found, &scenario);
            let (tick, hash) = (found.tick().get(), found.hash().to_string());
            let right =
                found.agrees_with().map(|right| right.iter().map(|it| scenario.seat_name(it)).collect::<Vec<_>>());
            let event = json!({
                "event": "verified", "result": result, "tick": tick, "hash": hash,
                "file": file, "message": text, "agrees_with": right,
            });
            report.say(event, &format!("{label}: {result}. {text}."));
            Ok(exit)
        }
        Err(error @ (LogError::CutHeader | LogError::DamagedHeader(_))) => {
            let text = error.to_string();
            let event = json!({
                "event": "verified", "result": "damaged", "tick": null, "hash": null,
                "file": file, "message": text, "agrees_with": null,
            });
            report.say(event, &format!("{label}: damaged: {text}."));
            Ok(Exit::Fault)
        }
        Err(error) => Err(unreadable(path, &error)),
    }
}
