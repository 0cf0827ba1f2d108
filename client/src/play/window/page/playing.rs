//! A match in a page.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use intercut_net::Session;
use intercut_sim::skirmish::Skirmish;
use intercut_tools::assets::AssetFolder;
use intercut_tools::game::GameAdapter;
use intercut_tools::output::Report;
use intercut_tools::web_audio::Mixer;

use super::Script;
use crate::play::habits::Habits;
use crate::play::player::{Player, Voice};
use crate::play::window::Shared;
use crate::play::window::app::App;
use crate::play::window::settings::Settings;
use crate::reference::Reference;

/// One player, and what their window is made from.
#[derive(Clone)]
pub struct Playing {
    player: &'static Shared<'static>,
    assets: AssetFolder,
    report: Arc<Report>,
}

impl Playing {
    /// `clock` is the one that drives the session's link. A match with no relay has none.
    pub fn new(session: Session<Skirmish>, clock: Option<fn() -> Duration>) -> Self {
        let (report, assets) = (Arc::new(Report::new(true)), AssetFolder::default());
        let mut player =
            Player::new(session, &Habits { lines: true, ..Habits::default() }, report.clone(), Voice::Everything);
        match clock {
            Some(clock) => player.clock = Box::new(clock),
            None => player.is_alone = true,
        }
        Reference::dressing(player.scenes(), &assets).told(&assets).apply(&mut player.world);
        Self { player: Box::leak(Box::new(Shared(Mutex::new(Box::leak(Box::new(player)))))), assets, report }
    }

    /// Its window.
    pub fn app(&self, creation: &eframe::CreationContext<'_>) -> Result<impl eframe::App + use<>, &'static str> {
        App::new(creation, std::slice::from_ref(self.player), Settings::load(&self.report), &self.assets)
    }

    /// Shows and sounds the scenes in a language.
    pub fn set_language(&self, script: &Script, language: &str) {
        let (mut player, scenes) = (self.idle(), script.scenes_in(language));
        player.mixer = Some(Mixer::new(scenes.iter(), &self.assets));
        player.set_scenes(scenes);
    }

    /// Runs the ticks that are due, whether or not the window is drawn. An error is what has ended the match.
    pub fn step(&self) -> Result<(), String> {
        self.player.updated().failure().map_or(Ok(()), |error| Err(error.to_string()))
    }

    /// Says whether it was sent. If not, the player has been told why.
    pub fn chat(&self, text: &str) -> bool {
        self.idle().ask(|session| session.chat(text))
    }

    /// Says goodbye. Only a log could fail to close, and a page writes none.
    pub fn leave(&self) {
        let _ = self.idle().session.leave();
    }

    fn idle(&self) -> MutexGuard<'_, &'static mut Player> {
        self.player.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
