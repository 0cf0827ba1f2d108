//! The relay's folder: for each match a log, and while it can be resumed, its secret.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use intercut_net::relay::{Recovery, set_aside};
use intercut_net::system::{make_private, try_lock};
use intercut_net::{LogReader, MatchId, MatchKeys};

use crate::disk::{Disk, Log};
use crate::identity::random;
use crate::{Config, RelayError};

const LOCK_FILE: &str = "lock";
pub(crate) const LOG: &str = "iclog";
pub(crate) const SECRET: &str = "secret";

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

    /// A new match's keys, which are on disk, and its empty log.
    pub(crate) fn create(&self) -> io::Result<(MatchKeys, Log)> {
        let entropy = random()?;
        let keys = MatchKeys::from_entropy(entropy);
        let log = File::create_new(self.path(keys.id(), LOG))?;
        write_private(&self.path(keys.id(), SECRET), &entropy).inspect_err(|_| self.discard(keys.id()))?;
        Ok((keys, self.disk.log(log)))
    }

    /// Removes a match that never began.
    pub(crate) fn discard(&self, id: MatchId) {
        self.retire(id);
        remove(&self.path(id, LOG));
    }

    /// The match will not be resumed.
    pub(crate) fn retire(&self, id: MatchId) {
        remove(&self.path(id, SECRET));
    }

    /// The matches that were running. One that cannot be read is left as it is, and the rest go on.
    pub(crate) fn unfinished(&self) -> io::Result<Vec<(MatchKeys, Recovery, Log)>> {
        let paths = fs::read_dir(&self.folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
        let recover = |path: PathBuf| {
            let found = self.recover(&path);
            found
                .inspect_err(
                    |error| tracing::error!(log = %path.with_extension(LOG).display(), %error, "cannot resume a match"),
                )
                .ok()
        };
        Ok(paths.into_iter().filter(|path| path.extension() == Some(SECRET.as_ref())).filter_map(recover).collect())
    }

    pub(crate) fn read(&self, id: MatchId) -> io::Result<Recovery> {
        let log = LogReader::new(File::open(self.path(id, LOG))?).map_err(io::Error::other)?;
        if log.match_id() == id { Recovery::read(log) } else { Err(io::Error::other("it is the log of another match")) }
    }

    fn recover(&self, secret: &Path) -> io::Result<(MatchKeys, Recovery, Log)> {
        let entropy = fs::read(secret)?.try_into().map_err(|_| io::Error::other("its secret is damaged"))?;
        let keys = MatchKeys::from_entropy(entropy);
        if self.path(keys.id(), SECRET) != secret {
            return Err(io::Error::other("its secret is damaged, or is that of another match"));
        }
        let (found, path) = (self.read(keys.id())?, self.path(keys.id(), LOG));
        if let Some(damage) = found.damage() {
            let copy = set_aside(&path)?;
            tracing::warn!(id = %keys.id(), damage, copy = %copy.display(), "the match goes on from before the damage in its log");
        }
        OpenOptions::new().write(true).open(&path)?.set_len(found.sound_length())?;
        Ok((keys, found, self.disk.log(OpenOptions::new().append(true).open(path)?)))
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
