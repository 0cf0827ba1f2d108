//! A player's own choices.

use std::path::PathBuf;

/// How to take part in a match.
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub(super) name: String,
    pub(super) log: Option<PathBuf>,
}

impl Options {
    /// No name and no log.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the name that other players see. It is no part of any hash.
    #[must_use]
    pub fn with_name(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
    }

    /// Writes this client's own log of the match. A file that holds anything is never overwritten.
    #[must_use]
    pub fn with_log(self, path: impl Into<PathBuf>) -> Self {
        Self { log: Some(path.into()), ..self }
    }
}
