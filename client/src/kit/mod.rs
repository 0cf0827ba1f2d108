//! What the commands need to know of a game.

mod guest;
mod reference;

use std::io;
use std::path::Path;

use intercut_net::MatchSetup;
use intercut_present::read::{Document, Findings, Source, Table};
use intercut_present::{GameStage, Hint, SceneReader, Scenes};
use intercut_sim::{Game, Scenario, Simulation};

pub(crate) use guest::Guest;
pub(crate) use reference::Reference;

use crate::map::{self, open_beside};
use crate::world::Sight;
use crate::{LoadError, LoadedMap};

/// Gets a file that a map names.
pub(crate) type Open<'a> = &'a mut dyn FnMut(&str) -> io::Result<Source>;

pub(crate) trait Kit: Send + Sync + 'static {
    type Game: Game;
    type Stage: GameStage<Game = Self::Game> + Send + 'static;

    /// Whether its maps have the reference game's units and triggers, which the editor can change.
    const HAS_TRIGGERS: bool = false;

    fn read(&self, source: &Source, open: Open<'_>) -> Result<LoadedMap, LoadError>;

    /// The text that a map starts with, where the editor finds no file.
    fn new_map(path: &Path) -> String;

    fn sight(stage: &Self::Stage) -> Sight<'_>;

    fn open(path: &Path) -> Result<Source, LoadError> {
        map::open(path)
    }

    fn hints(_map: &Table<'_>, _setup: &<Self::Game as Game>::Setup) -> Vec<Hint> {
        Vec::new()
    }

    /// A sentence on how a match came out.
    fn result(_scenario: &Scenario, _sim: &Simulation<Self::Game>) -> String {
        "The match ends".into()
    }

    fn load(&self, path: &Path) -> Result<LoadedMap, LoadError> {
        self.read(&Self::open(path)?, &mut |name| open_beside(path, name))
    }
}

/// What a joiner or a replay reads from the text in a setup. No file is opened.
pub(crate) struct Script {
    pub(crate) title: String,
    pub(crate) scenes: Scenes,
    pub(crate) hints: Vec<Hint>,
    /// A fault here spoils only the show, so the match goes on.
    pub(crate) errors: Findings,
}

impl Script {
    pub(crate) fn of<K: Kit>(setup: &MatchSetup, sim: &Simulation<K::Game>) -> Self {
        let reader = K::Stage::names(sim.setup()).into_iter().fold(SceneReader::new(), SceneReader::with_cast);
        let (scenes, errors) = reader.read_sent(setup.files());
        let main = Source::new("", setup.files().next().unwrap_or_default().1);
        let document = Document::parse(&main);
        Self { title: title::<K>(&document.root()), scenes, hints: K::hints(&document.root(), sim.setup()), errors }
    }
}

fn title<K: Kit>(map: &Table<'_>) -> String {
    map.get("name").and_then(|name| name.text()).unwrap_or_else(|| K::Game::NAME.into())
}
