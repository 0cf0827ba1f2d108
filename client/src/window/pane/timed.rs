//! A pane with no window, for the benchmark.

use eframe::egui;
use intercut_present::{Comfort, GameStage};
use intercut_sim::skirmish::Skirmish;
use intercut_sim::{Simulation, Skips};

use super::{Canvas, Pane, RtsCamera, Screen, Set};
use crate::screen::Projector;
use crate::{LoadedMap, World};

/// Each call does the CPU's work for one 1920x1080 frame with the whole map in view: the tick's
/// capture if it is new, the presenter, the instances, the overlay and its triangles. It gives the units in view.
pub fn frame_preparer(
    map: &LoadedMap,
    sim: &Simulation<Skirmish>,
) -> impl FnMut(&Simulation<Skirmish>, f32) -> usize + use<> {
    let (map, skips, context) = (map.clone(), Skips::new(), egui::Context::default());
    let (set, mut world, mut pane) = (Set::new(map.setup().scenario(), sim.setup()), World::new(sim), None);
    let projector = Projector::new(map.scenes());
    move |sim, fraction| {
        if world.tick() != sim.tick() {
            world.capture(sim);
        }
        let (scenario, projector) = (map.setup().scenario(), &projector);
        let screen = Screen {
            sim,
            scenario,
            projector,
            skips: &skips,
            world: &world,
            seat: scenario.humans().iter().next(),
            fraction,
        };
        let pane = pane.get_or_insert_with(|| Pane { camera: RtsCamera::above_all(sim), ..Pane::new(&screen, &[]) });
        let rect = egui::Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(1920.0, 1080.0));
        let input = egui::RawInput { screen_rect: Some(rect), ..Default::default() };
        let mut output = context
            .run_ui(input, |ui| _ = pane.show(&Canvas::new(ui.painter(), rect), &set, &screen, Comfort::new(), true));
        output.textures_delta.clear();
        std::hint::black_box(context.tessellate(std::mem::take(&mut output.shapes), 1.0));
        pane.drawing.figures()
    }
}
