//! Opens the log of a match, and tells one from other files.

use std::fs::File;
use std::path::Path;

use intercut_net::{LogError, LogReader};

use crate::output::{Exit, Failure};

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
