//! What differs between operating systems: locks, private files and timers. It is for `intercut-server` too, and is no
//! part of the API.

#[cfg(windows)]
mod windows;

use std::fs::{File, TryLockError};
use std::io;
use std::path::Path;

/// Takes a file's lock, and says whether it was free. On a file system that has no locks, it always is. The lock keeps
/// out only those who ask for it too, so anyone can still read the file.
pub fn try_lock(file: &File) -> io::Result<bool> {
    #[cfg(windows)]
    let locked = windows::try_lock(file);
    #[cfg(not(windows))]
    let locked = file.try_lock();
    match locked {
        Ok(()) => Ok(true),
        Err(TryLockError::WouldBlock) => Ok(false),
        Err(TryLockError::Error(error)) if error.kind() == io::ErrorKind::Unsupported => Ok(true),
        Err(TryLockError::Error(error)) => Err(error),
    }
}

/// Keeps other users out of a new file, before a secret goes into it. On Unix, its mode has done so since it was made.
pub fn make_private(path: &Path) -> io::Result<()> {
    #[cfg(windows)]
    return windows::make_private(path);
    #[cfg(not(windows))]
    {
        let _ = path;
        Ok(())
    }
}

/// While it lives, timers fire within a millisecond. On Windows they otherwise tick every 15.6 ms, so that most turns
/// would be sealed late and get no copies.
pub struct FineTimers(());

impl FineTimers {
    /// Asks for them.
    pub fn request() -> Self {
        #[cfg(windows)]
        windows::set_fine_timers(true);
        Self(())
    }
}

#[cfg(windows)]
impl Drop for FineTimers {
    fn drop(&mut self) {
        windows::set_fine_timers(false);
    }
}
