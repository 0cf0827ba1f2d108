//! Draws any game's stage into a texture. The editor and `render` share it.

use std::sync::Arc;

use eframe::{egui, egui_wgpu};
use intercut_present::Frame;
use intercut_sim::Scenario;
use intercut_sim::skirmish::Map;

use super::{Drawing, Gpu, Ground, Renderer, Set, Target};
use crate::world::Sight;

/// The reference game's land, and what stands on it.
type Land = (Arc<Map>, Set);

pub(crate) struct Easel {
    gpu: Gpu,
    scenario: Scenario,
    built: Option<(Renderer, Option<Land>)>,
    drawing: Drawing,
    target: Option<Target>,
}

impl Easel {
    pub(crate) fn new(gpu: Gpu, scenario: &Scenario) -> Self {
        Self { gpu, scenario: scenario.clone(), built: None, drawing: Drawing::new(), target: None }
    }

    pub(crate) fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    /// Goes over to another scenario. The reference game's land is built again only if it differs.
    pub(crate) fn change_to(&mut self, scenario: &Scenario) {
        let is_other_game = self.scenario.encoded_setup() != scenario.encoded_setup();
        self.built.take_if(|built| self.scenario.seats() != scenario.seats() || (built.1.is_none() && is_other_game));
        self.scenario.clone_from(scenario);
    }

    pub(crate) fn paint(
        &mut self,
        sight: Sight<'_>,
        frame: &Frame<'_>,
        egui: &mut egui_wgpu::Renderer,
    ) -> egui::TextureId {
        if let (Sight::Models(world), Some((_, Some((land, _))))) = (sight, &mut self.built) {
            if Arc::ptr_eq(land, world.land()) || land == world.land() {
                land.clone_from(world.land());
            } else {
                self.built = None;
            }
        }
        let (renderer, set) = self.built.get_or_insert_with(|| match sight {
            Sight::Models(world) => (
                Renderer::new(self.gpu.clone(), Ground::of_map(world.land())),
                Some((world.land().clone(), Set::new(&self.scenario, world.land()))),
            ),
            Sight::StandIns(stage) => (Renderer::new(self.gpu.clone(), Ground::of_stage(stage)), None),
        });
        match (sight, set) {
            (Sight::Models(world), Some((_, set))) => self.drawing.prepare(set, world, frame),
            _ => self.drawing.prepare_stand_ins(sight.stage(), frame),
        }
        let target = Target::fit(&mut self.target, frame.picture().window(), &self.gpu, egui);
        renderer.draw(&self.drawing, target);
        target.id
    }
}
