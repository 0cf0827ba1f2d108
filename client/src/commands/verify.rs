//! `verify`.

use std::fs::File;
use std::path::Path;

use intercut_net::{LogError, LogReader, Verdict};
use intercut_sim::Scenario;
use intercut_sim::skirmish::Skirmish;
use serde_json::json;

use crate::cli::Verify;
use crate::exit::{Exit, Failure, Outcome};
use crate::report::{Report, count, names, plain};

pub(crate) fn run(arguments: &Verify) -> Outcome {
    let report = Report::new(arguments.json);
    let exits = arguments.logs.iter().map(|log| {
        one(log, &log.display().to_string(), &report).unwrap_or_else(|failure| {
            eprintln!("{}", plain(&failure.message));
            failure.exit
        })
    });
    Ok(exits.max().unwrap_or(Exit::Success))
}

pub(crate) fn open(path: &Path) -> Result<LogReader, LogError> {
    LogReader::new(File::open(path)?)
}

pub(crate) fn unreadable(path: &Path, error: &LogError) -> Failure {
    let exit =
        if matches!(error, LogError::CutHeader | LogError::DamagedHeader(_)) { Exit::Fault } else { Exit::BadInput };
    exit.because(format!("{}: {error}", path.display()))
}

/// Verifies a log, and reports it under `label`.
pub(crate) fn one(path: &Path, label: &str, report: &Report) -> Outcome {
    let verified =
        open(path).and_then(|log| Ok((log.setup().scenario().clone(), intercut_net::verify::<Skirmish>(log)?)));
    let file = path.display().to_string();
    match verified {
        Ok((scenario, found)) => {
            let (exit, result, text) = describe(&found, &scenario);
            let (tick, hash) = (found.tick().get(), found.hash().to_string());
            let event = json!({ "event": "verified", "result": result, "tick": tick, "hash": hash, "file": file, "message": text });
            report.say(event, &format!("{label}: {result}. {text}."));
            Ok(exit)
        }
        Err(error @ (LogError::CutHeader | LogError::DamagedHeader(_))) => {
            let text = error.to_string();
            let event = json!({ "event": "verified", "result": "damaged", "tick": null, "hash": null, "file": file, "message": text });
            report.say(event, &format!("{label}: damaged: {text}."));
            Ok(Exit::Fault)
        }
        Err(error) => Err(unreadable(path, &error)),
    }
}

/// The exit status, the result's name, and a sentence.
pub(crate) fn describe(found: &intercut_net::Report, scenario: &Scenario) -> (Exit, &'static str, String) {
    let (tick, hash, agreed) = (found.tick(), found.hash(), count(found.compared().get() as usize, "tick"));
    match found.verdict() {
        Verdict::Ok => (
            Exit::Success,
            "ok",
            format!("The replay gives the same hash on all {agreed}, and ends on tick {tick} with {hash}"),
        ),
        Verdict::Unfinished => (
            Exit::Unfinished,
            "unfinished",
            format!("It has no end mark. It is good up to tick {tick}, and the hashes of {agreed} agree"),
        ),
        Verdict::Damaged(what) => (Exit::Fault, "damaged", format!("It is good up to tick {tick}, and then {what}")),
        Verdict::Diverged(logged) => {
            (Exit::Fault, "diverged", format!("On tick {tick} the log has hash {logged}, and the replay gives {hash}"))
        }
        Verdict::Disputed(right) => (
            Exit::Fault,
            "diverged",
            format!("The players first differed on tick {tick}. The replay agrees with {}", names(scenario, *right)),
        ),
        _ => (Exit::Fault, "damaged", format!("It cannot be verified past tick {tick}")),
    }
}
