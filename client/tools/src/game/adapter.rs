//! What the commands need to know of a game.

use std::io;
use std::path::Path;

use intercut_present::format::{Key, Shape, TableFormat};
use intercut_present::read::{Names, Source, Table};
use intercut_present::{Comfort, GameStage, Hint, Pose, SceneReader};
use intercut_sim::{Game, PlayerId, Scenario, Simulation};

use super::{LoadError, LoadedMap, map};
use crate::text::Node;
#[cfg(feature = "window")]
use crate::{
    assets::AssetFolder,
    game::Dressing,
    picture::{StagePainter, StandIns},
};

/// Gets a file that a map names.
pub type Open<'a> = &'a mut dyn FnMut(&str) -> io::Result<Source>;

/// One game, as the tools see it.
pub trait GameAdapter: Send + Sync + 'static {
    type Game: Game;
    type Stage: GameStage<Game = Self::Game> + Send + 'static;
    /// The game on which a scene file is filmed, since that has no map.
    type StandIn: StandInGame;

    /// The keys at the top of its maps, beside those about scenes. Without them, any key is taken for the game's own.
    const MAP: Option<&'static TableFormat> = None;
    /// How its maps' triggers are written, if it has units and triggers that the editor can change.
    const TRIGGERS: Option<&'static TriggerFormat> = None;
    /// The words that it knows for a `clip`, a `mood`, a `signal` and an actor's `kind`, for the editor to offer.
    const WORDS: &'static [(&'static str, &'static [&'static str])] = &[];

    fn read(&self, source: &Source, open: Open<'_>) -> Result<LoadedMap, LoadError>;

    /// The text that a map starts with, where the editor finds no file.
    fn new_map(_path: &Path) -> String {
        "[scenes.opening]\nlength = 10\n".into()
    }

    fn open(path: &Path) -> Result<Source, LoadError> {
        map::open(path)
    }

    /// A file that one of its built-in maps names.
    fn built_in_file(_name: &str) -> Option<&'static str> {
        None
    }

    fn hints(_map: &Table<'_>, _setup: &<Self::Game as Game>::Setup) -> Vec<Hint> {
        Vec::new()
    }

    /// A sentence on how a match came out.
    fn result(_scenario: &Scenario, _sim: &Simulation<Self::Game>) -> String {
        "The match ends".into()
    }

    #[cfg(feature = "window")]
    fn painter() -> Box<dyn StagePainter> {
        Box::<StandIns>::default()
    }

    /// What the models that a map names add to its stage.
    #[cfg(feature = "window")]
    fn dressing(_scenes: &intercut_present::Scenes, _assets: &AssetFolder) -> Dressing<Self::Stage> {
        Dressing::default()
    }

    /// A replay's camera outside scenes. Without one, it is the stage's own view.
    fn replay_camera(_stage: &Self::Stage, _seat: Option<PlayerId>) -> Option<Box<dyn ReplayCamera<Self::Stage>>> {
        None
    }

    /// The files that a map names are looked for in its own folder.
    fn open_beside(map: &Path, name: &str) -> io::Result<Source> {
        match Self::built_in_file(name).filter(|_| !map.exists()) {
            Some(text) => Ok(Source::new(name, text)),
            None => Source::open(map.with_file_name(name)),
        }
    }

    fn load(&self, path: &Path) -> Result<LoadedMap, LoadError> {
        self.read(&Self::open(path)?, &mut |name| Self::open_beside(path, name))
    }
}

/// A game that can stand anyone anywhere, and play one scene for them.
pub trait StandInGame: GameAdapter + Default {
    /// Its own keys of such a map. The scene's id is in TOML's quotes.
    fn map_text(figures: &[StandInFigure], quoted_id: &str) -> String;
}

/// Someone who stands on a made-up map of 64 by 64 tiles.
pub struct StandInFigure {
    /// In TOML's quotes.
    pub quoted_name: String,
    pub at: [f32; 2],
    pub heading_degrees: f32,
}

/// A camera that finds the action by itself.
pub trait ReplayCamera<S> {
    /// Takes in a tick.
    fn watch(&mut self, stage: &S, seat: Option<PlayerId>);

    /// Its pose, and how many cuts it has made.
    fn pose(&self, stage: &S, fraction: f32, comfort: Comfort) -> (Pose, u32);
}

/// What the editor needs to know of `triggers = [{ when = ..., do = [{ play = ... }] }]`.
pub struct TriggerFormat {
    pub conditions: &'static [Condition],
    /// The keys that it offers beside `play`.
    pub play: &'static [Key],
    pub region: &'static TableFormat,
    /// What can be in a `do`. Each is a table whose first key gives its kind.
    pub actions: &'static [Shape],
}

impl TriggerFormat {
    pub(crate) fn action_of(&self, action: &Node) -> Option<&'static TableFormat> {
        action.format_among(self.actions)
    }
}

/// One kind of `when`.
pub struct Condition {
    /// Its first key gives the kind.
    pub format: &'static TableFormat,
    /// The words for a new one, and for one that exists, with `{}` for that key's value.
    pub title: &'static str,
    pub summary: &'static str,
}

pub(super) fn title<G: Game>(map: &Table<'_>) -> String {
    map.get("name").and_then(|name| name.text()).unwrap_or_else(|| G::NAME.into())
}

/// A reader that checks subjects against a game's names, if the game gives those.
pub(super) fn scene_reader<'a>(names: Option<Names>) -> SceneReader<'a> {
    match names {
        Some(names) => SceneReader::new().with_cast(names),
        None => SceneReader::new(),
    }
}
