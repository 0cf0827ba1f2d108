//! A player's `--assets` folder, or the folder `assets` beside a page.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use crate::files;
use crate::model::ModelFile;
use crate::output::Report;

type OpenedModel = Result<Arc<ModelFile>, String>;

/// Its copies share what they have told of.
#[derive(Clone, Default)]
pub struct AssetFolder {
    folder: Option<PathBuf>,
    /// What the player gave as `--lang`.
    language: Option<String>,
    told_of: Arc<Mutex<HashSet<String>>>,
    /// An editor asks for the same models after every change.
    models: Arc<Mutex<HashMap<String, OpenedModel>>>,
}

impl AssetFolder {
    pub fn new(folder: Option<&Path>, language: Option<&str>) -> Self {
        Self { folder: folder.map(Into::into), language: language.map(Into::into), ..Self::default() }
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        if cfg!(target_family = "wasm") {
            return self.find(name).is_ok();
        }
        self.folder.as_ref().is_some_and(|folder| folder.join(name).exists())
    }

    pub(crate) fn is_given(&self) -> bool {
        self.folder.is_some()
    }

    /// The names of its files that end in one of these, and of those up to two folders down.
    pub(crate) fn list(&self, extensions: &[&str]) -> Vec<String> {
        const MOST: usize = 5000;
        let (mut names, mut folders) =
            (Vec::new(), Vec::from_iter(self.folder.clone().map(|top| (top, String::new()))));
        while let Some((folder, prefix)) = folders.pop().filter(|_| names.len() < MOST) {
            for entry in std::fs::read_dir(folder).into_iter().flatten().flatten() {
                let name = format!("{prefix}{}", entry.file_name().to_string_lossy());
                if entry.path().is_dir() {
                    folders.extend((prefix.matches('/').count() < 2).then(|| (entry.path(), name + "/")));
                } else if name
                    .rsplit_once('.')
                    .is_some_and(|(_, end)| extensions.contains(&end.to_lowercase().as_str()))
                {
                    names.push(name);
                }
            }
        }
        names.sort();
        names
    }

    /// Where a file is, or why it cannot be had.
    pub(crate) fn find(&self, name: &str) -> Result<PathBuf, String> {
        if cfg!(target_family = "wasm") {
            let length = files::length(Path::new(name));
            return length.map(|_| name.into()).map_err(|_| "it is not in the page's assets folder".into());
        }
        let folder = self.folder.as_ref().ok_or("no --assets folder was given")?;
        let missing = |error| format!("cannot open it in {}: {error}", folder.display());
        let path = folder.join(name).canonicalize().map_err(missing)?;
        // The name comes from the host, so not even a link may lead it out of the folder.
        if !path.starts_with(folder.canonicalize().map_err(missing)?) || !path.is_file() {
            return Err("it is not a file inside the --assets folder".into());
        }
        Ok(path)
    }

    /// A glTF file, or why it cannot be used.
    pub fn model(&self, name: &str) -> OpenedModel {
        let mut models = self.models.lock().unwrap_or_else(PoisonError::into_inner);
        models.entry(name.into()).or_insert_with(|| ModelFile::open(&self.find(name)?).map(Arc::new)).clone()
    }

    /// The name of a voice's recording in the player's language, or in that of the scene's text, or else the plain one.
    pub(crate) fn voice(&self, name: &str, shown_in: Option<&str>) -> String {
        let mut dubbed = self.language.as_deref().into_iter().chain(shown_in).map(|folder| format!("{folder}/{name}"));
        dubbed.find(|name| self.has(name)).unwrap_or_else(|| name.into())
    }

    /// Gives a notice, unless there has been one about this file.
    pub fn tell(&self, name: &str, notice: &str) {
        if self.told_of.lock().unwrap_or_else(PoisonError::into_inner).insert(name.into()) {
            Report::new(false).notice(notice);
        }
    }
}
