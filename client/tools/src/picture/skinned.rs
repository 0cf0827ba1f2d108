//! Draws a [`Drawing`]'s glTF models. Their joints go in a texture, which every kind of adapter can read for a vertex.

use std::ops::Range;
use std::sync::Arc;

use eframe::wgpu;
use eframe::wgpu::util::{DeviceExt, TextureDataOrder};
use image::RgbaImage;
use wgpu::BindingResource::{Sampler, TextureView};

use super::pipelines::Pipelines;
use super::{Drawing, Gpu};
use crate::model::SkinnedMesh;

const JOINTS_IN_A_ROW: usize = 512;

struct Uploaded {
    mesh: Arc<SkinnedMesh>,
    vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
    /// One for each of the mesh's runs.
    textures: Vec<wgpu::BindGroup>,
}

#[derive(Default)]
pub(super) struct SkinnedRenderer {
    meshes: Vec<Uploaded>,
    /// For this frame: the joints, the instances, and each mesh's run of those.
    frame: Option<(wgpu::BindGroup, wgpu::Buffer)>,
    batches: Vec<(usize, Range<u32>)>,
}

impl SkinnedRenderer {
    pub(super) fn upload(&mut self, gpu: &Gpu, pipelines: &Pipelines, drawing: &Drawing) {
        // An editor makes its characters anew after each change.
        self.meshes.retain(|uploaded| Arc::strong_count(&uploaded.mesh) > 1);
        self.batches.clear();
        let mut all = Vec::new();
        for (mesh, instances) in drawing.skinned.iter().filter(|(_, instances)| !instances.is_empty()) {
            let known = self.meshes.iter().position(|uploaded| Arc::ptr_eq(&uploaded.mesh, mesh));
            self.batches
                .push((known.unwrap_or(self.meshes.len()), all.len() as u32..(all.len() + instances.len()) as u32));
            all.extend_from_slice(instances);
            if known.is_none() {
                self.meshes.push(Uploaded::new(gpu, pipelines, mesh));
            }
        }
        self.frame = (!all.is_empty()).then(|| {
            let rows = drawing
                .joints
                .len()
                .div_ceil(JOINTS_IN_A_ROW)
                .min(gpu.device.limits().max_texture_dimension_2d as usize);
            let mut joints = drawing.joints.clone();
            joints.resize(rows * JOINTS_IN_A_ROW, Default::default());
            let size = [3 * JOINTS_IN_A_ROW as u32, rows as u32];
            let joints = texture(gpu, size, wgpu::TextureFormat::Rgba32Float, 1, bytemuck::cast_slice(&joints));
            let instances = gpu.filled_buffer(bytemuck::cast_slice(&all), wgpu::BufferUsages::VERTEX);
            (gpu.bind_group(&pipelines.joints, [TextureView(&joints)]), instances)
        });
    }

    pub(super) fn draw(&self, pass: &mut wgpu::RenderPass<'_>, pipeline: &wgpu::RenderPipeline) {
        let Some((joints, instances)) = &self.frame else { return };
        pass.set_pipeline(pipeline);
        pass.set_bind_group(2, joints, &[]);
        pass.set_vertex_buffer(1, instances.slice(..));
        for (index, copies) in &self.batches {
            let uploaded = &self.meshes[*index];
            pass.set_vertex_buffer(0, uploaded.vertices.slice(..));
            pass.set_index_buffer(uploaded.indices.slice(..), wgpu::IndexFormat::Uint32);
            for ((indices, _), texture) in uploaded.mesh.runs.iter().zip(&uploaded.textures) {
                pass.set_bind_group(3, texture, &[]);
                pass.draw_indexed(indices.clone(), 0, copies.clone());
            }
        }
    }
}

impl Uploaded {
    fn new(gpu: &Gpu, pipelines: &Pipelines, mesh: &Arc<SkinnedMesh>) -> Self {
        let (repeat, linear) = (wgpu::AddressMode::Repeat, wgpu::FilterMode::Linear);
        let sampler = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
            address_mode_u: repeat,
            address_mode_v: repeat,
            mag_filter: linear,
            min_filter: linear,
            mipmap_filter: wgpu::MipmapFilterMode::Linear,
            ..Default::default()
        });
        let white = RgbaImage::from_pixel(1, 1, [255; 4].into());
        let group = |image: &RgbaImage| {
            gpu.bind_group(&pipelines.base_colour, [TextureView(&mipmapped(gpu, image)), Sampler(&sampler)])
        };
        Self {
            mesh: mesh.clone(),
            vertices: gpu.filled_buffer(bytemuck::cast_slice(&mesh.vertices), wgpu::BufferUsages::VERTEX),
            indices: gpu.filled_buffer(bytemuck::cast_slice(&mesh.indices), wgpu::BufferUsages::INDEX),
            textures: mesh.runs.iter().map(|(_, image)| group(image.as_deref().unwrap_or(&white))).collect(),
        }
    }
}

/// An image and each halving of it, from the first that the adapter can hold.
fn mipmapped(gpu: &Gpu, image: &RgbaImage) -> wgpu::TextureView {
    let side = |image: &RgbaImage| image.width().max(image.height());
    let halved = |it: &RgbaImage| {
        (side(it) > 1).then(|| image::imageops::thumbnail(it, (it.width() / 2).max(1), (it.height() / 2).max(1)))
    };
    let most = gpu.device.limits().max_texture_dimension_2d;
    let levels: Vec<_> = std::iter::successors(Some(image.clone()), halved).skip_while(|it| side(it) > most).collect();
    let bytes: Vec<u8> = levels.iter().map(|level| &level.as_raw()[..]).collect::<Vec<_>>().concat();
    texture(gpu, levels[0].dimensions().into(), wgpu::TextureFormat::Rgba8UnormSrgb, levels.len() as u32, &bytes)
}

fn texture(
    gpu: &Gpu,
    [width, height]: [u32; 2],
    format: wgpu::TextureFormat,
    levels: u32,
    bytes: &[u8],
) -> wgpu::TextureView {
    let descriptor = wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: levels,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    };
    gpu.device
        .create_texture_with_data(&gpu.queue, &descriptor, TextureDataOrder::LayerMajor, bytes)
        .create_view(&Default::default())
}
