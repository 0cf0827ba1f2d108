//! This crate's own names for the maps and the tools of `intercut-tools`.
//!
//! They are types of this crate and not re-exports, since the API checks cannot follow an item into another crate.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use intercut_net::MatchSetup;
use intercut_present::read::{Findings, Source, Table};
use intercut_present::{GameStage, Hint, Scenes};
use intercut_sim::{Scenario, SetupError};
use intercut_tools::game::GameAdapter;

use crate::reference::Reference;

/// A map that is ready to play.
#[derive(Clone, Debug)]
pub struct LoadedMap {
    pub(crate) map: intercut_tools::LoadedMap,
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

fn wrapped(loaded: Result<intercut_tools::LoadedMap, intercut_tools::LoadError>) -> Result<LoadedMap, LoadError> {
    loaded.map(|map| LoadedMap { map }).map_err(|error| match error {
        intercut_tools::LoadError::Unreadable(path, error) => LoadError::Unreadable(path, error),
        intercut_tools::LoadError::Invalid(findings) => LoadError::Invalid(findings),
        intercut_tools::LoadError::Setup(error) => LoadError::Setup(error),
        other => LoadError::Setup(SetupError::new(other)),
    })
}

/// Loads a map file, and the scene files that it names. Where there is no such file, `path` may be the name of a
/// built-in map: `toll`, `diary`, `demo` (which is `waygate`), `endings`, `circuit`, `council`, `showreel`, `course` or
/// `battle`.
pub fn load_map(path: impl AsRef<Path>) -> Result<LoadedMap, LoadError> {
    wrapped(Reference.load(path.as_ref()))
}

impl LoadedMap {
    /// Reads a map that is not on disk, and so can name no scene file.
    pub fn parse(text: &str) -> Result<Self, LoadError> {
        let open = &mut |_: &str| Err(io::Error::other("this map was not read from a folder"));
        wrapped(Reference.read(&Source::new("map.toml", text), open))
    }

    /// Its title.
    pub fn name(&self) -> &str {
        self.map.name()
    }

    /// What to host: the simulation's part, and the source text of the scenes.
    pub fn setup(&self) -> &MatchSetup {
        self.map.setup()
    }

    /// Its scenes.
    pub fn scenes(&self) -> &Scenes {
        self.map.scenes()
    }

    /// Its hints and landmarks, for a follow camera.
    pub fn hints(&self) -> &[Hint] {
        self.map.hints()
    }
}

/// [`intercut_tools::Tools`], which gives another game the commands of `intercut`. The one difference is that this
/// films a scene file on the reference game's figures.
pub struct Tools<S> {
    tools: intercut_tools::Tools<S>,
}

impl<S: GameStage + Send + 'static> Tools<S> {
    /// As [`intercut_tools::Tools::new`].
    pub fn new(scenario: impl Fn(&Table<'_>) -> Result<Scenario, SetupError> + Send + Sync + 'static) -> Self {
        Self { tools: intercut_tools::Tools::new(scenario) }
    }

    /// Sets the program's name in help and completions. It is otherwise the game's.
    #[must_use]
    pub fn with_name(self, name: impl Into<String>) -> Self {
        Self { tools: self.tools.with_name(name) }
    }

    /// Sets the text that `--help` starts with, such as on the game's own commands.
    #[must_use]
    pub fn with_help(self, text: impl Into<String>) -> Self {
        Self { tools: self.tools.with_help(text) }
    }

    /// Loads a map and the files that it names, just as the commands do, so that it can be hosted.
    pub fn load_map(&self, path: impl AsRef<Path>) -> Result<LoadedMap, LoadError> {
        wrapped(self.tools.load_map(path))
    }

    /// Runs the command in this process's arguments. Call it on the main thread, since `edit` opens a window.
    pub fn run(self) -> ExitCode {
        self.run_with(std::env::args_os().skip(1))
    }

    /// The same for these arguments, of which the command is the first.
    pub fn run_with(self, arguments: impl IntoIterator<Item = impl Into<OsString>>) -> ExitCode {
        self.tools.run_staging_on::<Reference>(arguments)
    }
}
