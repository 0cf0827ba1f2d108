//! `export`.

use std::io::{self, Write};
use std::path::Path;

use crate::cli::Export;
use crate::exit::{Exit, Outcome};
use crate::map::{self, Authored};
use crate::report::Report;

pub(crate) fn run(arguments: &Export) -> Outcome {
    let source = map::open(&arguments.map)?;
    let authored = Authored::read(&source, &arguments.map)?;
    let only = arguments.scene.as_deref().map(|id| super::choose_scene(authored.scenes(), Some(id))).transpose()?;
    let baked = authored.scenes().bake(&source, |scene| only.is_none_or(|only| only.id() == scene.id()));
    let baked = baked.ok_or_else(|| Exit::Fault.because(format!("{} cannot be rewritten", source.name())))?;
    let out = arguments.out.display();
    write_whole(&arguments.out, &baked)
        .map_err(|error| Exit::BadInput.because(format!("cannot write {out}: {error}")))?;
    Report::new(false).text(&format!(
        "Wrote {out}{}.",
        if baked == source.text() { ", unchanged: there is no conversation to bake" } else { "" }
    ));
    Ok(Exit::Success)
}

/// It may be the author's only copy, so it is replaced whole or not at all.
fn write_whole(path: &Path, text: &str) -> io::Result<()> {
    let existed = path.exists();
    // Making the file first gives it the usual permissions, and follows a link.
    let permissions = std::fs::OpenOptions::new().append(true).create(!existed).open(path)?.metadata()?.permissions();
    let path = path.canonicalize()?;
    if !path.is_file() {
        return std::fs::write(path, text);
    }
    let mut draft = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
    draft.write_all(text.as_bytes())?;
    draft.as_file().set_permissions(permissions)?;
    draft.as_file().sync_all()?;
    Ok(draft.persist(path).map(drop)?)
}
