//! The `.iclog` format: the relay's journal and the player's replay. See `docs/log-format.md`.

mod format;
mod reader;
mod writer;

pub use format::LOG_VERSION;
pub(crate) use reader::{Entry, Fault};
pub use reader::{LogError, LogReader};
pub(crate) use writer::LogWriter;
