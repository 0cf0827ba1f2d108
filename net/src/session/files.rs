//! A session's files: the log, and the seat's secret.

use std::io;
use std::path::Path;

use super::journal::Journal;
use super::recovered_log::RecoveredLog;
use super::seat_file::SeatFile;
use super::{Options, SessionError, seat_folder};
use crate::{Invite, MatchEnd};

/// A failure of the log that the player asked for ends the session. A failure in the state folder is only told.
#[derive(Default)]
pub(super) struct Files {
    journal: Option<Journal>,
    is_log_asked_for: bool,
    pub(super) seat_file: Option<SeatFile>,
    /// A failure that has yet to be told.
    pub(super) trouble: Option<String>,
}

impl Files {
    /// A host has no invite yet, and [opens its seat file](Self::open_seat_file) later.
    pub(super) fn open(
        options: &Options,
        invite: Option<&Invite>,
    ) -> Result<(Self, Option<RecoveredLog>), SessionError> {
        let mut files = Self { is_log_asked_for: options.log.is_some(), ..Self::default() };
        let recovered_log = invite.and_then(|invite| files.open_seat_file(options, invite));
        let Some(path) = &options.log else { return Ok((files, recovered_log)) };
        let is_own = files.seat_file.as_ref().is_some_and(|seat_file| seat_file.has_log(path));
        let (journal, recovered_log) = Journal::claim(path.clone(), invite.filter(|_| is_own).map(Invite::match_id))?;
        files.journal = Some(journal);
        Ok((files, recovered_log))
    }

    /// Also claims the log beside it, if the player has named none.
    pub(super) fn open_seat_file(&mut self, options: &Options, invite: &Invite) -> Option<RecoveredLog> {
        if let Some((store, text)) = options.seat_store.clone() {
            self.seat_file = Some(SeatFile::new(store, text, None));
            return None;
        }
        let folder = options.state.as_ref()?;
        let seat_file = seat_folder::open(folder, invite, &options.name, options.log.as_deref());
        self.seat_file =
            seat_file.map_err(|error| self.trouble = Some(format!("cannot use {}: {error}", folder.display()))).ok();
        let path = self.seat_file.as_ref().filter(|_| !self.is_log_asked_for)?.own_log.clone()?;
        let claimed = Journal::claim(path, Some(invite.match_id()));
        let (journal, recovered_log) = claimed.map_err(|error| self.trouble = Some(error.to_string())).ok()?;
        self.journal = Some(journal);
        recovered_log
    }

    pub(super) fn log_path(&self) -> Option<&Path> {
        self.journal.as_ref().map(Journal::path)
    }

    pub(super) fn log<T: Default>(
        &mut self,
        write: impl FnOnce(&mut Journal) -> io::Result<T>,
    ) -> Result<T, SessionError> {
        let Some(journal) = &mut self.journal else { return Ok(T::default()) };
        match write(journal).map_err(|error| SessionError::log(journal.path(), &error)) {
            Err(error) if !self.is_log_asked_for => {
                self.trouble = Some(error.to_string());
                Ok(T::default())
            }
            written => written,
        }
    }

    pub(super) fn note(&mut self, write: impl FnOnce(&mut SeatFile) -> io::Result<()>) {
        if let Some(Err(error)) = self.seat_file.as_mut().map(write) {
            self.trouble = Some(format!("cannot save the seat's secret or its skips: {error}"));
        }
    }

    /// Closes the log. After the match's end, only a log that was asked for or that holds a desync is kept.
    pub(super) fn close(&mut self, end: Option<MatchEnd>, had_desync: bool) -> Result<(), SessionError> {
        let closed = self.log(|journal| journal.close(end));
        if end.is_some() {
            if let Some(seat_file) = self.seat_file.take() {
                seat_file.discard();
            }
            if let Some(journal) = self.journal.take_if(|_| !self.is_log_asked_for && !had_desync) {
                let _ = std::fs::remove_file(journal.path());
            }
        }
        closed
    }
}
