//! Depth of field, in two passes: a blur at half size, and its mix with the sharp picture.

use eframe::wgpu;
use wgpu::BindingResource::{Sampler, TextureView};

use super::Gpu;
use super::pipelines::{COLOUR, COLOUR_TARGET};

/// A blur of under this many pixels of radius is not seen, and none is wider than this share of the picture's height.
const FINEST: f32 = 1.0;
const WIDEST: f32 = 0.02;

/// The widest radius in a picture whose horizon blurs by `horizon` pixels, if it is worth blurring.
pub(super) fn widest_radius(horizon: f32, height: u32) -> Option<f32> {
    (horizon > FINEST).then(|| (1.2 * horizon).min(WIDEST * height as f32))
}

/// What a target needs beside its own texture.
pub(super) struct BlurTextures {
    /// The world is drawn into this one.
    pub(super) sharp: wgpu::TextureView,
    half: wgpu::TextureView,
}

impl BlurTextures {
    pub(super) fn new(gpu: &Gpu, size: [u32; 2]) -> Self {
        let [sharp, half] = [size, size.map(|side| side.div_ceil(2))]
            .map(|size| gpu.texture(size, COLOUR, 1, wgpu::TextureUsages::TEXTURE_BINDING));
        Self { sharp, half }
    }
}

pub(super) struct Blur {
    gather: wgpu::RenderPipeline,
    compose: wgpu::RenderPipeline,
    sampler: wgpu::Sampler,
    widest: wgpu::Buffer,
}

impl Blur {
    pub(super) fn new(gpu: &Gpu) -> Self {
        let module = &gpu.device.create_shader_module(wgpu::include_wgsl!("blur.wgsl"));
        let [gather, compose] = ["gather", "compose"].map(|entry| {
            gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some(entry),
                layout: None,
                vertex: wgpu::VertexState {
                    module,
                    entry_point: Some("cover"),
                    buffers: &[],
                    compilation_options: Default::default(),
                },
                primitive: Default::default(),
                depth_stencil: None,
                multisample: Default::default(),
                fragment: Some(wgpu::FragmentState {
                    module,
                    entry_point: Some(entry),
                    targets: COLOUR_TARGET,
                    compilation_options: Default::default(),
                }),
                multiview_mask: None,
                cache: None,
            })
        });
        let (mag_filter, min_filter) = (wgpu::FilterMode::Linear, wgpu::FilterMode::Linear);
        let sampler =
            gpu.device.create_sampler(&wgpu::SamplerDescriptor { mag_filter, min_filter, ..Default::default() });
        Self { gather, compose, sampler, widest: gpu.buffer(size_of::<[f32; 4]>(), wgpu::BufferUsages::UNIFORM) }
    }

    pub(super) fn draw(
        &self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        widest: f32,
        textures: &BlurTextures,
        out: &wgpu::TextureView,
    ) {
        gpu.queue.write_buffer(&self.widest, 0, bytemuck::bytes_of(&[widest; 4]));
        for (pipeline, half, view) in [(&self.gather, None, &textures.half), (&self.compose, Some(&textures.half), out)]
        {
            let resources = [
                Some(TextureView(&textures.sharp)),
                half.map(TextureView),
                Some(Sampler(&self.sampler)),
                Some(self.widest.as_entire_binding()),
            ];
            let colour = wgpu::RenderPassColorAttachment {
                view,
                depth_slice: None,
                resolve_target: None,
                ops: Default::default(),
            };
            let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                color_attachments: &[Some(colour)],
                ..Default::default()
            });
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, &gpu.bind_group(&pipeline.get_bind_group_layout(0), resources), &[]);
            pass.draw(0..3, 0..1);
        }
    }
}
