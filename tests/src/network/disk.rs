//! A relay's log, in memory.

use std::io::{self, Read, Write};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use intercut_net::relay::LogFile;

const SYNC_EVERY: Duration = Duration::from_secs(1);
const SYNC_TAKES: Duration = Duration::from_millis(15);

/// Clones are handles to the same log.
#[derive(Clone, Default)]
pub struct Disk(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    bytes: Vec<u8>,
    capacity: Option<usize>,
    synced: usize,
    /// When the next sync begins, and the length and the end of one that has.
    sync_at: Duration,
    syncing: Option<(usize, Duration)>,
}

impl Disk {
    /// What has been written.
    pub fn bytes(&self) -> Vec<u8> {
        self.0.lock().unwrap().bytes.clone()
    }

    /// How much that is.
    pub fn length(&self) -> usize {
        self.0.lock().unwrap().bytes.len()
    }

    /// Leaves room for so many more bytes, which may end inside a record, or for any number.
    pub fn set_room(&self, room: Option<usize>) {
        let state = &mut *self.0.lock().unwrap();
        state.capacity = room.map(|room| state.bytes.len() + room);
    }

    /// Loses all but the first bytes, as a power cut does.
    pub fn cut(&self, length: usize) {
        let state = &mut *self.0.lock().unwrap();
        state.bytes.truncate(length);
        state.synced = state.synced.min(length);
        state.syncing = None;
    }

    pub(super) fn step(&self, now: Duration) {
        let state = &mut *self.0.lock().unwrap();
        if let Some((length, _)) = state.syncing.take_if(|(_, end)| now >= *end) {
            state.synced = length;
        }
        if state.syncing.is_none() && now >= state.sync_at {
            state.syncing = Some((state.bytes.len(), now + SYNC_TAKES));
            state.sync_at = now + SYNC_EVERY;
        }
    }
}

impl LogFile for Disk {
    fn append(&self, bytes: &[u8]) -> io::Result<usize> {
        self.clone().write(bytes)
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.lock().unwrap().bytes.get(offset as usize..).unwrap_or_default().read(buffer)
    }

    fn synced(&self) -> u64 {
        self.0.lock().unwrap().synced as u64
    }

    fn sync_soon(&self) {
        self.0.lock().unwrap().sync_at = Duration::ZERO;
    }
}

impl Write for Disk {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let state = &mut *self.0.lock().unwrap();
        match state.capacity.map_or(bytes.len(), |capacity| capacity.saturating_sub(state.bytes.len())) {
            0 => Err(io::ErrorKind::StorageFull.into()),
            room => state.bytes.write(&bytes[..bytes.len().min(room)]),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
