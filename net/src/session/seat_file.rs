//! The private file that takes a player back to their seat after a crash.
//!
//! It is locked while its session lives, so that a second player with the same name on the same machine gets a file
//! and a seat of their own. Each line is a word and a value, and lines are only ever added.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};
use std::time::Duration;

use data_encoding::HEXLOWER as HEX;
use intercut_sim::{PlayingId, SceneKey, Skips};

use super::spare_memory::SpareMemory;
use crate::Invite;
use crate::bytes::Reader;
use crate::invite::Ticket;
use crate::system::{make_private, try_lock};

const KEPT_FOR: Duration = Duration::from_secs(7 * 24 * 3600);

pub(super) struct SeatFile {
    path: PathBuf,
    file: Arc<File>,
    text: String,
}

/// Adds to a seat file from the network's thread, for as long as its session has it.
pub(super) struct SpareStore(Weak<File>);

impl SpareStore {
    /// A promise must outlast a power cut, so this waits for the disk.
    pub(super) fn store(&self, memory: &SpareMemory) -> io::Result<()> {
        let Some(file) = self.0.upgrade() else { return Ok(()) };
        (&*file).write_all(line("spare", &HEX.encode(&memory.encode())).as_bytes())?;
        file.sync_data()
    }
}

impl SeatFile {
    /// The file that this invite and name left behind, or else a new one.
    pub(super) fn open(folder: &Path, invite: &Invite, name: &str, log: Option<&Path>) -> io::Result<Self> {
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
                match Self::lock(path, false) {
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
        let likeliest = unused
            .into_iter()
            .max_by_key(|it| (log.is_some_and(|log| it.has_log(log)), it.values("host").count() == 0));
        let new = || {
            let mut made = (1..10_000).map(|number| Self::lock(folder.join(format!("{prefix}{number}.seat")), true));
            let is_taken =
                |error: &io::Error| matches!(error.kind(), io::ErrorKind::AlreadyExists | io::ErrorKind::WouldBlock);
            made.find(|made| !made.as_ref().is_err_and(is_taken)).unwrap_or(Err(io::ErrorKind::AlreadyExists.into()))
        };
        likeliest.map_or_else(new, Ok)
    }

    fn lock(path: PathBuf, is_new: bool) -> io::Result<Self> {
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
        Ok(Self { path, file: Arc::new(file), text: String::from_utf8_lossy(&bytes).into() })
    }

    /// Where the log goes if the player names none.
    pub(super) fn own_log(&self) -> PathBuf {
        self.path.with_extension("iclog")
    }

    pub(super) fn has_log(&self, path: &Path) -> bool {
        path == self.own_log() || self.values("log").any(|value| value == log_name(path))
    }

    pub(super) fn ticket(&self) -> Option<Ticket> {
        self.values("secret")
            .filter_map(|hex| Reader::whole(&HEX.decode(hex.as_bytes()).ok()?, Ticket::read).ok())
            .last()
    }

    pub(super) fn spare(&self) -> Option<SpareMemory> {
        self.values("spare")
            .filter_map(|hex| Reader::whole(&HEX.decode(hex.as_bytes()).ok()?, SpareMemory::read).ok())
            .last()
    }

    pub(super) fn spare_store(&self) -> SpareStore {
        SpareStore(Arc::downgrade(&self.file))
    }

    pub(super) fn skips(&self) -> Skips {
        let mut skips = Skips::new();
        for skip in self.values("skip") {
            match skip.split(' ').map(str::parse).collect::<Result<Vec<u32>, _>>().as_deref() {
                Ok(&[playing]) => _ = skips.insert(PlayingId::new(playing)),
                Ok(&[playing, scene]) => _ = skips.insert_scene(PlayingId::new(playing), SceneKey::from_bits(scene)),
                _ => {}
            }
        }
        skips
    }

    pub(super) fn note_host(&mut self) -> io::Result<()> {
        self.add("host", "yes")
    }

    pub(super) fn note_log(&mut self, path: &Path) -> io::Result<()> {
        if self.has_log(path) { Ok(()) } else { self.add("log", &log_name(path)) }
    }

    pub(super) fn note_ticket(&mut self, ticket: Ticket) -> io::Result<()> {
        if self.ticket() == Some(ticket) {
            Ok(())
        } else {
            self.add("secret", &HEX.encode(Ticket::put(&mut Vec::new(), ticket)))
        }
    }

    pub(super) fn note_skip(&mut self, playing: PlayingId, scene: Option<SceneKey>) -> io::Result<()> {
        self.add("skip", &scene.map_or(playing.to_string(), |scene| format!("{playing} {}", scene.to_bits())))
    }

    /// There is nothing to return to.
    pub(super) fn discard(mut self) {
        self.text.clear();
    }

    fn values<'a>(&'a self, word: &'a str) -> impl Iterator<Item = &'a str> {
        // A line that a crash cut short has no full stop.
        self.text.lines().filter_map(move |line| line.strip_prefix(word)?.strip_prefix(' ')?.strip_suffix('.'))
    }

    fn add(&mut self, word: &str, value: &str) -> io::Result<()> {
        let line = line(word, value);
        self.text += &line;
        self.file.write_all(line.as_bytes())
    }
}

impl Drop for SeatFile {
    fn drop(&mut self) {
        if self.text.is_empty() {
            let _ = fs::remove_file(&self.path);
        }
    }
}

fn line(word: &str, value: &str) -> String {
    format!("\n{word} {value}.")
}

/// Whether a file is named as ours are. No other is ever removed.
fn is_ours(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let stem = name.strip_suffix(".seat").or(name.strip_suffix(".iclog")).unwrap_or_default();
    let parts: Vec<_> = stem.split('-').collect();
    matches!(parts[..], [id, digest, _] if (id.len(), digest.len()) == (16, 12))
        && parts.concat().bytes().all(|byte| byte.is_ascii_hexdigit())
}

fn log_name(path: &Path) -> String {
    let whole = path.canonicalize().unwrap_or_else(|_| path.into());
    blake3::hash(whole.as_os_str().as_encoded_bytes()).to_hex().to_string()
}
