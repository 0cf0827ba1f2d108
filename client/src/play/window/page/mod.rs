//! The window in a page, for `client/web`. It is no part of the API.
//!
//! A page shows one match or one log and is then loaded afresh, so what a window borrows is never freed.

mod playing;
mod watching;

use std::path::Path;
use std::time::Duration;

use eframe::egui::Context;
use intercut_net::MatchSetup;
use intercut_present::{Assets, Scenes, check_assets};
use intercut_sim::skirmish::Skirmish;
use intercut_tools::assets::AssetFolder;
use intercut_tools::game::{GameAdapter, SentScenes};
use intercut_tools::{browser, web_audio};

pub use self::playing::Playing;
pub use self::watching::Watching;
use crate::reference::Reference;

/// On a narrower screen everything is drawn smaller, so that the dialogs fit. It is in points.
const NARROWEST: f32 = 480.0;

/// The setup of a built-in map.
pub fn mission(name: &str) -> Result<MatchSetup, String> {
    let map = Reference.load(Path::new(name)).map_err(|_| format!("there is no mission named `{name}`"))?;
    Ok(map.setup().clone())
}

/// A match's title and its scenes, as they are written.
pub struct Script {
    /// Its map's name.
    pub title: String,
    scenes: Scenes,
}

impl Script {
    /// Reads the text in a setup.
    pub fn of(setup: &MatchSetup) -> Result<Self, String> {
        let sim = intercut_sim::Simulation::<Skirmish>::start(setup.scenario()).map_err(|error| error.to_string())?;
        let SentScenes { title, scenes, .. } = SentScenes::of::<Reference>(setup, &sim);
        Ok(Self { title, scenes })
    }

    /// The language that it is written in, which is empty if it does not say, and then those of its translations.
    pub fn languages(&self) -> Vec<String> {
        let own = self.scenes.iter().next().and_then(|scene| scene.language()).unwrap_or_default();
        [own].into_iter().chain(self.scenes.languages().filter(|it| *it != own)).map(String::from).collect()
    }

    /// Asks the page for every file that it needs in a language. A file that has come may name more.
    pub fn ask_for_assets(&self, language: &str) {
        let (scenes, assets) = (self.scenes_in(language), AssetFolder::default());
        for sound in web_audio::files(scenes.iter(), &assets) {
            browser::asset_length(&sound);
        }
        check_assets(&scenes, &mut PictureFetcher);
        Reference::dressing(&scenes, &assets);
    }

    fn scenes_in(&self, language: &str) -> Scenes {
        self.scenes.translated(language).unwrap_or_else(|| self.scenes.clone())
    }
}

struct PictureFetcher;

impl Assets for PictureFetcher {
    fn has(&self, _: &str) -> bool {
        false
    }

    fn sound(&mut self, _: &str) -> Result<Duration, String> {
        Ok(Duration::ZERO)
    }

    fn picture(&mut self, path: &str) -> Result<(), String> {
        browser::asset_length(path);
        Ok(())
    }
}

/// Call it on every frame.
pub fn fit_to_screen(context: &Context) {
    let width = context.content_rect().width() * context.zoom_factor();
    let zoom = (width / NARROWEST).clamp(0.5, 1.0);
    if (zoom - context.zoom_factor()).abs() > 0.01 {
        context.set_zoom_factor(zoom);
    }
}
