//! Another game, which reads its own keys of a map and is drawn in stand-in shapes.

use std::marker::PhantomData;
use std::path::Path;

use intercut_present::read::{Document, Source, Table};
use intercut_present::{GameStage, SceneReader};
use intercut_sim::{Scenario, SetupError, Simulation};

use super::{Kit, Open, title};
use crate::world::Sight;
use crate::{LoadError, LoadedMap};

type ReadScenario = dyn Fn(&Table<'_>) -> Result<Scenario, SetupError> + Send + Sync;

pub(crate) struct Guest<S>(Box<ReadScenario>, PhantomData<fn() -> S>);

impl<S> Guest<S> {
    pub(crate) fn new(scenario: Box<ReadScenario>) -> Self {
        Self(scenario, PhantomData)
    }
}

impl<S: GameStage + Send + 'static> Kit for Guest<S> {
    type Game = S::Game;
    type Stage = S;

    fn read(&self, source: &Source, open: Open<'_>) -> Result<LoadedMap, LoadError> {
        let document = Document::parse(source);
        let (name, scenario) = (title::<Self>(&document.root()), self.0(&document.root()));
        // A game may insist on its scenes before it starts, and they cannot be read well without its names.
        let rules =
            SceneReader::new().with_files(&mut *open).read(&Document::parse(source)).rules().collect::<Vec<_>>();
        let started = scenario.map(|scenario| scenario.with_scenes(rules)).and_then(|scenario| {
            let cast = S::names(Simulation::<S::Game>::start(&scenario)?.setup());
            Ok((scenario, cast))
        });
        let cast = started.as_ref().ok().and_then(|started| started.1.clone());
        let scenes =
            cast.iter().cloned().fold(SceneReader::new(), SceneReader::with_cast).with_files(open).read(&document);
        let findings = document.finish();
        if !findings.is_empty() {
            return Err(findings.into());
        }
        let cast = cast.unwrap_or_else(|| scenes.iter().flat_map(|scene| scene.subjects()).collect());
        Ok(LoadedMap::new(name, started?.0, scenes, cast))
    }

    fn new_map(_: &Path) -> String {
        "[scenes.opening]\nlength = 10\n".into()
    }

    fn sight(stage: &S) -> Sight<'_> {
        Sight::StandIns(stage)
    }
}
