//! A session's files: the log, and the seat's secret.

use std::io;
use std::path::Path;

use super::journal::Journal;
use super::locker::Locker;
use super::memory::Memory;
use super::{Options, SessionError};
use crate::{Invite, MatchEnd};

/// A failure of the log that the player asked for ends the session. A failure in the state folder is only told.
#[derive(Default)]
pub(super) struct Files {
    journal: Option<Journal>,
    is_log_asked_for: bool,
    pub(super) locker: Option<Locker>,
    /// A failure that has yet to be told.
    pub(super) trouble: Option<String>,
}

impl Files {
    /// A host has no invite yet, and [opens its locker](Self::open_locker) later.
    pub(super) fn open(options: &Options, invite: Option<&Invite>) -> Result<(Self, Option<Memory>), SessionError> {
        let mut files = Self { is_log_asked_for: options.log.is_some(), ..Self::default() };
        let memory = invite.and_then(|invite| files.open_locker(options, invite));
        let Some(path) = &options.log else { return Ok((files, memory)) };
        let is_own = files.locker.as_ref().is_some_and(|locker| locker.has_log(path));
        let (journal, memory) = Journal::claim(path.clone(), invite.filter(|_| is_own).map(Invite::match_id))?;
        files.journal = Some(journal);
        Ok((files, memory))
    }

    /// Also claims the log beside it, if the player has named none.
    pub(super) fn open_locker(&mut self, options: &Options, invite: &Invite) -> Option<Memory> {
        let folder = options.state.as_ref()?;
        let locker = Locker::open(folder, invite, &options.name, options.log.as_deref());
        self.locker =
            locker.map_err(|error| self.trouble = Some(format!("cannot use {}: {error}", folder.display()))).ok();
        let path = self.locker.as_ref().filter(|_| !self.is_log_asked_for)?.own_log();
        let claimed = Journal::claim(path, Some(invite.match_id()));
        let (journal, memory) = claimed.map_err(|error| self.trouble = Some(error.to_string())).ok()?;
        self.journal = Some(journal);
        memory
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

    pub(super) fn note(&mut self, write: impl FnOnce(&mut Locker) -> io::Result<()>) {
        if let Some(Err(error)) = self.locker.as_mut().map(write) {
            self.trouble = Some(format!("cannot save the seat's secret or its skips: {error}"));
        }
    }

    /// Closes the log. After the match's end, only a log that was asked for or that holds a desync is kept.
    pub(super) fn close(&mut self, end: Option<MatchEnd>, had_desync: bool) -> Result<(), SessionError> {
        let closed = self.log(|journal| journal.close(end));
        if end.is_some() {
            self.locker.take().into_iter().for_each(Locker::discard);
            if let Some(journal) = self.journal.take_if(|_| !self.is_log_asked_for && !had_desync) {
                let _ = std::fs::remove_file(journal.path());
            }
        }
        closed
    }
}
