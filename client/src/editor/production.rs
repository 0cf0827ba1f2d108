//! What the text comes to: a map that loads, or else its errors, and what `check` finds in it.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use intercut_present::read::{Finding, Findings, Names, Source};

use super::job::Job;
use super::text::{Papers, Spot};
use super::workshop::Workshop;
use crate::kit::{Kit, Reference};
use crate::{LoadError, LoadedMap, map};

pub(super) struct Production {
    pub(super) papers: Papers,
    pub(super) workshop: Arc<dyn Workshop>,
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
    checking: Job<(u64, Findings)>,
}

impl Production {
    pub(super) fn open<K: Kit>(kit: K, path: &Path) -> Result<Self, LoadError> {
        let new = K::new_map(path);
        let (mut papers, unreadable) = (Papers::default(), |error| LoadError::Unreadable(path.into(), error));
        papers.open(path, Some(&new)).map_err(unreadable)?;
        let is_scene_file = map::scene_file::is_one(papers.source(0));
        if is_scene_file {
            let stage = map::scene_file::stage_for(papers.source(0), path);
            papers = Papers::default();
            papers.add_scrap(stage);
        }
        let mut production = Self {
            papers,
            workshop: if is_scene_file { Arc::new(Reference) } else { Arc::new(kit) },
            path: path.into(),
            is_scene_file,
            map: None,
            cast: Names::new(),
            findings: Findings::default(),
            trouble: None,
            loaded: None,
            checking: Job::default(),
        };
        production.catch_up();
        Ok(production)
    }

    /// Reads the text again if it has changed, and says whether there is a new map.
    pub(super) fn catch_up(&mut self) -> bool {
        if let Some((_, warnings)) = self.checking.poll().filter(|checked| Some(checked.0) == self.loaded) {
            self.findings = warnings;
        }
        let revision = self.papers.revision;
        if self.loaded.replace(revision) == Some(revision) {
            return false;
        }
        let (source, is_new) = (self.papers.source(0).clone(), !self.path.exists());
        let loaded = self.workshop.read(&source, &mut |name| -> io::Result<Source> {
            let paper =
                self.papers.open(&self.path.with_file_name(name), map::built_in_file(name).filter(|_| is_new))?;
            Ok(self.papers.source(paper).clone())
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
        (self.cast, self.map) = (map.cast.clone(), Some(map.clone()));
        let workshop = self.workshop.clone();
        self.checking.ask(move || (revision, workshop.check(&map).unwrap_or_default()));
        true
    }

    /// Whether the file has the reference game's units and triggers.
    pub(super) fn has_triggers(&self) -> bool {
        !self.is_scene_file && self.workshop.has_triggers()
    }

    pub(super) fn is_checking(&self) -> bool {
        self.checking.is_busy()
    }

    /// Whether the last map that loaded is that of the text as it is now.
    pub(super) fn is_sound(&self) -> bool {
        self.trouble.is_none() && self.findings.iter().all(|finding| finding.scene().is_some())
    }

    pub(super) fn scene_ids(&self) -> Vec<String> {
        self.papers.at(&Spot::top(0).key("scenes")).entries().iter().map(|entry| entry.0.clone()).collect()
    }

    /// Where a scene's keys are: in the map, or in a file of its own.
    pub(super) fn scene(&self, id: &str) -> Spot {
        let entry = Spot::top(0).key("scenes").key(id);
        let file = self.papers.at(&entry).get("file").text().map(|name| self.path.with_file_name(name));
        file.and_then(|path| self.papers.named(&path.display().to_string())).map_or(entry, Spot::top)
    }

    /// Whether a finding points into a value.
    pub(super) fn concerns(&self, finding: &Finding, spot: &Spot) -> bool {
        finding.file() == self.papers.source(spot.paper).name()
            && self.papers.at(spot).span.contains(&finding.span().start)
    }
}
