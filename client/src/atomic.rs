//! Writes an author's files.

use std::io::{self, Write};
use std::path::Path;

/// It may be the author's only copy, so it is replaced whole or not at all.
pub(crate) fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let existed = path.exists();
    // Making the file first gives it the usual permissions, and follows a link.
    let permissions = std::fs::OpenOptions::new().append(true).create(!existed).open(path)?.metadata()?.permissions();
    if !path.is_file() {
        return std::fs::write(path, bytes);
    }
    let path = path.canonicalize()?;
    let mut draft = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
    draft.write_all(bytes)?;
    draft.as_file().set_permissions(permissions)?;
    draft.as_file().sync_all()?;
    Ok(draft.persist(path).map(drop)?)
}
