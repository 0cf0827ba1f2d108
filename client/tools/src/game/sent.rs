//! The scenes that come with a match.

use intercut_net::MatchSetup;
use intercut_present::read::{Document, Findings, Source};
use intercut_present::{GameStage, Hint, Scenes};
use intercut_sim::Simulation;

use super::GameAdapter;
use super::adapter::{scene_reader, title};

/// What a joiner or a replay reads from the text in a setup. No file is opened.
pub struct SentScenes {
    pub title: String,
    pub scenes: Scenes,
    pub hints: Vec<Hint>,
    /// A fault here spoils only the show, so the match goes on.
    pub errors: Findings,
}

impl SentScenes {
    pub fn of<K: GameAdapter>(setup: &MatchSetup, sim: &Simulation<K::Game>) -> Self {
        let reader = scene_reader(K::Stage::names(sim.setup()));
        let (scenes, errors) = reader.read_sent(setup.files());
        let main = Source::new("", setup.files().next().unwrap_or_default().1);
        let document = Document::parse(&main);
        Self {
            title: title::<K::Game>(&document.root()),
            scenes,
            hints: K::hints(&document.root(), sim.setup()),
            errors,
        }
    }
}
