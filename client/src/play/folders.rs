//! Where the user's own files are kept.

use std::path::PathBuf;

use directories::ProjectDirs;

fn ours() -> Option<ProjectDirs> {
    ProjectDirs::from("", "", "intercut")
}

pub(crate) fn settings() -> Option<PathBuf> {
    Some(ours()?.config_dir().join("settings.toml"))
}

/// For seats' secrets, and the logs that players return from.
pub(crate) fn state() -> Option<PathBuf> {
    let ours = ours()?;
    Some(ours.state_dir().unwrap_or(ours.data_local_dir()).join("seats"))
}
