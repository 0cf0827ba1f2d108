//! The commands of `intercut`, for another game.

use std::ffi::OsString;
use std::marker::PhantomData;
use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;

use clap::Subcommand;
use intercut_present::GameStage;
use intercut_present::read::Table;
use intercut_sim::{Game, Scenario, SetupError};

use crate::game::{GameAdapter, Guest, ReadScenario, Ring, StandInGame};
use crate::program::{self, Tool};
use crate::{LoadError, LoadedMap};

/// Gives a game the commands `verify`, `inspect`, `diff`, `check`, `track`, `import`, `export`, `schema` and `completions`, and
/// with the feature `window` also `render` and `edit`. They have the flags, the output and the exit statuses that they
/// have in `intercut`, and draw the stage's [`outline`](intercut_present::Stage::outline).
///
/// A map is a TOML file with `[scenes.ID]` tables, and any keys of the game's own.
///
/// ```no_run
/// use intercut_tools::Tools;
/// use intercut_present::GameStage;
/// use intercut_sim::{Game, Scenario, Seat};
///
/// fn tools<S: GameStage<Game: Game<Setup = u64>> + Send + 'static>() -> std::process::ExitCode {
///     Tools::<S>::new(|map| {
///         let gold = map.get("gold").and_then(|gold| gold.whole_in(0..=1000)).unwrap_or(100);
///         Ok(Scenario::new::<S::Game>(&gold)?.with_seat(Seat::human("Red")))
///     })
///     .run()
/// }
/// ```
pub struct Tools<S> {
    scenario: Arc<ReadScenario>,
    stage: PhantomData<fn() -> S>,
    name: String,
    help: Option<String>,
}

impl<S: GameStage + Send + 'static> Tools<S> {
    /// `scenario` reads the game's own keys from the top of a map, and gives the setup, the seats and the seed. The
    /// scenes are added to that. A value that is wrong reports itself, with its place in the file.
    pub fn new(scenario: impl Fn(&Table<'_>) -> Result<Scenario, SetupError> + Send + Sync + 'static) -> Self {
        Self { scenario: Arc::new(scenario), stage: PhantomData, name: S::Game::NAME.into(), help: None }
    }

    /// Sets the program's name in help and completions. It is otherwise the game's.
    #[must_use]
    pub fn with_name(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
    }

    /// Sets the text that `--help` starts with, such as on the game's own commands.
    #[must_use]
    pub fn with_help(self, text: impl Into<String>) -> Self {
        Self { help: Some(text.into()), ..self }
    }

    /// Loads a map and the files that it names, just as the commands do, so that it can be hosted.
    pub fn load_map(&self, path: impl AsRef<Path>) -> Result<LoadedMap, LoadError> {
        Guest::<S, Ring>::new(self.scenario.clone()).load(path.as_ref())
    }

    /// Runs the command in this process's arguments. Call it on the main thread, since `edit` opens a window.
    pub fn run(self) -> ExitCode {
        self.run_with(std::env::args_os().skip(1))
    }

    /// The same for these arguments, of which the command is the first.
    pub fn run_with(self, arguments: impl IntoIterator<Item = impl Into<OsString>>) -> ExitCode {
        self.run_staging_on::<Ring>(arguments)
    }

    /// The same, with scene files filmed on another game.
    #[doc(hidden)]
    pub fn run_staging_on<I: StandInGame>(self, arguments: impl IntoIterator<Item = impl Into<OsString>>) -> ExitCode {
        let about = self.help.unwrap_or_else(|| format!("Tools for the logs and the scenes of {}", S::Game::NAME));
        let program = Tool::augment_subcommands(clap::Command::new(&self.name));
        let program = program.about(about).subcommand_required(true).arg_required_else_help(true);
        let arguments = [self.name.into()].into_iter().chain(arguments.into_iter().map(Into::into));
        program::main(program, arguments, |tool: Tool, program| tool.run(Guest::<S, I>::new(self.scenario), program))
    }
}
