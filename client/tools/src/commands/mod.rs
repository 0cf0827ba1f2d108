//! One module for each command.

pub(crate) mod check;
pub(crate) mod diff;
pub(crate) mod export;
#[cfg(feature = "window")]
pub(crate) mod fit;
#[cfg(feature = "window")]
mod footage;
pub(crate) mod import;
pub(crate) mod inspect;
mod reel;
#[cfg(feature = "window")]
pub(crate) mod render;
pub(crate) mod schema;
#[cfg(feature = "window")]
mod storyboard;
pub(crate) mod track;
pub mod verify;

use std::path::Path;

use indicatif::{ProgressBar, ProgressStyle};
use intercut_present::read::{Names, Source};
use intercut_present::{Scene, Scenes};

use crate::output::{Exit, Failure, plain};

/// The scene that `--scene` names, in any case. A map's only scene needs no naming.
fn choose_scene<'a>(scenes: &'a Scenes, id: Option<&str>) -> Result<&'a Scene, Failure> {
    let ids: Names = scenes.iter().map(Scene::id).collect();
    let index = id.map_or((ids.spellings().len() == 1).then_some(0), |id| ids.find(id));
    index.and_then(|index| scenes.iter().nth(index)).ok_or_else(|| {
        Exit::BadInput.because(match id {
            Some(id) => format!("the map has no scene named `{id}`. {}", ids.advice(id)),
            None => format!("name a scene with --scene. {}", ids.advice("")),
        })
    })
}

/// In lower case, or empty.
fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Fails if the file holds anything else, which may be someone's own work.
fn refuse_to_replace(path: &Path, bytes: &[u8]) -> Result<(), Failure> {
    let is_same_text = || Source::open(path).is_ok_and(|there| there.text().as_bytes() == bytes);
    if path.is_file() && !is_same_text() && !std::fs::read(path).is_ok_and(|there| there.is_empty() || there == bytes) {
        return Err(Exit::BadInput.because(format!("{} exists. Add --force to replace it", path.display())));
    }
    Ok(())
}

fn write(path: &Path, bytes: &[u8]) -> Result<(), Failure> {
    let written = intercut_present::save_file(path, bytes);
    written.map_err(|error| Exit::BadInput.because(format!("cannot write {}: {error}", path.display())))
}

/// A bar on standard error, if that is a terminal. `count` is a template for how far it has got.
fn progress_bar(length: u64, count: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(&format!("{{wide_bar}} {count}, {{eta}} left"));
    ProgressBar::new(length).with_style(style.expect("the template is ours"))
}

fn warn(message: &str) {
    eprintln!("warning: {}", plain(message));
}

#[cfg(feature = "window")]
fn assets_folder(folder: &Path) -> Result<crate::assets::AssetFolder, Failure> {
    if !folder.is_dir() {
        return Err(Exit::BadInput.because(format!("--assets must be a folder, and {} is none", folder.display())));
    }
    Ok(crate::assets::AssetFolder::new(Some(folder), None))
}
