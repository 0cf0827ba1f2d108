//! Another game, which reads its own keys of a map and is drawn in stand-in shapes.

use std::marker::PhantomData;
use std::sync::Arc;

use intercut_present::read::{Document, Source, Table};
use intercut_present::{GameStage, SceneReader};
use intercut_sim::{Scenario, SetupError, Simulation};

use super::adapter::{scene_reader, title};
use super::{GameAdapter, LoadError, LoadedMap, Open, StandInGame};

pub(crate) type ReadScenario = dyn Fn(&Table<'_>) -> Result<Scenario, SetupError> + Send + Sync;

/// The game of the stage `S`. Scene files are filmed on `I`.
pub(crate) struct Guest<S, I> {
    scenario: Arc<ReadScenario>,
    types: PhantomData<fn() -> (S, I)>,
}

impl<S, I> Guest<S, I> {
    pub(crate) fn new(scenario: Arc<ReadScenario>) -> Self {
        Self { scenario, types: PhantomData }
    }
}

impl<S: GameStage + Send + 'static, I: StandInGame> GameAdapter for Guest<S, I> {
    type Game = S::Game;
    type Stage = S;
    type StandIn = I;

    fn read(&self, source: &Source, open: Open<'_>) -> Result<LoadedMap, LoadError> {
        read::<S>(&*self.scenario, source, open)
    }
}

pub(super) fn read<S: GameStage>(
    scenario: &ReadScenario,
    source: &Source,
    open: Open<'_>,
) -> Result<LoadedMap, LoadError> {
    let document = Document::parse(source);
    let name = title::<S::Game>(&document.root());
    let scenario = scenario(&document.root());
    // A game may insist on its scenes before it starts, and they cannot be read well without its names.
    let rules = SceneReader::new().with_files(&mut *open).read(&Document::parse(source)).rules().collect::<Vec<_>>();
    let started = scenario.map(|scenario| scenario.with_scenes(rules)).and_then(|scenario| {
        let cast = S::names(Simulation::<S::Game>::start(&scenario)?.setup());
        Ok((scenario, cast))
    });
    let cast = started.as_ref().ok().and_then(|started| started.1.clone());
    let scenes = scene_reader(cast.clone()).with_files(open).read(&document);
    let findings = document.finish();
    if !findings.is_empty() {
        return Err(findings.into());
    }
    let cast = cast.unwrap_or_else(|| scenes.iter().flat_map(|scene| scene.subjects()).collect());
    Ok(LoadedMap::new(name, started?.0, scenes, cast))
}
