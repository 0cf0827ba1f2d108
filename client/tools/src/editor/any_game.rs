//! A [`GameAdapter`] behind a pointer, so that one editor serves every game.

use intercut_present::read::{Findings, Source};
use intercut_present::{Frame, GameStage, Rehearsal, Scene};
use intercut_sim::SetupError;

use crate::game::{GameAdapter, Open, TriggerFormat};
use crate::picture::{AnyStage, StagePainter};
use crate::{LoadError, LoadedMap};

pub(super) trait AnyGame: Send + Sync {
    fn triggers(&self) -> Option<&'static TriggerFormat>;
    fn built_in_file(&self, name: &str) -> Option<&'static str>;
    fn painter(&self) -> Box<dyn StagePainter>;
    fn read(&self, source: &Source, open: Open<'_>) -> Result<LoadedMap, LoadError>;
    fn check(&self, map: &LoadedMap) -> Result<Findings, SetupError>;
    fn rehearse(&self, map: &LoadedMap, scene: &Scene) -> Result<Box<dyn AnyRehearsal>, SetupError>;
}

/// A [`Rehearsal`] of any game.
pub(super) trait AnyRehearsal: Send {
    fn restart(&mut self, scene: &Scene) -> Result<(), SetupError>;
    fn frame(&mut self, seconds: f64, window: [u32; 2]) -> (Frame<'_>, &dyn AnyStage);
}

impl<K: GameAdapter> AnyGame for K {
    fn triggers(&self) -> Option<&'static TriggerFormat> {
        K::TRIGGERS
    }

    fn built_in_file(&self, name: &str) -> Option<&'static str> {
        <K as GameAdapter>::built_in_file(name)
    }

    fn painter(&self) -> Box<dyn StagePainter> {
        <K as GameAdapter>::painter()
    }

    fn read(&self, source: &Source, open: Open<'_>) -> Result<LoadedMap, LoadError> {
        GameAdapter::read(self, source, open)
    }

    fn check(&self, map: &LoadedMap) -> Result<Findings, SetupError> {
        intercut_present::check::<K::Stage>(map.setup().scenario(), map.scenes())
    }

    fn rehearse(&self, map: &LoadedMap, scene: &Scene) -> Result<Box<dyn AnyRehearsal>, SetupError> {
        Ok(Box::new(Rehearsal::<K::Stage>::new(map.setup().scenario(), scene)?))
    }
}

impl<S: GameStage + Send + 'static> AnyRehearsal for Rehearsal<S> {
    fn restart(&mut self, scene: &Scene) -> Result<(), SetupError> {
        Rehearsal::restart(self, scene)
    }

    fn frame(&mut self, seconds: f64, window: [u32; 2]) -> (Frame<'_>, &dyn AnyStage) {
        let (frame, stage) = Rehearsal::frame(self, seconds, window);
        (frame, stage)
    }
}
