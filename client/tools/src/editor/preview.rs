//! The scene being edited, at any of its moments.

use std::sync::Arc;

use intercut_present::{Frame, Scene, Scenes};
use intercut_sim::{Scenario, SetupError};

use super::any_game::{AnyGame, AnyRehearsal};
use super::job::Job;
use crate::LoadedMap;
use crate::assets::AssetFolder;
use crate::picture::AnyStage;

type Staged = (Box<dyn AnyRehearsal>, Arc<LoadedMap>);

#[derive(Default)]
pub(super) struct Preview {
    pub(super) scene: Option<Scene>,
    /// The game that was last asked to be played up to the scene, and who the scene needed.
    asked: Option<(Scenario, Vec<String>)>,
    staging: Job<Result<Staged, SetupError>>,
    staged: Option<Staged>,
    /// The newest map and where its models are, until the stage has been given them.
    undressed: Option<(Arc<LoadedMap>, AssetFolder)>,
    /// Why the game could not be played up to the scene.
    pub(super) failure: Option<SetupError>,
    /// The time of the last frame, or none if the next must start afresh.
    reached: Option<f64>,
}

impl Preview {
    /// Without a scene, it shows the map as it starts.
    pub(super) fn show(
        &mut self,
        game: &Arc<dyn AnyGame>,
        map: &Arc<LoadedMap>,
        assets: &AssetFolder,
        scene: Option<Scene>,
    ) {
        let blank = || Scenes::parse("scenes.' - ' = { length = 1, letterbox = false }").ok()?.iter().next().cloned();
        let Some(scene) = scene.or_else(blank) else { return };
        let needs = scene.subjects().chain([scene.id()]).map(String::from).collect();
        let asked = Some((map.setup().scenario().clone(), needs));
        if self.asked != asked {
            let game = game.clone();
            let map = map.clone();
            let scene = scene.clone();
            self.staging.ask(move || Ok((game.rehearse(&map, &scene)?, map)));
        }
        self.asked = asked;
        self.undressed = Some((map.clone(), assets.clone()));
        self.scene = Some(scene);
        self.reached = None;
    }

    pub(super) fn rewind(&mut self) {
        self.reached = None;
    }

    pub(super) fn is_busy(&self) -> bool {
        self.staging.is_busy()
    }

    pub(super) fn frame(&mut self, time: f64, window: [u32; 2]) -> Option<(Frame<'_>, &dyn AnyStage, &Arc<LoadedMap>)> {
        if let Some(staged) = self.staging.poll() {
            self.failure = staged.as_ref().err().cloned();
            self.staged = staged.ok();
            self.reached = None;
        }
        let (rehearsal, map) = self.staged.as_mut()?;
        let is_staging = self.staging.is_busy();
        if let Some((map, assets)) = self.undressed.take_if(|_| !is_staging) {
            rehearsal.dress(&map, &assets);
            self.reached = None;
        }
        let scene = self.scene.as_ref()?;
        let time = time.min(scene.length().as_secs_f64() - 0.001);
        if self.reached.replace(time).is_none_or(|reached| time < reached) {
            rehearsal.restart(scene).ok()?;
        }
        let (frame, world) = rehearsal.frame(time, window);
        Some((frame, world, map))
    }
}
