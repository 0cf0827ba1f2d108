//! The shader's entry points, as pipelines.

use eframe::wgpu;

use super::drawing::{Instance, SkinnedInstance};
use super::mesh::Vertex;
use crate::model::SkinnedVertex;

pub const COLOUR: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
pub(super) const DEPTH: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;
pub(super) const SAMPLES: u32 = 4;
pub(super) const COLOUR_TARGET: &[Option<wgpu::ColorTargetState>] =
    &[Some(wgpu::ColorTargetState { format: COLOUR, blend: None, write_mask: wgpu::ColorWrites::ALL })];

const MESH: [Option<wgpu::VertexBufferLayout<'static>>; 2] = [
    Some(wgpu::VertexBufferLayout {
        array_stride: size_of::<Vertex>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x4, 3 => Unorm8x4, 4 => Uint32],
    }),
    Some(wgpu::VertexBufferLayout {
        array_stride: size_of::<Instance>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![5 => Float32x4, 6 => Float32x4, 7 => Float32x4, 8 => Float32x4, 9 => Unorm8x4, 10 => Unorm8x4],
    }),
];

const SKINNED: [Option<wgpu::VertexBufferLayout<'static>>; 2] = [
    Some(wgpu::VertexBufferLayout {
        array_stride: size_of::<SkinnedVertex>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x2, 3 => Float32x4, 4 => Uint16x4, 5 => Float32x4, 6 => Float32],
    }),
    Some(wgpu::VertexBufferLayout {
        array_stride: size_of::<SkinnedInstance>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![7 => Uint32, 8 => Unorm8x4],
    }),
];

pub(super) struct Pipelines {
    pub(super) globals: wgpu::BindGroupLayout,
    pub(super) shadow_maps: wgpu::BindGroupLayout,
    pub(super) joints: wgpu::BindGroupLayout,
    pub(super) base_colour: wgpu::BindGroupLayout,
    pub(super) shadows: [wgpu::RenderPipeline; 2],
    pub(super) skinned_shadows: [wgpu::RenderPipeline; 2],
    pub(super) skinned: wgpu::RenderPipeline,
    pub(super) world: wgpu::RenderPipeline,
    pub(super) sky: wgpu::RenderPipeline,
}

impl Pipelines {
    pub(super) fn new(device: &wgpu::Device) -> Self {
        let group = |types: &[wgpu::BindingType]| {
            let entry = |(ty, binding): (&_, _)| wgpu::BindGroupLayoutEntry {
                binding,
                visibility: wgpu::ShaderStages::VERTEX_FRAGMENT,
                ty: *ty,
                count: None,
            };
            device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
                label: None,
                entries: &types.iter().zip(0..).map(entry).collect::<Vec<_>>(),
            })
        };
        let globals = group(&[wgpu::BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: false,
            min_binding_size: None,
        }]);
        let texture = |sample_type| wgpu::BindingType::Texture {
            sample_type,
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        let map = texture(wgpu::TextureSampleType::Depth);
        let joints = group(&[texture(wgpu::TextureSampleType::Float { filterable: false })]);
        let base_colour = group(&[
            texture(wgpu::TextureSampleType::Float { filterable: true }),
            wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering),
        ]);
        let shadow_maps = group(&[map, map, wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Comparison)]);

        let source = wgpu::ShaderSource::Wgsl(concat!(include_str!("world.wgsl"), include_str!("skinned.wgsl")).into());
        let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some("world"), source });
        // One without a fragment stage draws a shadow map.
        let pipeline = |vertex, fragment: Option<&str>, buffers| {
            let is_skinned = buffers == &SKINNED[..];
            let layouts = [Some(&globals), fragment.map(|_| &shadow_maps), Some(&joints), Some(&base_colour)];
            let bind_group_layouts = &layouts[..if is_skinned { 4 } else { 1 + usize::from(fragment.is_some()) }];
            device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some(vertex),
                layout: Some(&device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                    label: None,
                    bind_group_layouts,
                    immediate_size: 0,
                })),
                vertex: wgpu::VertexState {
                    module,
                    entry_point: Some(vertex),
                    buffers,
                    compilation_options: Default::default(),
                },
                primitive: wgpu::PrimitiveState {
                    cull_mode: (!is_skinned).then_some(wgpu::Face::Back),
                    ..Default::default()
                },
                depth_stencil: Some(wgpu::DepthStencilState {
                    format: DEPTH,
                    depth_write_enabled: Some(true),
                    depth_compare: Some(wgpu::CompareFunction::LessEqual),
                    stencil: Default::default(),
                    bias: wgpu::DepthBiasState {
                        slope_scale: if fragment.is_some() { 0.0 } else { 2.0 },
                        ..Default::default()
                    },
                }),
                multisample: wgpu::MultisampleState {
                    count: if fragment.is_some() { SAMPLES } else { 1 },
                    ..Default::default()
                },
                fragment: fragment.map(|entry| wgpu::FragmentState {
                    module,
                    entry_point: Some(entry),
                    targets: COLOUR_TARGET,
                    compilation_options: Default::default(),
                }),
                multiview_mask: None,
                cache: None,
            })
        };
        let shadows = ["cast_near", "cast_far"].map(|entry| pipeline(entry, None, &MESH[..]));
        let world = pipeline("place", Some("shade"), &MESH);
        let sky = pipeline("backdrop", Some("sky"), &[]);
        let skinned_shadows =
            ["cast_skinned_near", "cast_skinned_far"].map(|entry| pipeline(entry, None, &SKINNED[..]));
        let skinned = pipeline("place_skinned", Some("shade_skinned"), &SKINNED);
        Self { globals, shadow_maps, joints, base_colour, shadows, skinned_shadows, skinned, world, sky }
    }
}
