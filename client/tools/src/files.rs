//! The bytes of pictures and models: on disk, or among those that a page has fetched.

use std::io::{self, BufRead, Seek};
use std::path::Path;

#[cfg(not(target_family = "wasm"))]
pub(crate) fn length(path: &Path) -> io::Result<u64> {
    let metadata = path.metadata()?;
    metadata.is_file().then_some(metadata.len()).ok_or_else(|| io::Error::other("it is not a file"))
}

#[cfg(not(target_family = "wasm"))]
pub(crate) fn open(path: &Path) -> io::Result<impl BufRead + Seek + use<>> {
    std::fs::File::open(path).map(io::BufReader::new)
}

#[cfg(target_family = "wasm")]
pub(crate) fn length(path: &Path) -> io::Result<u64> {
    crate::browser::asset_length(&path.to_string_lossy()).map(u64::from).ok_or(io::ErrorKind::NotFound.into())
}

#[cfg(target_family = "wasm")]
pub(crate) fn open(path: &Path) -> io::Result<impl BufRead + Seek + use<>> {
    crate::browser::asset(&path.to_string_lossy()).map(io::Cursor::new).ok_or(io::ErrorKind::NotFound.into())
}

pub(crate) fn read(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    io::Read::read_to_end(&mut open(path)?, &mut bytes).map(|_| bytes)
}
