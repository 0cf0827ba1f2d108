//! A client's own log file.

use std::fs::{File, OpenOptions};
use std::io;
use std::path::PathBuf;

use super::SessionError;
use crate::log::LogWriter;
use crate::verdict::End;

/// A file that is ready for a log. It is claimed before the relay is dialled, so that a bad path costs no seat.
pub(super) struct Claim {
    path: PathBuf,
    file: Option<File>,
    created: bool,
}

impl Claim {
    pub(super) fn new(path: PathBuf) -> Result<Self, SessionError> {
        let created = !path.exists();
        let file = OpenOptions::new().append(true).create(true).open(&path).and_then(|file| {
            let is_taken = matches!(file.try_lock(), Err(std::fs::TryLockError::WouldBlock));
            if is_taken || file.metadata()?.len() > 0 {
                return Err(io::Error::other(
                    "the file exists already, and a log never overwrites one. Choose another name",
                ));
            }
            Ok(file)
        });
        Ok(Self { file: Some(file.map_err(|error| SessionError::log(&path, &error))?), path, created })
    }

    pub(super) fn start(mut self, header: &[u8]) -> Result<Journal, SessionError> {
        let writer = self.file.take().map(|file| LogWriter::start(Box::new(file), header)).transpose();
        Ok(Journal { writer: writer.map_err(|error| SessionError::log(&self.path, &error))?, path: self.path.clone() })
    }
}

impl Drop for Claim {
    /// A match that was never entered leaves no empty file behind.
    fn drop(&mut self) {
        if self.file.take().is_some() && self.created {
            let _ = std::fs::remove_file(&self.path);
        }
    }
}

/// The log of a session, if it keeps one and has not closed it.
#[derive(Default)]
pub(super) struct Journal {
    path: PathBuf,
    writer: Option<LogWriter>,
}

impl Journal {
    pub(super) fn write(&mut self, write: impl FnOnce(&mut LogWriter) -> io::Result<()>) -> Result<(), SessionError> {
        self.writer.as_mut().map_or(Ok(()), write).map_err(|error| {
            // Nothing may follow half a record.
            self.writer = None;
            SessionError::log(&self.path, &error)
        })
    }

    pub(super) fn close(&mut self, end: Option<End>) -> Result<(), SessionError> {
        self.writer
            .take()
            .map_or(Ok(()), |writer| writer.close(end))
            .map_err(|error| SessionError::log(&self.path, &error))
    }
}
