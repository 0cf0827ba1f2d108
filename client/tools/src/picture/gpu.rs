//! The graphics device.

use eframe::wgpu;

/// The longest side of a picture, which every adapter can draw.
pub const MAX_SIDE: u32 = 8192;

#[derive(Clone)]
pub struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
}

impl Gpu {
    /// Also sets the window's theme.
    pub fn of_window(creation: &eframe::CreationContext<'_>) -> Result<Self, &'static str> {
        creation.egui_ctx.set_theme(eframe::egui::Theme::Dark);
        let state = creation.wgpu_render_state.as_ref().ok_or("there is no graphics device")?;
        Ok(Self { device: state.device.clone(), queue: state.queue.clone() })
    }

    /// A device that needs no display, or else what to install.
    pub fn offscreen() -> Result<Self, String> {
        let adapter = Self::adapter()?;
        let wanted = wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&wanted))
            .map_err(|error| format!("the graphics adapter does not work: {error}"))?;
        Ok(Self { device, queue })
    }

    pub fn adapter() -> Result<wgpu::Adapter, String> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        pollster::block_on(instance.request_adapter(&Default::default())).map_err(|_| {
            "there is no graphics adapter. Install your card's Vulkan driver, or Mesa's, which also draws without a card \
             (on Debian: apt install mesa-vulkan-drivers)"
                .into()
        })
    }

    pub fn texture(
        &self,
        size: [u32; 2],
        format: wgpu::TextureFormat,
        samples: u32,
        usage: wgpu::TextureUsages,
    ) -> wgpu::TextureView {
        let texture = self.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width: size[0], height: size[1], depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: samples,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: usage | wgpu::TextureUsages::RENDER_ATTACHMENT,
            view_formats: &[],
        });
        texture.create_view(&Default::default())
    }

    /// Each resource is bound to its index.
    pub(super) fn bind_group<'a>(
        &self,
        layout: &wgpu::BindGroupLayout,
        resources: impl IntoIterator<Item = impl Into<Option<wgpu::BindingResource<'a>>>>,
    ) -> wgpu::BindGroup {
        let entry = |(binding, resource): (u32, Option<_>)| Some(wgpu::BindGroupEntry { binding, resource: resource? });
        let entries: Vec<_> = (0..).zip(resources.into_iter().map(Into::into)).filter_map(entry).collect();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
    }

    /// A buffer that holds these bytes.
    pub(super) fn filled_buffer(&self, bytes: &[u8], usage: wgpu::BufferUsages) -> wgpu::Buffer {
        let buffer = self.buffer(bytes.len(), usage);
        self.queue.write_buffer(&buffer, 0, bytes);
        buffer
    }

    pub fn buffer(&self, bytes: usize, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        let usage = usage | wgpu::BufferUsages::COPY_DST;
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: bytes as u64,
            usage,
            mapped_at_creation: false,
        })
    }
}
