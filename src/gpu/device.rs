use std::sync::Mutex;

use anyhow::{Context, Result};

use super::{AdapterChoice, adapter::name_of, fault, pipeline::Pipelines, shader::Shaders, timestamps::TimestampPool};

const WELCOME_FEATURES: wgpu::Features = wgpu::Features::TIMESTAMP_QUERY
    .union(wgpu::Features::DEPTH32FLOAT_STENCIL8)
    .union(wgpu::Features::POLYGON_MODE_LINE)
    .union(wgpu::Features::TEXTURE_COMPRESSION_BC)
    .union(wgpu::Features::TEXTURE_COMPRESSION_ASTC);

pub struct Gpu {
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub(super) shaders: Shaders,
    pub(super) pipelines: Pipelines,
    pub(super) timestamps: TimestampPool,
    /// Trilinear, and clamped to the edges.
    pub sampler: wgpu::Sampler,
    /// Bilinear, and passes where the given depth is at least as near.
    pub comparing_sampler: wgpu::Sampler,
    pub(super) fault: fault::FirstFault,
    /// wgpu cannot configure a surface while another thread submits.
    submitting: Mutex<()>,
}

impl Gpu {
    pub fn headless() -> Result<Self> {
        Self::chosen(&AdapterChoice::default())
    }

    pub fn chosen(choice: &AdapterChoice) -> Result<Self> {
        Self::open(choice.find(&choice.headless_instance(), None)?, |_| ())
    }

    /// `restrict` may take features and limits away, to stand in for a lesser adapter.
    pub fn open(adapter: wgpu::Adapter, restrict: impl FnOnce(&mut wgpu::DeviceDescriptor)) -> Result<Self> {
        let offered = adapter.limits();
        let mut descriptor = wgpu::DeviceDescriptor {
            required_features: adapter.features() & WELCOME_FEATURES,
            // Sizes follow the adapter. Counts stay at wgpu's defaults, so that what runs here runs anywhere.
            required_limits: wgpu::Limits {
                max_texture_dimension_2d: offered.max_texture_dimension_2d,
                max_buffer_size: offered.max_buffer_size,
                max_storage_buffer_binding_size: offered.max_storage_buffer_binding_size,
                ..wgpu::Limits::default().or_worse_values_from(&offered)
            },
            ..Default::default()
        };
        restrict(&mut descriptor);
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))
            .with_context(|| format!("cannot use the adapter {}", adapter.get_info().name))?;

        let fault = fault::listen(&device);
        let (shaders, pipelines, timestamps, submitting) = Default::default();
        let [sampler, comparing_sampler] = [None, Some(wgpu::CompareFunction::GreaterEqual)].map(|compare| {
            device.create_sampler(&wgpu::SamplerDescriptor {
                compare,
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                mipmap_filter: wgpu::MipmapFilterMode::Linear,
                ..Default::default()
            })
        });
        Ok(Self {
            adapter,
            device,
            queue,
            sampler,
            comparing_sampler,
            shaders,
            pipelines,
            timestamps,
            fault,
            submitting,
        })
    }

    pub fn name(&self) -> String {
        name_of(&self.adapter)
    }

    /// Whether a CPU stands in for the GPU.
    pub fn is_software(&self) -> bool {
        self.adapter.get_info().device_type == wgpu::DeviceType::Cpu
    }

    pub fn has_timestamps(&self) -> bool {
        self.device.features().contains(wgpu::Features::TIMESTAMP_QUERY)
    }

    pub fn draws_wireframes(&self) -> bool {
        self.device.features().contains(wgpu::Features::POLYGON_MODE_LINE)
    }

    pub(super) fn submit(&self, commands: Option<wgpu::CommandBuffer>) {
        let _turn = self.submitting.lock().expect("no panic under the lock");
        self.queue.submit(commands);
    }

    pub fn configure(&self, surface: &wgpu::Surface, configuration: &wgpu::SurfaceConfiguration) {
        let _turn = self.submitting.lock().expect("no panic under the lock");
        surface.configure(&self.device, configuration);
    }

    pub fn wait_until_idle(&self) -> Result<()> {
        self.check()?;
        self.unless_lost(|| self.device.poll(wgpu::PollType::wait_indefinitely()))?
            .context("the graphics device stopped answering")?;
        self.check()
    }

    /// Sends queued uploads and frees their staging memory.
    pub fn finish_uploads(&self) -> Result<()> {
        self.submit(None);
        self.wait_until_idle()
    }
}
