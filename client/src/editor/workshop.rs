//! A game's [`Kit`], behind a pointer, so that one editor serves every game.

use intercut_present::read::{Findings, Source};
use intercut_present::{Frame, Rehearsal, Scene};
use intercut_sim::SetupError;

use crate::kit::{Kit, Open};
use crate::world::Sight;
use crate::{LoadError, LoadedMap};

pub(super) trait Workshop: Send + Sync {
    fn has_triggers(&self) -> bool;
    fn read(&self, source: &Source, open: Open<'_>) -> Result<LoadedMap, LoadError>;
    fn check(&self, map: &LoadedMap) -> Result<Findings, SetupError>;
    fn rehearse(&self, map: &LoadedMap, scene: &Scene) -> Result<Box<dyn Take>, SetupError>;
}

/// A [`Rehearsal`] of any game.
pub(super) trait Take: Send {
    fn restart(&mut self, scene: &Scene) -> Result<(), SetupError>;
    fn frame(&mut self, seconds: f64, window: [u32; 2]) -> (Frame<'_>, Sight<'_>);
}

impl<K: Kit> Workshop for K {
    fn has_triggers(&self) -> bool {
        K::HAS_TRIGGERS
    }

    fn read(&self, source: &Source, open: Open<'_>) -> Result<LoadedMap, LoadError> {
        Kit::read(self, source, open)
    }

    fn check(&self, map: &LoadedMap) -> Result<Findings, SetupError> {
        intercut_present::check::<K::Stage>(map.setup().scenario(), map.scenes())
    }

    fn rehearse(&self, map: &LoadedMap, scene: &Scene) -> Result<Box<dyn Take>, SetupError> {
        Ok(Box::new(Rehearsed::<K>(Rehearsal::new(map.setup().scenario(), scene)?)))
    }
}

struct Rehearsed<K: Kit>(Rehearsal<K::Stage>);

impl<K: Kit> Take for Rehearsed<K> {
    fn restart(&mut self, scene: &Scene) -> Result<(), SetupError> {
        self.0.restart(scene)
    }

    fn frame(&mut self, seconds: f64, window: [u32; 2]) -> (Frame<'_>, Sight<'_>) {
        let (frame, stage) = self.0.frame(seconds, window);
        (frame, K::sight(stage))
    }
}
