//! The private text that takes a player back to their seat after a crash. Each line is a word and a value, and lines are
//! only ever added.

use std::io;
use std::panic::RefUnwindSafe;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};

use data_encoding::HEXLOWER as HEX;
use intercut_sim::{PlayingId, SceneKey, Skips};

use super::spare_memory::SpareMemory;
use crate::bytes::Reader;
use crate::invite::Ticket;

/// Where a seat's text is kept: in a file, or in a browser's storage. It is no part of the API.
pub trait SeatStore: Send + Sync + RefUnwindSafe {
    /// Adds to it.
    fn append(&self, text: &str) -> io::Result<()>;

    /// Waits until what was added would outlast a power cut.
    fn sync(&self) -> io::Result<()>;

    /// There is nothing to return to.
    fn remove(&self);
}

pub(super) struct SeatFile {
    store: Arc<dyn SeatStore>,
    text: String,
    /// Where the log goes if the player names none.
    pub(super) own_log: Option<PathBuf>,
}

/// Adds to a seat file from the network's thread, for as long as its session has it.
pub(super) struct SpareStore(Weak<dyn SeatStore>);

impl SpareStore {
    /// A promise must outlast a power cut, so this waits for the disk.
    pub(super) fn store(&self, memory: &SpareMemory) -> io::Result<()> {
        let Some(store) = self.0.upgrade() else { return Ok(()) };
        store.append(&line("spare", &HEX.encode(&memory.encode())))?;
        store.sync()
    }
}

impl SeatFile {
    pub(super) fn new(store: Arc<dyn SeatStore>, text: String, own_log: Option<PathBuf>) -> Self {
        Self { store, text, own_log }
    }

    pub(super) fn has_log(&self, path: &Path) -> bool {
        Some(path) == self.own_log.as_deref() || self.values("log").any(|value| value == log_name(path))
    }

    pub(super) fn is_hosts(&self) -> bool {
        self.values("host").next().is_some()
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
        SpareStore(Arc::downgrade(&self.store))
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
        self.store.append(&line)
    }
}

impl Drop for SeatFile {
    fn drop(&mut self) {
        if self.text.is_empty() {
            self.store.remove();
        }
    }
}

fn line(word: &str, value: &str) -> String {
    format!("\n{word} {value}.")
}

fn log_name(path: &Path) -> String {
    let whole = path.canonicalize().unwrap_or_else(|_| path.into());
    blake3::hash(whole.as_os_str().as_encoded_bytes()).to_hex().to_string()
}
