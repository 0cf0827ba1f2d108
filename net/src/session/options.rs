//! A player's own choices.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::SeatStore;
use crate::RelayAddress;
use crate::limits::RECONNECT_PATIENCE;

/// How to take part in a match. `Debug` hides the keys.
#[derive(Clone)]
pub struct Options {
    pub(super) name: String,
    pub(super) log: Option<PathBuf>,
    pub(super) state: Option<PathBuf>,
    pub(super) seat_store: Option<(Arc<dyn SeatStore>, String)>,
    pub(super) host_key: String,
    pub(super) patience: Duration,
    pub(super) spare: Option<RelayAddress>,
    pub(super) spare_key: Option<String>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            name: String::new(),
            log: None,
            state: None,
            seat_store: None,
            host_key: String::new(),
            patience: RECONNECT_PATIENCE,
            spare: None,
            spare_key: None,
        }
    }
}

impl Options {
    /// No name and no files.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the name that other players see. It is no part of any hash.
    #[must_use]
    pub fn with_name(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
    }

    /// Writes this client's own log of the match. A file that holds anything is never overwritten, and only the
    /// returning player whose log it is appends to it.
    #[must_use]
    pub fn with_log(self, path: impl Into<PathBuf>) -> Self {
        Self { log: Some(path.into()), ..self }
    }

    /// Keeps the seat's secret, its skips and a log in this folder, so that after a crash the same invite and name
    /// return to the seat. They are removed when the match ends well, and otherwise after a week.
    #[must_use]
    pub fn with_state(self, folder: impl Into<PathBuf>) -> Self {
        Self { state: Some(folder.into()), ..self }
    }

    /// Keeps the seat where there is no folder. `text` is what the store holds already.
    #[must_use]
    #[doc(hidden)]
    pub fn with_seat_store(self, store: Arc<dyn SeatStore>, text: String) -> Self {
        Self { seat_store: Some((store, text)), ..self }
    }

    /// Sets the key that a relay may need before it makes a match.
    #[must_use]
    pub fn with_host_key(self, key: impl Into<String>) -> Self {
        Self { host_key: key.into(), ..self }
    }

    /// Names a second relay. For a host, the match goes on there if the first is lost. A joiner needs it only to come
    /// in for the first time after that has happened.
    #[must_use]
    pub fn with_spare(self, spare: RelayAddress) -> Self {
        Self { spare: Some(spare), ..self }
    }

    /// Sets the key that the spare needs, if it is not the host key.
    #[must_use]
    pub fn with_spare_key(self, key: impl Into<String>) -> Self {
        Self { spare_key: Some(key.into()), ..self }
    }

    /// Sets how long to keep dialling a relay that has gone: one minute.
    #[must_use]
    pub fn with_patience(self, patience: Duration) -> Self {
        Self { patience: patience.min(Duration::from_secs(1 << 32)), ..self }
    }

    /// A match with no relay has nothing to return to, and no spare.
    pub(super) fn without_state(self) -> Self {
        Self { state: None, seat_store: None, spare: None, ..self }
    }
}

impl fmt::Debug for Options {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, log, state, .. } = self;
        f.debug_struct("Options").field("name", name).field("log", log).field("state", state).finish_non_exhaustive()
    }
}
