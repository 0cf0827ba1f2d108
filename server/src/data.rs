//! The relay's folder: for each match a log, and while it can be resumed, its secret.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use intercut_net::relay::{Recovery, set_aside};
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
            let lock = OpenOptions::new().append(true).create(true).open(folder.join(LOCK_FILE))?;
            if let Err(TryLockError::WouldBlock) = lock.try_lock() {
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
        let _ = fs::remove_file(self.path(id, LOG));
    }

    /// The match will not be resumed.
    pub(crate) fn retire(&self, id: MatchId) {
        let _ = fs::remove_file(self.path(id, SECRET));
    }

    /// The matches that were running. One that cannot be read is left as it is, and the rest go on.
    pub(crate) fn unfinished(&self) -> io::Result<Vec<(MatchKeys, Recovery, Log)>> {
        let paths = fs::read_dir(&self.folder)?.flatten().map(|entry| entry.path());
        let recover = |path: PathBuf| {
            let found = self.recover(&path);
            found
                .inspect_err(
                    |error| tracing::error!(log = %path.with_extension(LOG).display(), %error, "cannot resume a match"),
                )
                .ok()
        };
        Ok(paths.filter(|path| path.extension() == Some(SECRET.as_ref())).filter_map(recover).collect())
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

/// Writes a whole file or none of it, for its owner's eyes only.
pub(crate) fn write_private(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let draft = path.with_extension("new");
    let mut options = OpenOptions::new();
    options.write(true).create(true).truncate(true);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let mut file = options.open(&draft)?;
    file.write_all(bytes).and_then(|()| file.sync_all()).inspect_err(|_| _ = fs::remove_file(&draft))?;
    fs::rename(draft, path)?;
    // The new names must outlast a power cut too. Not every system can sync a folder.
    let _ = path.parent().map(|folder| File::open(folder)?.sync_all());
    Ok(())
}
