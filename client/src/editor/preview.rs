//! The scene being edited, at any of its moments.

use std::sync::Arc;

use eframe::egui::TextureId;
use eframe::egui_wgpu::RenderState;
use intercut_present::{Frame, Rehearsal, Scene, Scenes};
use intercut_sim::Scenario;

use super::job::Job;
use crate::picture::{Drawing, Gpu, Renderer, Set, Target};
use crate::{LoadedMap, World};

#[derive(Default)]
pub(super) struct Preview {
    pub(super) scene: Option<Scene>,
    /// The game that was last asked to be played up to the scene, and who the scene needed.
    asked: Option<(Scenario, Vec<String>)>,
    staging: Job<Option<(Rehearsal<World>, Arc<LoadedMap>)>>,
    staged: Option<(Rehearsal<World>, Arc<LoadedMap>)>,
    /// The time of the last frame, or none if the next must start afresh.
    reached: Option<f64>,
}

impl Preview {
    /// Without a scene, it shows the map as it starts.
    pub(super) fn show(&mut self, map: &Arc<LoadedMap>, scene: Option<Scene>) {
        let blank = || Scenes::parse("scenes.' - ' = { length = 1, letterbox = false }").ok()?.iter().next().cloned();
        let Some(scene) = scene.or_else(blank) else { return };
        let needs = scene.subjects().chain([scene.id()]).map(String::from).collect();
        let asked = Some((map.setup().scenario().clone(), needs));
        if self.asked != asked {
            let (map, scene) = (map.clone(), scene.clone());
            self.staging.ask(move || Some((Rehearsal::new(map.setup().scenario(), &scene).ok()?, map)));
        }
        (self.asked, self.scene, self.reached) = (asked, Some(scene), None);
    }

    pub(super) fn rewind(&mut self) {
        self.reached = None;
    }

    pub(super) fn is_busy(&self) -> bool {
        self.staging.is_busy()
    }

    pub(super) fn frame(&mut self, time: f64, window: [u32; 2]) -> Option<(Frame<'_>, &World, &Arc<LoadedMap>)> {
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
pub(super) struct Easel {
    built: Option<(Arc<LoadedMap>, Renderer, Set, Drawing)>,
    target: Option<Target>,
}

impl Easel {
    pub(super) fn paint(
        &mut self,
        state: &RenderState,
        map: &Arc<LoadedMap>,
        world: &World,
        frame: &Frame<'_>,
    ) -> TextureId {
        let is_alike = |old: &LoadedMap| {
            let (a, b) = (old.map(), map.map());
            (a.size, &a.hills, &a.props, old.setup().scenario().seats())
                == (b.size, &b.hills, &b.props, map.setup().scenario().seats())
        };
        self.built.take_if(|built| !Arc::ptr_eq(&built.0, map) && !is_alike(&built.0));
        let (shown, renderer, set, drawing) = self.built.get_or_insert_with(|| {
            let gpu = Gpu { device: state.device.clone(), queue: state.queue.clone() };
            (map.clone(), Renderer::new(gpu, map.map()), Set::new(map.setup().scenario(), map.map()), Drawing::new())
        });
        shown.clone_from(map);
        drawing.prepare(set, world, frame);
        let target =
            Target::fit(&mut self.target, frame.picture().window(), renderer.gpu(), &mut state.renderer.write());
        renderer.draw(drawing, target);
        target.id
    }
}
