//! A relay's log, in memory.

use std::io::{self, Write};
use std::sync::{Arc, Mutex};

/// Clones are handles to the same log.
#[derive(Clone, Default)]
pub struct Disk(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    bytes: Vec<u8>,
    capacity: Option<usize>,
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
        self.0.lock().unwrap().bytes.truncate(length);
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
