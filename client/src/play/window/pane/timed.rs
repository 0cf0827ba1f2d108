//! A pane with no window, for the benchmark.

use eframe::egui;
use intercut_present::{Comfort, GameStage};
use intercut_sim::skirmish::Skirmish;
use intercut_sim::{Simulation, Skips};

use super::{Canvas, Pane, RtsCamera, Screen, Setting};
use crate::reference::world::World;
use intercut_tools::LoadedMap;
use intercut_tools::screen::ScreenPresenter;

pub(crate) fn frame_preparer(
    map: LoadedMap,
    sim: &Simulation<Skirmish>,
) -> impl FnMut(&Simulation<Skirmish>, f32) -> usize + use<> {
    let (skips, context) = (Skips::new(), egui::Context::default());
    let set = Setting::new(map.setup().scenario(), sim.setup());
    let mut world = World::new(sim);
    let mut pane = None;
    let mut presenter = ScreenPresenter::new(map.scenes().clone(), map.setup().scenario());
    move |sim, fraction| {
        if world.tick() != sim.tick() {
            world.capture(sim);
        }
        let scenario = map.setup().scenario();
        let screen =
            Screen { sim, scenario, skips: &skips, world: &world, seat: scenario.humans().iter().next(), fraction };
        let pane = pane.get_or_insert_with(|| Pane {
            camera: RtsCamera::above_all(sim),
            ..Pane::new(&screen, &[], &Default::default())
        });
        let rect = egui::Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(1920.0, 1080.0));
        let input = egui::RawInput { screen_rect: Some(rect), ..Default::default() };
        let mut output = context.run_ui(input, |ui| {
            let canvas = Canvas::new(ui.painter(), rect);
            presenter.look_through(pane.viewpoint(&canvas, &screen, Comfort::new(), true));
            pane.show(&canvas, &set, &screen, (&presenter.frame(&screen), &mut Default::default()), true);
        });
        output.textures_delta.clear();
        std::hint::black_box(context.tessellate(std::mem::take(&mut output.shapes), 1.0));
        pane.drawing.figures()
    }
}
