//! The `.iclog` format: the relay's journal and the player's replay. See `docs/log-format.md`.

mod format;
mod index;
mod reader;
mod records;
mod writer;

pub use format::{LOG_VERSION, NEWEST_LOG_VERSION};
pub(crate) use index::{Index, Mark, Run};
pub use reader::{LogError, LogReader};
pub(crate) use records::{Entry, Fault, Position, Records};
pub(crate) use writer::LogWriter;

/// Copies a damaged log to a new name beside it, before it is cut back to its sound part.
pub fn set_aside(path: &std::path::Path) -> std::io::Result<std::path::PathBuf> {
    let mut names = (1..).map(|number| path.with_added_extension(format!("damaged-{number}")));
    let copy = names.find(|name| !name.exists()).unwrap_or_default();
    std::fs::copy(path, &copy).map(|_| copy)
}
