//! The folder of the files that take players back to their seats.
//!
//! A file is locked while its session lives, so that a second player with the same name on the same machine gets a file
//! and a seat of their own.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::seat_file::{SeatFile, SeatStore};
use crate::Invite;
use crate::system::{make_private, try_lock};

const KEPT_FOR: Duration = Duration::from_secs(7 * 24 * 3600);

struct LockedFile {
    path: PathBuf,
    file: File,
}

impl SeatStore for LockedFile {
    fn append(&self, text: &str) -> io::Result<()> {
        (&self.file).write_all(text.as_bytes())
    }

    fn sync(&self) -> io::Result<()> {
        self.file.sync_data()
    }

    fn remove(&self) {
        let _ = fs::remove_file(&self.path);
    }
}

/// The file that this invite and name left behind, or else a new one.
pub(super) fn open(folder: &Path, invite: &Invite, name: &str, log: Option<&Path>) -> io::Result<SeatFile> {
    fs::create_dir_all(folder)?;
    let digest = blake3::Hasher::new().update(&invite.key.0).update(name.as_bytes()).finalize();
    let prefix = format!("{}-{}-", invite.id, &digest.to_hex()[..12]);
    let mut unused = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if !is_ours(&path) {
            continue;
        }
        let age = path.metadata().and_then(|it| it.modified()).ok().and_then(|time| time.elapsed().ok());
        if path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(&prefix)) {
            if path.extension() != Some("seat".as_ref()) {
                continue;
            }
            match lock(path, false) {
                Ok(file) => unused.push(file),
                // Another session has it, or has just finished with it.
                Err(error) if matches!(error.kind(), io::ErrorKind::WouldBlock | io::ErrorKind::NotFound) => {}
                // To pass over it would cost its player their seat without a word.
                Err(error) => return Err(error),
            }
        } else if age.is_some_and(|age| age > KEPT_FOR) {
            // Tidying is no reason to keep anyone out of a match.
            let _ = fs::remove_file(path);
        }
    }
    let likeliest = unused.into_iter().max_by_key(|it| (log.is_some_and(|log| it.has_log(log)), !it.is_hosts()));
    let new = || {
        let mut made = (1..10_000).map(|number| lock(folder.join(format!("{prefix}{number}.seat")), true));
        let is_taken =
            |error: &io::Error| matches!(error.kind(), io::ErrorKind::AlreadyExists | io::ErrorKind::WouldBlock);
        made.find(|made| !made.as_ref().is_err_and(is_taken)).unwrap_or(Err(io::ErrorKind::AlreadyExists.into()))
    };
    likeliest.map_or_else(new, Ok)
}

fn lock(path: PathBuf, is_new: bool) -> io::Result<SeatFile> {
    let mut options = OpenOptions::new();
    options.read(true).append(true).create_new(is_new);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let (mut file, mut bytes) = (options.open(&path)?, Vec::new());
    if !try_lock(&file)? {
        return Err(io::ErrorKind::WouldBlock.into());
    }
    if is_new {
        make_private(&path)?;
    }
    (&mut file).take(1 << 20).read_to_end(&mut bytes)?;
    let own_log = path.with_extension("iclog");
    Ok(SeatFile::new(Arc::new(LockedFile { path, file }), String::from_utf8_lossy(&bytes).into(), Some(own_log)))
}

/// Whether a file is named as ours are. No other is ever removed.
fn is_ours(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let stem = name.strip_suffix(".seat").or(name.strip_suffix(".iclog")).unwrap_or_default();
    let parts: Vec<_> = stem.split('-').collect();
    matches!(parts[..], [id, digest, _] if (id.len(), digest.len()) == (16, 12))
        && parts.concat().bytes().all(|byte| byte.is_ascii_hexdigit())
}
