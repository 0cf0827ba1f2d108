//! Where the user's own files are kept.

use std::path::PathBuf;

use directories::ProjectDirs;

fn ours() -> Option<ProjectDirs> {
    ProjectDirs::from("", "", "intercut")
}

pub(crate) fn settings() -> Option<PathBuf> {
    Some(ours()?.config_dir().join("settings.toml"))
}
