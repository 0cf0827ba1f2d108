//! A client's own log file.

use std::fs::{File, OpenOptions};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use intercut_sim::{StateHash, Tick};

use super::SessionError;
use super::recovered_log::{Extent, RecoveredLog};
use crate::keyframe::{Checkpoint, Keyframe};
use crate::log::LogWriter;
use crate::system::try_lock;
use crate::{LogError, LogReader, MatchEnd, MatchId};

/// The log of a session. It is claimed before the relay is dialled, so that a bad path costs no seat.
pub(super) struct Journal {
    path: PathBuf,
    file: Arc<File>,
    /// Whether to remove it if the match is never entered.
    is_blank: bool,
    writer: Option<LogWriter>,
    /// What it held already, which is not written again.
    extent: Option<Extent>,
}

impl Journal {
    /// Opens an empty file, or else one that is this player's own unfinished log of the match `returns_to`.
    pub(super) fn claim(
        path: PathBuf,
        returns_to: Option<MatchId>,
    ) -> Result<(Self, Option<RecoveredLog>), SessionError> {
        let is_blank = !path.exists();
        let open = || {
            let taken =
                || io::Error::other("the file exists already, and a log never overwrites one. Choose another name");
            let file = Arc::new(OpenOptions::new().read(true).append(true).create(true).open(&path)?);
            if !try_lock(&file)? {
                return Err(taken());
            }
            let recovered_log = match (file.metadata()?.len(), returns_to) {
                (0, _) => return Ok((file, None)),
                (_, None) => return Err(taken()),
                (_, Some(id)) => match LogReader::new(file.clone()) {
                    Ok(log) if log.match_id() == id => Some(RecoveredLog::read(log)?.ok_or_else(taken)?),
                    Err(LogError::CutHeader) => None,
                    Err(LogError::Io(error)) => return Err(error),
                    _ => return Err(taken()),
                },
            };
            if recovered_log.as_ref().is_some_and(|recovered_log| recovered_log.is_damaged) {
                crate::log::set_aside(&path)?;
            }
            cut(&path, recovered_log.as_ref().map_or(0, |recovered_log| recovered_log.extent.length))?;
            Ok((file, recovered_log))
        };
        let (file, recovered_log) = open().map_err(|error| SessionError::log(&path, &error))?;
        let extent = recovered_log.as_ref().map(|recovered_log| recovered_log.extent);
        let writer = extent.map(|it| LogWriter::resume(Box::new(file.clone()), it.turns_end.chain, it.length));
        Ok((Self { path, file, is_blank, writer, extent }, recovered_log))
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    /// Writes the header, unless the log has it.
    pub(super) fn start(&mut self, version: u16, header: &[u8], start: Checkpoint) -> io::Result<()> {
        self.is_blank = false;
        if self.extent.is_none() {
            let length = self.writer.insert(LogWriter::start(Box::new(self.file.clone()), version, header)).length();
            self.extent = Some(Extent { header_length: length, length, turns_end: start, hashes_end: start.next });
        }
        self.write(|_| {})
    }

    /// Each call is one write, so a process that dies loses nothing that it has acted on.
    pub(super) fn write(&mut self, write: impl FnOnce(&mut LogWriter)) -> io::Result<()> {
        let Some(writer) = &mut self.writer else { return Ok(()) };
        write(writer);
        writer.flush().inspect_err(|_| self.writer = None)
    }

    pub(super) fn turn(&mut self, tick: Tick, turn: &[u8]) -> io::Result<()> {
        if self.extent.is_some_and(|had| tick < had.turns_end.next) { Ok(()) } else { self.write(|log| log.turn(turn)) }
    }

    pub(super) fn hash(&mut self, tick: Tick, hash: StateHash) -> io::Result<()> {
        if self.extent.is_some_and(|had| tick < had.hashes_end) {
            Ok(())
        } else {
            self.write(|log| log.hash(tick, hash))
        }
    }

    /// Gives the log's length after it, if it is written.
    pub(super) fn keyframe(&mut self, keyframe: &Keyframe) -> io::Result<Option<u64>> {
        if self.extent.is_some_and(|had| keyframe.checkpoint.next < had.turns_end.next) {
            return Ok(None);
        }
        self.write(|log| log.keyframe(keyframe))?;
        Ok(self.writer.as_ref().map(LogWriter::length))
    }

    /// Goes on from another state, and keeps what is there. It gives the log's length.
    pub(super) fn leap(&mut self, base: &Keyframe) -> io::Result<Option<u64>> {
        self.write(|log| log.base(base))?;
        self.stand_at(base.checkpoint);
        Ok(self.writer.as_ref().map(LogWriter::length))
    }

    /// Drops turns that the relay has lost, by cutting back to a keyframe or else to the header.
    pub(super) fn roll_back(&mut self, checkpoint: Checkpoint, length: Option<u64>) -> io::Result<()> {
        let Some(extent) = self.writer.take().and(self.extent) else { return Ok(()) };
        let length = length.unwrap_or(extent.header_length);
        cut(&self.path, length)?;
        self.writer = Some(LogWriter::resume(Box::new(self.file.clone()), checkpoint.chain, length));
        self.stand_at(checkpoint);
        Ok(())
    }

    /// Writes what is held back, and the end mark if the match has one. The file stays claimed until this is dropped.
    pub(super) fn close(&mut self, end: Option<MatchEnd>) -> io::Result<()> {
        let written = self.write(|log| match end {
            Some(end) => log.end(end),
            None => log.write_hashes(),
        });
        self.writer = None;
        written
    }

    fn stand_at(&mut self, checkpoint: Checkpoint) {
        self.extent = self.extent.map(|extent| Extent { turns_end: checkpoint, hashes_end: checkpoint.next, ..extent });
    }
}

/// Not every system lets a file that is open for appending be cut.
fn cut(path: &Path, length: u64) -> io::Result<()> {
    OpenOptions::new().write(true).open(path)?.set_len(length)
}

impl Drop for Journal {
    fn drop(&mut self) {
        if self.is_blank {
            let _ = std::fs::remove_file(&self.path);
        }
    }
}
