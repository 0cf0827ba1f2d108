//! A relay's log as a file that can be read back, and that says how much of it would outlast a power cut.

use std::io::{self, Read, Write};
use std::sync::Arc;

/// With one, a match keeps only its latest turns in memory, and can have a spare.
pub trait LogFile: Send + Sync {
    /// Adds bytes at the end, and says how many it took.
    fn append(&self, bytes: &[u8]) -> io::Result<usize>;

    /// Reads from an offset, and says how many bytes there were.
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<usize>;

    /// How much of it is on the disk for good. That must catch up about once a second.
    fn synced(&self) -> u64;

    /// Asks for it to catch up at once, and does not wait.
    fn sync_soon(&self);

    /// Whether anyone could replay it afterwards, so that keyframes are worth their room.
    fn is_kept(&self) -> bool {
        true
    }
}

/// Reads on from an offset, and writes at the end.
pub(super) struct Cursor(pub(super) Arc<dyn LogFile>, pub(super) u64);

impl Read for Cursor {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.0.read_at(self.1, buffer)?;
        self.1 += count as u64;
        Ok(count)
    }
}

impl Write for Cursor {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.append(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
