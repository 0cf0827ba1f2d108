//! The scene being edited, at any of its moments.

use std::sync::Arc;

use eframe::egui::TextureId;
use eframe::egui_wgpu::RenderState;
use intercut_present::{Frame, Scene, Scenes};
use intercut_sim::Scenario;

use super::job::Job;
use super::workshop::{Take, Workshop};
use crate::LoadedMap;
use crate::picture::{Easel, Gpu};
use crate::world::Sight;

type Staged = (Box<dyn Take>, Arc<LoadedMap>);

#[derive(Default)]
pub(super) struct Preview {
    pub(super) scene: Option<Scene>,
    /// The game that was last asked to be played up to the scene, and who the scene needed.
    asked: Option<(Scenario, Vec<String>)>,
    staging: Job<Option<Staged>>,
    staged: Option<Staged>,
    /// The time of the last frame, or none if the next must start afresh.
    reached: Option<f64>,
}

impl Preview {
    /// Without a scene, it shows the map as it starts.
    pub(super) fn show(&mut self, workshop: &Arc<dyn Workshop>, map: &Arc<LoadedMap>, scene: Option<Scene>) {
        let blank = || Scenes::parse("scenes.' - ' = { length = 1, letterbox = false }").ok()?.iter().next().cloned();
        let Some(scene) = scene.or_else(blank) else { return };
        let needs = scene.subjects().chain([scene.id()]).map(String::from).collect();
        let asked = Some((map.setup().scenario().clone(), needs));
        if self.asked != asked {
            let (workshop, map, scene) = (workshop.clone(), map.clone(), scene.clone());
            self.staging.ask(move || Some((workshop.rehearse(&map, &scene).ok()?, map)));
        }
        (self.asked, self.scene, self.reached) = (asked, Some(scene), None);
    }

    pub(super) fn rewind(&mut self) {
        self.reached = None;
    }

    pub(super) fn is_busy(&self) -> bool {
        self.staging.is_busy()
    }

    pub(super) fn frame(&mut self, time: f64, window: [u32; 2]) -> Option<(Frame<'_>, Sight<'_>, &Arc<LoadedMap>)> {
        if let Some(staged) = self.staging.poll() {
            (self.staged, self.reached) = (staged, None);
        }
        let ((rehearsal, map), scene) = (self.staged.as_mut()?, self.scene.as_ref()?);
        let time = time.min(scene.length().as_secs_f64() - 0.001);
        if self.reached.replace(time).is_none_or(|reached| time < reached) {
            rehearsal.restart(scene).ok()?;
        }
        let (frame, world) = rehearsal.frame(time, window);
        Some((frame, world, map))
    }
}

/// Draws the world for the viewport.
#[derive(Default)]
pub(super) struct Painter(Option<(Arc<LoadedMap>, Easel)>);

impl Painter {
    pub(super) fn paint(
        &mut self,
        state: &RenderState,
        map: &Arc<LoadedMap>,
        sight: Sight<'_>,
        frame: &Frame<'_>,
    ) -> TextureId {
        let (shown, easel) = self.0.get_or_insert_with(|| {
            let gpu = Gpu { device: state.device.clone(), queue: state.queue.clone() };
            (map.clone(), Easel::new(gpu, map.setup().scenario()))
        });
        if !Arc::ptr_eq(&std::mem::replace(shown, map.clone()), map) {
            easel.change_to(map.setup().scenario());
        }
        easel.paint(sight, frame, &mut state.renderer.write())
    }
}
