//! A [`GameAdapter`] behind a pointer, so that one editor serves every game.

use intercut_present::format::TableFormat;
use intercut_present::read::{Findings, Source};
use intercut_present::{Frame, Rehearsal, Scene, Scenes, Variation};
use intercut_sim::SetupError;

use crate::assets::AssetFolder;
use crate::game::{GameAdapter, Open, TriggerFormat};
use crate::picture::{AnyStage, StagePainter};
use crate::{LoadError, LoadedMap};

pub(super) trait AnyGame: Send + Sync {
    fn triggers(&self) -> Option<&'static TriggerFormat>;
    fn map_format(&self) -> Option<&'static TableFormat>;
    fn words(&self, what: &str) -> &'static [&'static str];
    fn built_in_file(&self, name: &str) -> Option<&'static str>;
    fn painter(&self) -> Box<dyn StagePainter>;
    fn read(&self, source: &Source, open: Open<'_>) -> Result<LoadedMap, LoadError>;
    fn check(&self, map: &LoadedMap, assets: &AssetFolder) -> Result<Findings, SetupError>;
    fn rehearse(&self, map: &LoadedMap, scene: &Scene, answers: &[String])
    -> Result<Box<dyn AnyRehearsal>, SetupError>;
}

/// A [`Rehearsal`] of any game.
pub(super) trait AnyRehearsal: Send {
    fn dress(&mut self, map: &LoadedMap, assets: &AssetFolder);
    fn vary(&mut self, variation: Variation, scenes: Scenes);
    fn restart(&mut self, scene: &Scene) -> Result<(), SetupError>;
    fn leap(&mut self, seconds: f64) -> Result<bool, SetupError>;
    fn frame(&mut self, seconds: f64, window: [u32; 2]) -> (Frame<'_>, &dyn AnyStage);
}

impl<K: GameAdapter> AnyGame for K {
    fn triggers(&self) -> Option<&'static TriggerFormat> {
        K::TRIGGERS
    }

    fn map_format(&self) -> Option<&'static TableFormat> {
        K::MAP
    }

    fn words(&self, what: &str) -> &'static [&'static str] {
        K::WORDS.iter().find(|words| words.0 == what).map_or(&[], |words| words.1)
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

    fn check(&self, map: &LoadedMap, assets: &AssetFolder) -> Result<Findings, SetupError> {
        intercut_present::check_dressed(
            map.setup().scenario(),
            map.scenes(),
            &[],
            &K::dressing(map.scenes(), assets).dress(),
            &mut || {},
        )
    }

    fn rehearse(
        &self,
        map: &LoadedMap,
        scene: &Scene,
        answers: &[String],
    ) -> Result<Box<dyn AnyRehearsal>, SetupError> {
        Ok(Box::new(RehearsalOf::<K>(Rehearsal::answering(map.setup().scenario(), scene, answers)?)))
    }
}

struct RehearsalOf<K: GameAdapter>(Rehearsal<K::Stage>);

impl<K: GameAdapter> AnyRehearsal for RehearsalOf<K> {
    fn dress(&mut self, map: &LoadedMap, assets: &AssetFolder) {
        self.0.dress(K::dressing(map.scenes(), assets).told(assets).dress());
    }

    fn vary(&mut self, variation: Variation, scenes: Scenes) {
        self.0.vary(variation, scenes);
    }

    fn leap(&mut self, seconds: f64) -> Result<bool, SetupError> {
        self.0.leap(seconds)
    }

    fn restart(&mut self, scene: &Scene) -> Result<(), SetupError> {
        self.0.restart(scene)
    }

    fn frame(&mut self, seconds: f64, window: [u32; 2]) -> (Frame<'_>, &dyn AnyStage) {
        let (frame, stage) = self.0.frame(seconds, window);
        (frame, stage)
    }
}
