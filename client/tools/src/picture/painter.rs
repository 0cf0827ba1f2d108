//! Draws any game's stage into a texture. The editor and `render` share it.

use std::any::Any;

use eframe::{egui, egui_wgpu};
use intercut_present::{Frame, Stage};
use intercut_sim::Scenario;

use super::{Drawing, Gpu, Renderer, Target};

/// A stage that its own game's painter can take back as the type that it is.
pub trait AnyStage: Stage + Any {}

impl<S: Stage + Any> AnyStage for S {}

/// How one game's stage looks.
pub trait StagePainter {
    /// What to draw for this frame, and a renderer that has the meshes for it. The scenario may differ from one call to
    /// the next, as a map is edited.
    fn prepare(
        &mut self,
        gpu: &Gpu,
        scenario: &Scenario,
        stage: &dyn AnyStage,
        frame: &Frame<'_>,
    ) -> (&mut Renderer, &Drawing);
}

pub struct StageRenderer {
    gpu: Gpu,
    painter: Box<dyn StagePainter>,
    /// For the picture, and for the portrait in it.
    targets: [Option<Target>; 2],
}

impl StageRenderer {
    pub fn new(gpu: Gpu, painter: Box<dyn StagePainter>) -> Self {
        Self { gpu, painter, targets: [None, None] }
    }

    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    /// Draws a frame and its inset, if it has one.
    pub fn paint(
        &mut self,
        scenario: &Scenario,
        stage: &dyn AnyStage,
        (frame, inset): (&Frame<'_>, Option<Frame<'_>>),
        egui: &mut egui_wgpu::Renderer,
    ) -> (egui::TextureId, Option<egui::TextureId>) {
        let picture = self.paint_into(0, scenario, stage, frame, egui);
        (picture, inset.map(|inset| self.paint_into(1, scenario, stage, &inset, egui)))
    }

    fn paint_into(
        &mut self,
        target: usize,
        scenario: &Scenario,
        stage: &dyn AnyStage,
        frame: &Frame<'_>,
        egui: &mut egui_wgpu::Renderer,
    ) -> egui::TextureId {
        let (renderer, drawing) = self.painter.prepare(&self.gpu, scenario, stage, frame);
        let target = Target::fit(&mut self.targets[target], frame.picture().window(), &self.gpu, egui);
        renderer.draw(drawing, target);
        target.id
    }
}
