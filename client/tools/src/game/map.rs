//! A map that has loaded, and why one did not.

use std::io;
use std::path::{Path, PathBuf};

use intercut_net::MatchSetup;
use intercut_present::read::{Document, Finding, Findings, Names, Source};
use intercut_present::{Hint, Scenes};
use intercut_sim::{Scenario, SetupError};

use crate::flags::Language;
use crate::output::{Exit, Failure, Report};

/// A map that is ready to play.
#[derive(Clone, Debug)]
pub struct LoadedMap {
    name: String,
    setup: MatchSetup,
    scenes: Scenes,
    hints: Vec<Hint>,
    /// Every name that a scene can film, and those among them that are of units.
    pub(crate) cast: Names,
    pub(crate) units: Vec<String>,
}

/// Why a map did not load.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// The file cannot be read as text.
    #[error("cannot read {}: {}", .0.display(), .1)]
    Unreadable(PathBuf, #[source] io::Error),
    /// These are all of its errors.
    #[error(transparent)]
    Invalid(#[from] Findings),
    /// The game refuses it.
    #[error("the map cannot be played: {0}")]
    Setup(#[from] SetupError),
}

impl From<LoadError> for Failure {
    fn from(error: LoadError) -> Self {
        match error {
            LoadError::Invalid(findings) => {
                let count = crate::output::count(findings.len(), "error");
                Self { exit: Exit::BadInput, message: format!("{findings}\n\nThe map has {count}.") }
            }
            other => Exit::BadInput.because(other),
        }
    }
}

/// The text of a map or a scene file.
pub fn open(path: &Path) -> Result<Source, LoadError> {
    Source::open(path).map_err(|error| {
        let is_log = error.kind() == io::ErrorKind::InvalidData && crate::log_file::is_log(path);
        let cause = if is_log { io::Error::new(error.kind(), "it is the log of a match, not a map") } else { error };
        LoadError::Unreadable(path.into(), cause)
    })
}

impl LoadedMap {
    /// The scenario must have the scenes' rules.
    #[doc(hidden)]
    pub fn new(name: String, scenario: Scenario, scenes: Scenes, cast: Names) -> Self {
        let setup = MatchSetup::new(scenario).with_files(scenes.files()).with_protocol(scenes.protocol());
        Self { name, setup, scenes, hints: Vec::new(), cast, units: Vec::new() }
    }

    /// Asks for a protocol no older than this, for a game whose own keys need it.
    #[doc(hidden)]
    #[must_use]
    pub fn with_protocol(self, version: u16) -> Self {
        Self { setup: self.setup.with_protocol(version), ..self }
    }

    /// Adds the follow camera's hints, and the names that are of units.
    #[doc(hidden)]
    #[must_use]
    pub fn with_hints_and_units(self, hints: Vec<Hint>, units: Vec<String>) -> Self {
        Self { hints, units, ..self }
    }

    /// Its title.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What to host: the simulation's part, and the source text of the scenes.
    pub fn setup(&self) -> &MatchSetup {
        &self.setup
    }

    /// Its scenes.
    pub fn scenes(&self) -> &Scenes {
        &self.scenes
    }

    /// Its hints and landmarks, for a follow camera.
    pub fn hints(&self) -> &[Hint] {
        &self.hints
    }

    /// The error that a host would get for it, as when its files are too large together.
    pub(crate) fn unfit_to_host(&self) -> Option<Finding> {
        let error = self.setup.check().err()?;
        Some(Finding::error("limit", error.to_string(), Document::parse(self.scenes.source()?).root().place()))
    }

    /// The same map, with its scenes' text for a reader of this language.
    pub(crate) fn in_language(self, language: &Language, report: &Report) -> Self {
        Self { scenes: language.apply(&self.scenes, report), ..self }
    }
}
