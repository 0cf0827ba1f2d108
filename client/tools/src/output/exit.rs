//! How the program ends.

use std::fmt::Display;
use std::io;

use intercut_net::{RefusalKind, SessionError};

/// An exit status, from the least grave to the gravest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    Success,
    /// A log that is sound but unfinished, or a match that was left before its end.
    Unfinished,
    /// A fault was found, or the match failed.
    Fault,
    /// Bad usage, or unreadable input.
    BadInput,
}

impl Exit {
    pub fn code(self) -> u8 {
        match self {
            Self::Success => 0,
            Self::Fault => 1,
            Self::BadInput => 2,
            Self::Unfinished => 3,
        }
    }

    pub fn because(self, message: impl Display) -> Failure {
        Failure { exit: self, message: format!("error: {message}") }
    }
}

/// An exit status, and what to say on standard error.
#[derive(Debug)]
pub struct Failure {
    pub exit: Exit,
    pub message: String,
}

pub type Outcome = Result<Exit, Failure>;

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

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            // Whoever reads our output has seen enough.
            io::ErrorKind::BrokenPipe => Self { exit: Exit::Success, message: String::new() },
            _ => Exit::Fault.because(error),
        }
    }
}
