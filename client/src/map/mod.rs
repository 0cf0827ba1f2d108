//! Map files: the reference game's setup and its scenes, in one TOML text. `docs/maps.md` lists every key.

pub(crate) mod hints;
mod land;
pub(crate) mod reader;
pub(crate) mod scene_file;
mod triggers;

use std::io;
use std::path::{Path, PathBuf};

use intercut_net::MatchSetup;
use intercut_present::read::{Findings, Names, Source};
use intercut_present::{Hint, Scenes};
use intercut_sim::{Scenario, SetupError};

use crate::kit::{Kit, Open, Reference};
use crate::language::Language;
use crate::report::Report;

/// Each is also the file `NAME.toml`. The first is the demo.
const BUILT_IN: &[(&str, &str)] = &[
    ("waygate", include_str!("../../maps/waygate.toml")),
    ("endings", include_str!("../../maps/endings.toml")),
    ("circuit", include_str!("../../maps/circuit.toml")),
    ("council", include_str!("../../maps/council.toml")),
    ("showreel", include_str!("../../maps/showreel.toml")),
    ("course", include_str!("../../maps/course.toml")),
    ("battle", include_str!("../../maps/battle.toml")),
];

const BUILT_IN_SCRIPT: (&str, &str) = ("showreel.rhai", include_str!("../../maps/showreel.rhai"));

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

/// Loads a map file, and the scene files that it names. Where there is no such file, `path` may be the name of a
/// built-in map: `demo` (which is `waygate`), `endings`, `circuit`, `council`, `showreel`, `course` or `battle`.
pub fn load_map(path: impl AsRef<Path>) -> Result<LoadedMap, LoadError> {
    Reference.load(path.as_ref())
}

/// The text of a map or a scene file.
pub(crate) fn open(path: &Path) -> Result<Source, LoadError> {
    Source::open(path).map_err(|error| {
        let is_log = error.kind() == io::ErrorKind::InvalidData && crate::log_file::is_log(path);
        let cause = if is_log { io::Error::new(error.kind(), "it is the log of a match, not a map") } else { error };
        LoadError::Unreadable(path.into(), cause)
    })
}

/// The files that a map names are looked for in its own folder.
pub(crate) fn open_beside(map: &Path, name: &str) -> io::Result<Source> {
    match built_in_file(name).filter(|_| !map.exists()) {
        Some(text) => Ok(Source::new(name, text)),
        None => Source::open(map.with_file_name(name)),
    }
}

/// A file that a built-in map names.
pub(crate) fn built_in_file(name: &str) -> Option<&'static str> {
    (name == BUILT_IN_SCRIPT.0).then_some(BUILT_IN_SCRIPT.1)
}

/// A file that an author hands to a tool.
pub(crate) enum Authored {
    Map(Box<LoadedMap>),
    Scene(Scenes),
}

impl Authored {
    pub(crate) fn read(kit: &impl Kit, source: &Source, path: &Path, open: Open<'_>) -> Result<Self, LoadError> {
        if scene_file::is_one(source) {
            return Ok(Self::Scene(scene_file::read(source, path, open)?));
        }
        Ok(Self::Map(Box::new(kit.read(source, open)?)))
    }

    pub(crate) fn scenes(&self) -> &Scenes {
        match self {
            Self::Map(map) => map.scenes(),
            Self::Scene(scenes) => scenes,
        }
    }
}

/// The built-in map that a path names, where there is no such file.
pub(crate) fn built_in(path: &Path) -> Option<Source> {
    let name = if path == Path::new("demo") { Path::new(BUILT_IN[0].0) } else { path };
    let (name, text) = BUILT_IN.iter().find(|(built_in, _)| name == Path::new(built_in) && !path.is_file())?;
    Some(Source::new(format!("{name}.toml"), text))
}

impl LoadedMap {
    /// The scenario must have the scenes' rules.
    pub(crate) fn new(name: String, scenario: Scenario, scenes: Scenes, cast: Names) -> Self {
        let setup = MatchSetup::new(scenario).with_files(scenes.files());
        Self { name, setup, scenes, hints: Vec::new(), cast, units: Vec::new() }
    }

    /// Reads a map that is not on disk, and so can name no scene file.
    pub fn parse(text: &str) -> Result<Self, LoadError> {
        reader::read(&Source::new("map.toml", text), |_| Err(io::Error::other("this map was not read from a folder")))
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

    /// The same map, with its scenes' text for a reader of this language.
    pub(crate) fn in_language(self, language: &Language, report: &Report) -> Self {
        Self { scenes: language.apply(&self.scenes, report), ..self }
    }
}
