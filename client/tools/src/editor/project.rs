//! What the text comes to: a map that loads, or else its errors, and what `check` finds in it.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use intercut_present::read::{Finding, Findings, Names, Source};
use intercut_sim::SetupError;

use super::any_game::AnyGame;
use super::job::Job;
use crate::assets::AssetFolder;
use crate::game::{GameAdapter, TriggerFormat, scene_file};
use crate::text::{Documents, ValuePath};
use crate::{LoadError, LoadedMap};

pub(crate) struct Project {
    pub(crate) documents: Documents,
    pub(super) game: Arc<dyn AnyGame>,
    pub(crate) assets: AssetFolder,
    path: PathBuf,
    /// Whether the file is a scene file. The map is then made up, and never saved.
    pub(super) is_scene_file: bool,
    /// The last text that loaded.
    pub(super) map: Option<Arc<LoadedMap>>,
    /// The names that it can film.
    pub(super) cast: Names,
    /// Errors if there are any, and otherwise warnings.
    pub(super) findings: Findings,
    /// A fault that has no place in the text.
    pub(super) trouble: Option<String>,
    loaded: Option<u64>,
    /// Playing the map through waits until the drag is over, which leaves the processor to the view.
    pub(super) is_mid_drag: bool,
    checking: Job<(u64, Result<Findings, SetupError>)>,
}

impl Project {
    pub(crate) fn open<K: GameAdapter>(adapter: K, path: &Path) -> Result<Self, LoadError> {
        let new = K::new_map(path);
        let mut documents = Documents::default();
        let unreadable = |error| LoadError::Unreadable(path.into(), error);
        documents.open(path, Some(&new)).map_err(unreadable)?;
        let is_scene_file = scene_file::is_one(documents.source(0));
        if is_scene_file {
            let stage = scene_file::stage_for::<K>(documents.source(0), path);
            documents = Documents::default();
            documents.add_scrap(stage);
        }
        let mut project = Self {
            documents,
            game: if is_scene_file { Arc::new(K::StandIn::default()) } else { Arc::new(adapter) },
            assets: AssetFolder::default(),
            path: path.into(),
            is_scene_file,
            map: None,
            cast: Names::new(),
            findings: Findings::default(),
            trouble: None,
            loaded: None,
            checking: Job::default(),
            is_mid_drag: false,
        };
        project.catch_up();
        Ok(project)
    }

    /// The map is checked anew, with the models that are there.
    pub(super) fn use_assets(&mut self, assets: AssetFolder) {
        self.assets = assets;
        self.loaded = None;
    }

    /// Reads the text again if it has changed, and says whether there is a new map.
    pub(super) fn catch_up(&mut self) -> bool {
        let checked = if self.is_mid_drag { None } else { self.checking.poll() };
        if let Some((_, checked)) = checked.filter(|checked| Some(checked.0) == self.loaded) {
            match checked {
                Ok(warnings) => self.findings = warnings,
                Err(error) => self.trouble = Some(LoadError::from(error).to_string()),
            }
        }
        let revision = self.documents.revision;
        if self.loaded.replace(revision) == Some(revision) {
            return false;
        }
        let source = self.documents.source(0).clone();
        let is_new = !self.path.exists();
        let loaded = self.game.read(&source, &mut |name| -> io::Result<Source> {
            let document = self
                .documents
                .open(&self.path.with_file_name(name), self.game.built_in_file(name).filter(|_| is_new))?;
            Ok(self.documents.source(document).clone())
        });
        self.trouble = None;
        let map = match loaded {
            Ok(map) => Arc::new(map),
            Err(LoadError::Invalid(errors)) => {
                self.findings = errors;
                return false;
            }
            Err(other) => {
                self.trouble = Some(other.to_string());
                return false;
            }
        };
        // Warnings stay until the new ones come, so that they do not flicker during a drag.
        let is_warning = |finding: &Finding| finding.scene().is_some();
        self.findings = std::mem::take(&mut self.findings).into_iter().filter(is_warning).collect();
        self.cast = map.cast.clone();
        self.map = Some(map.clone());
        let (game, assets) = (self.game.clone(), self.assets.clone());
        self.checking.ask(move || (revision, map.setup().check().and_then(|()| game.check(&map, &assets))));
        true
    }

    /// How the file's triggers are written, if it has units and triggers to change.
    pub(super) fn triggers(&self) -> Option<&'static TriggerFormat> {
        self.game.triggers().filter(|_| !self.is_scene_file)
    }

    pub(super) fn is_checking(&self) -> bool {
        self.checking.is_busy()
    }

    /// Whether the last map that loaded is that of the text as it is now.
    pub(super) fn is_sound(&self) -> bool {
        self.trouble.is_none() && self.findings.iter().all(|finding| finding.scene().is_some())
    }

    pub(super) fn scene_ids(&self) -> Vec<String> {
        self.documents.at(&ValuePath::top(0).key("scenes")).entries().iter().map(|entry| entry.0.clone()).collect()
    }

    /// Where a scene's keys are: in the map, or in a file of its own.
    pub(super) fn scene(&self, id: &str) -> ValuePath {
        let entry = ValuePath::top(0).key("scenes").key(id);
        let file = self.documents.at(&entry).get("file").text().map(|name| self.path.with_file_name(name));
        file.and_then(|path| self.documents.named(&path.display().to_string())).map_or(entry, ValuePath::top)
    }

    /// Whether a finding points into a value.
    pub(super) fn concerns(&self, finding: &Finding, location: &ValuePath) -> bool {
        finding.file() == self.documents.source(location.document).name()
            && self.documents.at(location).span.contains(&finding.span().start)
    }
}
