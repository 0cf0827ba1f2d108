//! What this project's own tests and benchmarks reach inside. It is no part of the API.

use std::path::Path;

use intercut_sim::Simulation;
use intercut_sim::skirmish::Skirmish;
use intercut_tools::LoadError;
use intercut_tools::editor::Editor;
use intercut_tools::flags::Viewing;
use intercut_tools::game::GameAdapter;
use intercut_tools::output::{Failure, Report};
use intercut_tools::playback::Playback;

use crate::LoadedMap;
use crate::reference::Reference;

/// The editor, on a map of the reference game or a scene file.
pub fn editor(path: &Path) -> Result<Editor, LoadError> {
    Editor::new(Reference, path)
}

/// A log of the reference game, as `watch` and `render` move through it.
pub fn playback(log: &Path) -> Result<Playback<impl GameAdapter>, Failure> {
    let viewing = Viewing { map: None, player: None, language: Default::default() };
    Playback::open(&Reference, log, &viewing, &Default::default(), &Report::new(false))
}

/// Each call does the CPU's work for one 1920x1080 frame with the whole map in view: the tick's capture if it is new,
/// the presenter, the instances, the overlay and its triangles. It gives the units in view.
pub fn frame_preparer(
    map: &LoadedMap,
    sim: &Simulation<Skirmish>,
) -> impl FnMut(&Simulation<Skirmish>, f32) -> usize + use<> {
    crate::play::window::frame_preparer(map.map.clone(), sim)
}
