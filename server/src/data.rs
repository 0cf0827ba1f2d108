//! The relay's folder: for each match a log, and while it can be resumed, its secret.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use intercut_net::relay::{Recovery, Role, set_aside};
use intercut_net::system::{make_private, try_lock};
use intercut_net::{LogError, MatchId, MatchKeys};

use crate::disk::Disk;
use crate::log_file::Log;
use crate::{Config, RelayError};

const LOCK_FILE: &str = "lock";
pub(crate) const LOG: &str = "iclog";
pub(crate) const SECRET: &str = "secret";
/// The secret of a match that this relay began as the spare of.
pub(crate) const SPARE: &str = "spare";

/// A match that was running.
pub(crate) struct Unfinished {
    pub(crate) keys: MatchKeys,
    pub(crate) role: Role,
    pub(crate) found: Recovery,
    pub(crate) log: Arc<Log>,
}

pub(crate) struct Data {
    folder: PathBuf,
    pub(crate) disk: Disk,
    _lock: File,
}

impl Data {
    pub(crate) fn open(folder: &Path, config: &Config) -> Result<Self, RelayError> {
        let open = || {
            fs::create_dir_all(folder)?;
            let lock = OpenOptions::new().write(true).create(true).truncate(false).open(folder.join(LOCK_FILE))?;
            if !try_lock(&lock)? {
                return Err(io::Error::other("another relay is using it"));
            }
            Ok(Self { folder: folder.into(), disk: Disk::watch(folder, config)?, _lock: lock })
        };
        open().map_err(|error| RelayError::Data(folder.into(), error))
    }

    pub(crate) fn path(&self, id: MatchId, extension: &str) -> PathBuf {
        self.folder.join(format!("{id}.{extension}"))
    }

    /// Puts a new match's secret on disk, and gives its empty log.
    pub(crate) fn create(&self, secret: [u8; 32], role: Role) -> io::Result<Arc<Log>> {
        let id = MatchKeys::from_entropy(secret).id();
        let create = || {
            let file = OpenOptions::new().read(true).append(true).create_new(true).open(self.path(id, LOG))?;
            let path = self.path(id, if role == Role::Standby { SPARE } else { SECRET });
            write_private(&path, &secret).inspect_err(|_| self.discard(id))?;
            io::Result::Ok(self.disk.log(file))
        };
        let log = create().inspect_err(|error| {
            // That one says nothing of the folder.
            if error.kind() != io::ErrorKind::AlreadyExists {
                self.disk.usage.note_fault(error);
            }
        })?;
        self.disk.keep_synced(log.clone());
        Ok(log)
    }

    /// Removes a match that never began, or a copy that is no longer needed.
    pub(crate) fn discard(&self, id: MatchId) {
        self.retire(id);
        remove(&self.path(id, LOG));
    }

    /// The match will not be resumed.
    pub(crate) fn retire(&self, id: MatchId) {
        remove(&self.path(id, SECRET));
        remove(&self.path(id, SPARE));
    }

    pub(crate) fn can_resume(&self, id: MatchId) -> io::Result<bool> {
        Ok(self.path(id, SECRET).try_exists()? || self.path(id, SPARE).try_exists()?)
    }

    /// The matches that were running. One that cannot be read is left as it is, and the rest go on.
    pub(crate) fn unfinished(&self) -> io::Result<Vec<Unfinished>> {
        let paths = fs::read_dir(&self.folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
        let recover = |path: PathBuf| {
            let found = self.recover(&path);
            found
                .inspect_err(
                    |error| tracing::error!(log = %path.with_extension(LOG).display(), %error, "cannot resume a match"),
                )
                .ok()
        };
        let is_secret = |path: &PathBuf| path.extension().is_some_and(|it| it == SECRET || it == SPARE);
        Ok(paths.into_iter().filter(is_secret).filter_map(recover).collect())
    }

    pub(crate) fn read(&self, id: MatchId) -> io::Result<Recovery> {
        read(id, self.disk.log(File::open(self.path(id, LOG))?))
    }

    fn recover(&self, secret: &Path) -> io::Result<Unfinished> {
        let entropy = fs::read(secret)?.try_into().map_err(|_| io::Error::other("its secret is damaged"))?;
        let keys = MatchKeys::from_entropy(entropy);
        let role = match secret {
            _ if secret == self.path(keys.id(), SECRET) => Role::Serving,
            _ if secret == self.path(keys.id(), SPARE) => Role::Standby,
            _ => return Err(io::Error::other("its secret is damaged, or is that of another match")),
        };
        let path = self.path(keys.id(), LOG);
        let log = self.disk.log(OpenOptions::new().read(true).append(true).open(&path)?);
        let found = read(keys.id(), log.clone())?;
        if let Some(damage) = found.damage() {
            let copy = set_aside(&path)?;
            tracing::warn!(id = %keys.id(), damage, copy = %copy.display(), "the match goes on from before the damage in its log");
        }
        OpenOptions::new().write(true).open(&path)?.set_len(found.sound_length())?;
        self.disk.keep_synced(log.clone());
        Ok(Unfinished { keys, role, found, log })
    }
}

fn read(id: MatchId, log: Arc<Log>) -> io::Result<Recovery> {
    match Recovery::of_file(log) {
        Ok(found) if found.match_id() == id => Ok(found),
        Ok(_) => Err(io::Error::other("it is the log of another match")),
        Err(LogError::Io(error)) => Err(error),
        Err(error) => Err(io::Error::other(error)),
    }
}

/// A file that stays costs only room, or a resumed match that nobody comes to, so a failure is only logged.
pub(crate) fn remove(path: &Path) -> bool {
    match fs::remove_file(path) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => {
            tracing::warn!(file = %path.display(), %error, "cannot remove a file");
            false
        }
        _ => true,
    }
}

/// Writes a whole file or none of it, for its owner's eyes only.
pub(crate) fn write_private(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    make_private(file.path())?;
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    file.persist(path)?;
    // The new name too must outlast a power cut. Windows cannot sync a folder.
    if cfg!(unix) { File::open(folder.join("."))?.sync_all() } else { Ok(()) }
}
