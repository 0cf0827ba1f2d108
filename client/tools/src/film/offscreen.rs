//! Draws what a window would, into an image.

use eframe::egui::{self, Align, Color32, Pos2, Rect, vec2};
use eframe::{egui_wgpu, wgpu};
use image::RgbImage;
use intercut_present::Frame;
use intercut_sim::Scenario;

use crate::assets::AssetFolder;
use crate::overlay::scene::Pictures;
use crate::overlay::{self, Canvas, Gallery, PARCHMENT};
use crate::picture::{AnyStage, COLOUR, Gpu, MAX_SIDE, StagePainter, StageRenderer};

pub(crate) struct OffscreenRenderer {
    scenario: Scenario,
    stage: StageRenderer,
    gallery: Gallery,
    context: egui::Context,
    painter: egui_wgpu::Renderer,
}

impl OffscreenRenderer {
    pub(crate) fn new(look: Box<dyn StagePainter>, scenario: &Scenario, assets: AssetFolder) -> Result<Self, String> {
        let (gpu, context) = (Gpu::offscreen()?, egui::Context::default());
        let painter = egui_wgpu::Renderer::new(
            &gpu.device,
            COLOUR,
            egui_wgpu::RendererOptions { dithering: false, ..Default::default() },
        );
        Ok(Self {
            scenario: scenario.clone(),
            stage: StageRenderer::new(gpu, look),
            gallery: Gallery::for_a_film(assets),
            context,
            painter,
        })
    }

    /// The picture of a frame, with its bars fully in. A `label` goes on a strip below it.
    pub(crate) fn shoot(
        &mut self,
        frame: &Frame<'_>,
        stage: &dyn AnyStage,
        label: Option<&str>,
    ) -> Result<RgbImage, String> {
        let [width, height] = frame.picture().window();
        let strip = label.map_or(0, |_| (width / 20).clamp(16, 60));
        let screen = Rect::from_min_size(Pos2::ZERO, vec2(width as f32, height as f32));
        let whole = screen.with_max_y((height + strip) as f32);
        let input = egui::RawInput {
            screen_rect: Some(whole),
            max_texture_side: Some(MAX_SIDE as usize),
            ..Default::default()
        };
        let output = self.context.run_ui(input, |ui| {
            let canvas = Canvas::new(ui.painter(), screen);
            let frames = (frame, frame.inset(overlay::scene::inset_side(&canvas, frame.comfort())));
            let (world, inset) = self.stage.paint(&self.scenario, stage, frames, &mut self.painter);
            canvas.image(world, screen);
            let pictures = Pictures { gallery: &mut self.gallery, inset };
            overlay::scene::draw(&canvas, frame, frame.picture().bar() as f32, pictures, &Default::default());
            if let Some(label) = label {
                let canvas = Canvas {
                    unit: strip as f32 / 32.0,
                    ..Canvas::new(ui.painter(), whole.with_min_y(screen.bottom()))
                };
                canvas.painter.rect_filled(canvas.rect, 0.0, Color32::from_gray(40));
                let text = canvas.layout(label, 18.0, canvas.rect.size(), Align::Min);
                canvas.write(canvas.rect.left_center() + vec2(10.0, -text.size().y / 2.0), &text, PARCHMENT);
            }
        });
        self.develop(output, [width, height + strip])
    }

    fn develop(&mut self, mut output: egui::FullOutput, size: [u32; 2]) -> Result<RgbImage, String> {
        let gpu = self.stage.gpu();
        let Gpu { device, queue } = gpu;
        for (id, deltas) in output.textures_delta.set.drain() {
            for delta in &deltas {
                self.painter.update_texture(device, queue, id, delta);
            }
        }
        let jobs = self.context.tessellate(std::mem::take(&mut output.shapes), 1.0);
        let screen = egui_wgpu::ScreenDescriptor { size_in_pixels: size, pixels_per_point: 1.0 };
        let mut encoder = device.create_command_encoder(&Default::default());
        let uploads = self.painter.update_buffers(device, queue, &mut encoder, &jobs, &screen);
        let view = gpu.texture(size, COLOUR, 1, wgpu::TextureUsages::COPY_SRC);
        let colour = wgpu::RenderPassColorAttachment {
            view: &view,
            depth_slice: None,
            resolve_target: None,
            ops: Default::default(),
        };
        let pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(colour)],
            ..Default::default()
        });
        self.painter.render(&mut pass.forget_lifetime(), &jobs, &screen);

        let row = (size[0] * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = gpu.buffer(row as usize * size[1] as usize, wgpu::BufferUsages::MAP_READ);
        let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(row), rows_per_image: None };
        encoder.copy_texture_to_buffer(
            view.texture().as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
            view.texture().size(),
        );
        queue.submit(uploads.into_iter().chain([encoder.finish()]));
        for id in output.textures_delta.free.drain() {
            self.painter.free_texture(&id);
        }

        buffer.map_async(wgpu::MapMode::Read, .., |_| {});
        device
            .poll(wgpu::PollType::wait_indefinitely())
            .map_err(|error| format!("the graphics device failed: {error}"))?;
        let bytes = buffer.get_mapped_range(..).map_err(|error| format!("the picture cannot be read back: {error}"))?;
        let mut image = RgbImage::new(size[0], size[1]);
        for (to, from) in image.chunks_mut(size[0] as usize * 3).zip(bytes.chunks(row as usize)) {
            for (to, from) in to.chunks_mut(3).zip(from.chunks(4)) {
                to.copy_from_slice(&from[..3]);
            }
        }
        Ok(image)
    }
}
