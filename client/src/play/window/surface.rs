//! The textures that a pane's world is drawn into.

use eframe::egui_wgpu::RenderState;
use intercut_present::Comfort;
use intercut_tools::overlay::{self, Canvas};
use intercut_tools::picture::{Renderer, Target};

use super::pane::Pane;

#[derive(Default)]
pub(super) struct Surface {
    world: Option<Target>,
    /// For the portrait's camera.
    inset: Option<Target>,
}

impl Surface {
    /// Lays the world's texture on the canvas, under whatever the pane then paints.
    pub(super) fn lay(
        &mut self,
        canvas: &Canvas,
        comfort: Comfort,
        pane: &mut Pane,
        renderer: &Renderer,
        state: &RenderState,
    ) {
        let egui = &mut state.renderer.write();
        canvas.image(Target::fit(&mut self.world, canvas.pixels(), renderer.gpu(), egui).id, canvas.rect);
        let side = overlay::scene::inset_side(canvas, comfort);
        pane.inset_texture = Some(Target::fit(&mut self.inset, [side; 2], renderer.gpu(), egui).id);
    }

    /// Draws what the pane has prepared.
    pub(super) fn fill(&self, pane: &Pane, renderer: &mut Renderer) {
        let drawings = [(Some(&pane.drawing), &self.world), (pane.inset(), &self.inset)];
        for (drawing, target) in drawings.into_iter().filter_map(|(drawing, target)| drawing.zip(target.as_ref())) {
            renderer.draw(&drawing.drawing, target);
        }
    }
}
