//! The reference game's look, for the editor and `render`.

use std::any::Any;
use std::sync::Arc;

use intercut_present::Frame;
use intercut_sim::skirmish::Map;
use intercut_sim::{Scenario, Seat};
use intercut_tools::picture::{AnyStage, Drawing, Gpu, Renderer, StagePainter};

use super::{Setting, WorldDrawing};
use crate::reference::moments::Moments;
use crate::reference::world::World;

#[derive(Default)]
pub(crate) struct Painter(Option<Built>);

/// What is made once for a map's land and seats.
struct Built {
    land: Arc<Map>,
    seats: Vec<Seat>,
    renderer: Renderer,
    setting: Setting,
    drawing: WorldDrawing,
    moments: Moments,
}

impl StagePainter for Painter {
    fn prepare(
        &mut self,
        gpu: &Gpu,
        scenario: &Scenario,
        stage: &dyn AnyStage,
        frame: &Frame<'_>,
    ) -> (&mut Renderer, &Drawing) {
        let world: &World = (stage as &dyn Any).downcast_ref().expect("a game's painter is given that game's stage");
        // Two `Arc`s of one map are equal at once, so the maps are compared only after an edit.
        self.0.take_if(|built| built.seats != scenario.seats() || built.land != *world.land());
        let built = self.0.get_or_insert_with(|| Built {
            land: world.land().clone(),
            seats: scenario.seats().into(),
            renderer: super::renderer(gpu.clone(), world.land()),
            setting: Setting::new(scenario, world.land()),
            drawing: WorldDrawing::new(),
            moments: Moments::default(),
        });
        built.land.clone_from(world.land());
        built.moments.follow(frame, world);
        built.drawing.prepare(&built.setting, world, frame, &built.moments);
        (&mut built.renderer, &built.drawing.drawing)
    }
}
