//! How the program ends.

use std::fmt::Display;
use std::io;

use intercut_net::{RefusalKind, SessionError};
use intercut_server::RelayError;

use crate::LoadError;

/// An exit status, from the least grave to the gravest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Exit {
    Success,
    /// A log that is sound but unfinished, or a match that was left before its end.
    Unfinished,
    /// A fault was found, or the match failed.
    Fault,
    /// Bad usage, or unreadable input.
    BadInput,
}

impl Exit {
    pub(crate) fn code(self) -> u8 {
        match self {
            Self::Success => 0,
            Self::Fault => 1,
            Self::BadInput => 2,
            Self::Unfinished => 3,
        }
    }

    pub(crate) fn because(self, message: impl Display) -> Failure {
        Failure { exit: self, message: format!("error: {message}") }
    }
}

/// An exit status, and what to say on standard error.
#[derive(Debug)]
pub(crate) struct Failure {
    pub(crate) exit: Exit,
    pub(crate) message: String,
}

pub(crate) type Outcome = Result<Exit, Failure>;

impl From<LoadError> for Failure {
    fn from(error: LoadError) -> Self {
        match error {
            LoadError::Invalid(findings) => {
                let count = crate::report::count(findings.len(), "error");
                Self { exit: Exit::BadInput, message: format!("{findings}\n\nThe map has {count}.") }
            }
            other => Exit::BadInput.because(other),
        }
    }
}

impl From<SessionError> for Failure {
    fn from(error: SessionError) -> Self {
        match &error {
            SessionError::Log { .. } => Exit::BadInput.because(error),
            SessionError::Refused(refusal) if refusal.kind() == RefusalKind::HostKey => {
                Exit::Fault.because(format!("{error}, and give it with --host-key"))
            }
            _ => Exit::Fault.because(error),
        }
    }
}

impl From<RelayError> for Failure {
    fn from(error: RelayError) -> Self {
        Exit::Fault.because(error)
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            // Whoever reads our output has seen enough.
            io::ErrorKind::BrokenPipe => Self { exit: Exit::Success, message: String::new() },
            _ => Exit::Fault.because(error),
        }
    }
}
