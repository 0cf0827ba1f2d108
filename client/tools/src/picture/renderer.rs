//! Draws a [`Drawing`]: two shadow maps, then the world and the sky with one instanced call for each mesh, then the blur.

use std::cell::OnceCell;
use std::ops::Range;

use eframe::{egui, egui_wgpu, wgpu};
use glam::{Mat4, Vec3};
use intercut_present::Heading;

use super::blur::{self, Blur, BlurTextures};
use super::drawing::Instance;
use super::mesh::Builder;
use super::pipelines::{COLOUR, DEPTH, Pipelines, SAMPLES};
use super::skinned::SkinnedRenderer;
use super::sun::{self, SHADOW_SIDE};
use super::{Drawing, Gpu, Ground, MAX_SIDE, Model};

/// The floats in the shader's `Globals`.
const GLOBALS: usize = 4 * 16 + 5 * 4;

/// A texture to draw into, which egui can then show.
pub struct Target {
    size: [u32; 2],
    samples: wgpu::TextureView,
    depth: wgpu::TextureView,
    resolved: wgpu::TextureView,
    blurred: OnceCell<BlurTextures>,
    pub id: egui::TextureId,
}

impl Target {
    /// The target in `slot`, made anew if it is not of this size.
    pub fn fit<'a>(slot: &'a mut Option<Self>, size: [u32; 2], gpu: &Gpu, egui: &mut egui_wgpu::Renderer) -> &'a Self {
        let size = size.map(|side| side.clamp(1, MAX_SIDE.min(gpu.device.limits().max_texture_dimension_2d)));
        if let Some(old) = slot.take_if(|old| old.size != size) {
            egui.free_texture(&old.id);
        }
        slot.get_or_insert_with(|| {
            let [samples, depth] =
                [COLOUR, DEPTH].map(|format| gpu.texture(size, format, SAMPLES, wgpu::TextureUsages::empty()));
            let resolved = gpu.texture(size, COLOUR, 1, wgpu::TextureUsages::TEXTURE_BINDING);
            let id = egui.register_native_texture(&gpu.device, &resolved, wgpu::FilterMode::Nearest);
            Self { size, samples, depth, resolved, blurred: OnceCell::new(), id }
        })
    }
}

pub struct Renderer {
    gpu: Gpu,
    pipelines: Pipelines,
    skinned: SkinnedRenderer,
    blur: Blur,
    bounds: [[f32; 2]; 2],
    /// Every mesh, one after the other, and then the ground.
    vertices: wgpu::Buffer,
    meshes: Vec<Range<u32>>,
    casts_shadow: Vec<bool>,
    instances: wgpu::Buffer,
    globals: wgpu::Buffer,
    shadow_maps: [wgpu::TextureView; 2],
    groups: [wgpu::BindGroup; 2],
}

impl Renderer {
    pub fn new<M: Model>(gpu: Gpu, ground: Ground) -> Self {
        let (mut all, mut meshes) = (Vec::new(), Vec::new());
        let build = |model: &M, is_fine| {
            let mut builder = Builder::new(is_fine);
            model.build(&mut builder);
            builder.vertices
        };
        let casts_shadow = M::ALL.iter().flat_map(|model| [model.casts_shadow(); 2]).chain([true]).collect();
        for mesh in M::ALL.iter().flat_map(|model| [build(model, false), build(model, true)]).chain([ground.vertices]) {
            meshes.push(all.len() as u32..(all.len() + mesh.len()) as u32);
            all.extend(mesh);
        }
        let vertices = gpu.filled_buffer(bytemuck::cast_slice(&all), wgpu::BufferUsages::VERTEX);

        let pipelines = Pipelines::new(&gpu.device);
        let globals = gpu.buffer(GLOBALS * size_of::<f32>(), wgpu::BufferUsages::UNIFORM);
        let shadow_maps =
            [(); 2].map(|()| gpu.texture([SHADOW_SIDE; 2], DEPTH, 1, wgpu::TextureUsages::TEXTURE_BINDING));
        let compare = Some(wgpu::CompareFunction::LessEqual);
        let linear = wgpu::FilterMode::Linear;
        let sampler = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
            compare,
            mag_filter: linear,
            min_filter: linear,
            ..Default::default()
        });
        let maps = shadow_maps
            .iter()
            .map(wgpu::BindingResource::TextureView)
            .chain([wgpu::BindingResource::Sampler(&sampler)]);
        let groups = [
            gpu.bind_group(&pipelines.globals, [globals.as_entire_binding()]),
            gpu.bind_group(&pipelines.shadow_maps, maps),
        ];
        let instances = gpu.buffer(size_of::<Instance>(), wgpu::BufferUsages::VERTEX);
        Self {
            skinned: SkinnedRenderer::default(),
            blur: Blur::new(&gpu),
            gpu,
            pipelines,
            bounds: ground.bounds,
            vertices,
            meshes,
            casts_shadow,
            instances,
            globals,
            shadow_maps,
            groups,
        }
    }

    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    pub fn draw(&mut self, drawing: &Drawing, target: &Target) {
        let widest_blur = blur::widest_radius(drawing.blur[1], target.size[1]);
        let blurred = widest_blur.map(|_| target.blurred.get_or_init(|| BlurTextures::new(&self.gpu, target.size)));
        let batches = self.upload(drawing, widest_blur);
        self.skinned.upload(&self.gpu, &self.pipelines, drawing);
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        for (cascade, map) in self.shadow_maps.iter().enumerate() {
            let mut pass = self.begin(&mut encoder, &[], map, &self.pipelines.shadows[cascade]);
            for (mesh, copies) in batches.iter().filter(|(mesh, _)| self.casts_shadow[*mesh]) {
                pass.draw(self.meshes[*mesh].clone(), copies.clone());
            }
            self.skinned.draw(&mut pass, &self.pipelines.skinned_shadows[cascade]);
        }
        let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::BLACK), store: wgpu::StoreOp::Discard };
        let colour = wgpu::RenderPassColorAttachment {
            view: &target.samples,
            depth_slice: None,
            resolve_target: Some(blurred.map_or(&target.resolved, |it| &it.sharp)),
            ops,
        };
        let mut pass = self.begin(&mut encoder, &[Some(colour)], &target.depth, &self.pipelines.world);
        pass.set_bind_group(1, &self.groups[1], &[]);
        for (mesh, copies) in batches {
            pass.draw(self.meshes[mesh].clone(), copies);
        }
        self.skinned.draw(&mut pass, &self.pipelines.skinned);
        pass.set_pipeline(&self.pipelines.sky);
        pass.draw(0..3, 0..1);
        drop(pass);
        if let Some((widest, textures)) = widest_blur.zip(blurred) {
            self.blur.draw(&self.gpu, &mut encoder, widest, textures, &target.resolved);
        }
        self.gpu.queue.submit([encoder.finish()]);
    }

    /// Sends the camera and the instances, and gives each mesh's run of them.
    fn upload(&mut self, drawing: &Drawing, widest_blur: Option<f32>) -> Vec<(usize, Range<u32>)> {
        let unproject = (drawing.view_projection * Mat4::from_translation(drawing.eye)).inverse();
        let [near, far] = drawing.cascades;
        let texels = [near, far].map(|cascade| 2.0 * cascade.radius / SHADOW_SIDE as f32);
        let matrices =
            [drawing.view_projection, unproject, near.matrix, far.matrix].map(|matrix| matrix.to_cols_array());
        let eye = drawing.eye.extend(drawing.focus).to_array();
        let sun = sun::direction().extend(0.0).to_array();
        let [focus, horizon] = drawing.blur;
        let blur = widest_blur.map_or([0.0, 0.0, 1.0, 0.0], |widest| [focus, horizon / widest, 0.0, 0.0]);
        let globals =
            [matrices.as_flattened(), &eye, &sun, self.bounds.as_flattened(), &texels, &[0.0; 2], &blur].concat();
        self.gpu.queue.write_buffer(&self.globals, 0, bytemuck::cast_slice(&globals));

        let ground = [Instance::new(Vec3::ZERO, Heading::from_degrees(180.0))];
        let lists = drawing.instances.iter().map(Vec::as_slice).chain([&ground[..]]);
        let bytes: usize = lists.clone().map(size_of_val).sum();
        if bytes as u64 > self.instances.size() {
            self.instances = self.gpu.buffer(2 * bytes, wgpu::BufferUsages::VERTEX);
        }
        let mut end = 0;
        let batches = lists.enumerate().filter(|(_, list)| !list.is_empty()).map(|(mesh, list)| {
            self.gpu.queue.write_buffer(
                &self.instances,
                u64::from(end) * size_of::<Instance>() as u64,
                bytemuck::cast_slice(list),
            );
            end += list.len() as u32;
            (mesh, end - list.len() as u32..end)
        });
        batches.collect()
    }

    fn begin<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        color_attachments: &[Option<wgpu::RenderPassColorAttachment<'_>>],
        depth: &wgpu::TextureView,
        pipeline: &wgpu::RenderPipeline,
    ) -> wgpu::RenderPass<'a> {
        let depth_ops = Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store: wgpu::StoreOp::Store });
        let depth_stencil_attachment =
            Some(wgpu::RenderPassDepthStencilAttachment { view: depth, depth_ops, stencil_ops: None });
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments,
            depth_stencil_attachment,
            ..Default::default()
        });
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &self.groups[0], &[]);
        pass.set_vertex_buffer(0, self.vertices.slice(..));
        pass.set_vertex_buffer(1, self.instances.slice(..));
        pass
    }
}
