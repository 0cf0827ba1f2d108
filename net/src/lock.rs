//! Keeps two processes from writing one file.

use std::fs::{File, TryLockError};
use std::io;

/// Takes a file's lock, and says whether it was free. On a file system that has no locks, it always is.
pub fn try_lock(file: &File) -> io::Result<bool> {
    match file.try_lock() {
        Ok(()) => Ok(true),
        Err(TryLockError::WouldBlock) => Ok(false),
        Err(TryLockError::Error(error)) if error.kind() == io::ErrorKind::Unsupported => Ok(true),
        Err(TryLockError::Error(error)) => Err(error),
    }
}
