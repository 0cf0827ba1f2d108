//! Scenes as data, and how they are read. `docs/scenes.md` lists every key.

mod bake;
mod cast;
mod coverage;
mod fade;
mod guides;
pub(crate) mod line;
mod reader;
mod rig_reader;
pub(crate) mod shot;
mod shot_reader;
pub(crate) mod sound;
pub(crate) mod timing;

use std::time::Duration;

use intercut_sim::SceneRule;

pub use fade::Fade;
pub use line::{Line, Look};
pub use reader::SceneReader;
pub use sound::{Cue, Sound, SoundSource};

use crate::Seconds;
use crate::check::Warning;
use crate::language::Catalogue;
use crate::read::{Findings, Place, Source};

/// Every scene of a map.
#[derive(Clone, Debug, Default)]
pub struct Scenes {
    /// In the file's order.
    pub(crate) scenes: Vec<Scene>,
    /// Indices into them, in the order of their ids.
    by_id: Vec<usize>,
    /// The file that they were read from, and then those that it names.
    files: Vec<(String, Source)>,
    pub(crate) language: Option<String>,
    pub(crate) catalogues: Vec<Catalogue>,
    /// Whether its one scene has its keys at the top of the file.
    is_scene_file: bool,
}

impl Scenes {
    /// Reads the `[scenes.ID]` tables of a TOML text, and passes over its other keys. For scenes in files of
    /// their own, or to have the names of subjects checked, use a [`SceneReader`].
    pub fn parse(text: &str) -> Result<Self, Findings> {
        SceneReader::new().parse(&Source::new("scenes", text))
    }

    /// Reads the scenes among the files that a host sent, which are what [`files`](Self::files) gave there.
    pub fn from_files<'a>(files: impl IntoIterator<Item = (&'a str, &'a str)>) -> Result<Self, Findings> {
        let (scenes, errors) = SceneReader::new().read_sent(files);
        if errors.is_empty() { Ok(scenes) } else { Err(errors) }
    }

    pub(crate) fn of(scene: Scene) -> Self {
        Self { scenes: vec![scene], by_id: vec![0], ..Self::default() }
    }

    /// The scenes, in the file's order.
    pub fn iter(&self) -> std::slice::Iter<'_, Scene> {
        self.scenes.iter()
    }

    /// The scene with exactly this id.
    pub fn get(&self, id: &str) -> Option<&Scene> {
        let found = self.by_id.binary_search_by(|index| self.scenes[*index].id().cmp(id)).ok()?;
        Some(&self.scenes[self.by_id[found]])
    }

    /// All that the simulation may know of them, for the game's [`Scenario`](intercut_sim::Scenario).
    pub fn rules(&self) -> impl Iterator<Item = SceneRule> {
        self.scenes.iter().map(|scene| scene.rule.clone())
    }

    /// The name and the text of the file that they were read from, and then of the scene files, scripts and
    /// translations that it names. A host sends these along.
    pub fn files(&self) -> impl Iterator<Item = (&str, &str)> {
        self.files.iter().map(|(name, source)| (name.as_str(), source.text()))
    }
}

/// One scene: cameras, lines, sounds, fades, bars and a lock. It cannot touch the game.
#[derive(Clone, Debug)]
pub struct Scene {
    rule: SceneRule,
    pub(crate) length: Seconds,
    pub(crate) letterbox: Option<f32>,
    pub(crate) locks_input: bool,
    pub(crate) shots: Vec<shot::Shot>,
    pub(crate) lines: Vec<Line>,
    /// Voices among them, by time.
    pub(crate) sounds: Vec<Sound>,
    pub(crate) fades: fade::Fades,
    pub(crate) pairs: Vec<cast::Pair>,
    /// Its directors' scripts, each under the name that it gave.
    pub(crate) scripts: Vec<(String, Source)>,
    pub(crate) allowed: Vec<Warning>,
    pub(crate) place: Place,
    subjects: Vec<String>,
}

impl Scene {
    /// Its id.
    pub fn id(&self) -> &str {
        self.rule.id()
    }

    /// All that the simulation may know of it. Add this to the game's [`Scenario`](intercut_sim::Scenario).
    pub fn rule(&self) -> &SceneRule {
        &self.rule
    }

    /// Its length, rounded up to whole ticks.
    pub fn length(&self) -> Duration {
        Duration::from_secs(self.rule.length().get().into()) / intercut_sim::TICKS_PER_SECOND
    }

    /// Its lines, in order.
    pub fn lines(&self) -> &[Line] {
        &self.lines
    }

    /// Its sounds and voices, in order.
    pub fn sounds(&self) -> &[Sound] {
        &self.sounds
    }

    pub(crate) fn name_of(&self, role: shot::Role) -> &str {
        &self.subjects[role.0]
    }

    /// The names of its directors' scripts, for [`Presenter::reload_script`](crate::Presenter::reload_script).
    pub fn scripts(&self) -> impl Iterator<Item = &str> {
        self.scripts.iter().map(|script| script.0.as_str())
    }

    /// Every name that it films or lets speak, as the [`Stage`](crate::Stage) will be asked for it.
    pub fn subjects(&self) -> impl Iterator<Item = &str> {
        self.subjects.iter().map(String::as_str)
    }
}
