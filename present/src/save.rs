//! Saves a file that a person keeps: a map, a translation, their settings.

use std::fs::OpenOptions;
use std::io::{self, Write};
use std::path::Path;

use atomic_write_file::AtomicWriteFile;

/// Leaves the old file or the new one, whenever it is stopped. Otherwise it acts as a plain write does: it follows a
/// link, refuses a read-only file, and writes through to a device or a pipe.
pub fn save_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut path = path.to_owned();
    if path.exists() {
        let mut old = OpenOptions::new().append(true).open(&path)?;
        if !path.is_file() {
            return old.write_all(bytes);
        }
        path = path.canonicalize()?;
    }
    let mut file = AtomicWriteFile::open(path)?;
    file.write_all(bytes)?;
    file.commit()
}
