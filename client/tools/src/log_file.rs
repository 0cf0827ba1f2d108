//! Opens the log of a match, tells one from other files, and says how it verified.

use std::fs::File;
use std::path::Path;

use intercut_net::{LogError, LogReader, Verdict};
use intercut_sim::Scenario;

use crate::output::{Exit, Failure, count, names};

pub fn open(path: &Path) -> Result<LogReader, LogError> {
    LogReader::new(File::open(path)?)
}

/// Whether a file starts as a log does, in any state of repair.
pub fn is_log(path: &Path) -> bool {
    path.extension().is_some_and(|it| it == "iclog")
        || (path.is_file() && !matches!(open(path), Err(LogError::Io(_) | LogError::Empty | LogError::NotALog)))
}

pub fn unreadable(path: &Path, error: &LogError) -> Failure {
    let is_damaged = matches!(error, LogError::CutHeader | LogError::DamagedHeader(_) | LogError::Damaged(_));
    if is_damaged { Exit::Fault } else { Exit::BadInput }.because(format!("{}: {error}", path.display()))
}

/// The exit status, the result's name, and a sentence.
pub fn describe(found: &intercut_net::Report, scenario: &Scenario) -> (Exit, &'static str, String) {
    let (tick, hash, agreed) = (found.tick(), found.hash(), count(found.compared().get() as usize, "tick"));
    let side = found
        .agrees_with()
        .map_or(String::new(), |right| format!(". The replay agrees with {}", names(scenario, right)));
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
        Verdict::Diverged(logged) => (
            Exit::Fault,
            "diverged",
            format!("On tick {tick} the log has hash {logged}, and the replay gives {hash}{side}"),
        ),
        Verdict::Disputed(_) => (Exit::Fault, "diverged", format!("The players first differed on tick {tick}{side}")),
        _ => (Exit::Fault, "damaged", format!("It cannot be verified past tick {tick}")),
    }
}
