use std::sync::{
    Mutex,
    atomic::{AtomicU64, Ordering},
};

use anyhow::{Context, Result};

use super::{
    adapter::{AdapterChoice, name_of},
    binding::BindGroupCache,
    fault,
    layout::Layouts,
    pipeline::Pipelines,
    timestamps::TimestampPool,
    uniforms::SpareBlocks,
};
use crate::error::{Error, ErrorKind, Kinded};

/// Used if the adapter has them. None is needed.
const WELCOME_FEATURES: wgpu::Features = wgpu::Features::TIMESTAMP_QUERY
    .union(wgpu::Features::DEPTH32FLOAT_STENCIL8)
    .union(wgpu::Features::POLYGON_MODE_LINE)
    .union(wgpu::Features::TEXTURE_COMPRESSION_BC)
    .union(wgpu::Features::TEXTURE_COMPRESSION_ASTC);

/// A graphics device, and what is compiled for it.
pub struct Gpu {
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub(super) layouts: Layouts,
    pub(super) bind_groups: BindGroupCache,
    pub(super) uniform_blocks: SpareBlocks,
    pub(super) pipelines: Pipelines,
    pub(super) timestamps: TimestampPool,
    /// Trilinear, and clamped to the edges.
    pub(crate) sampler: wgpu::Sampler,
    /// Bilinear, and passes where the given depth is at least as near.
    pub(crate) comparing_sampler: wgpu::Sampler,
    pub(super) fault: fault::FirstFault,
    /// wgpu cannot configure a surface while another thread submits.
    submitting: Mutex<()>,
    creations: AtomicU64,
}

impl Gpu {
    /// The fastest adapter, with no window.
    pub fn headless() -> Result<Self, Error> {
        Ok(Self::chosen(&AdapterChoice::default())?)
    }

    pub(crate) fn chosen(choice: &AdapterChoice) -> Result<Self> {
        Self::open(choice.find(&choice.headless_instance(), None)?, |_| ())
    }

    /// `restrict` may take features and limits away, to stand in for a lesser adapter.
    #[doc(hidden)]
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
            .with_context(|| format!("cannot use the adapter {}", adapter.get_info().name))
            .of_kind(ErrorKind::NoAdapter)?;
        log::info!("drawing with {}", name_of(&adapter));

        let linear = wgpu::SamplerDescriptor {
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            mipmap_filter: wgpu::MipmapFilterMode::Linear,
            ..Default::default()
        };
        let comparing = wgpu::SamplerDescriptor { compare: Some(wgpu::CompareFunction::GreaterEqual), ..linear };
        Ok(Self {
            fault: fault::listen(&device),
            sampler: device.create_sampler(&linear),
            comparing_sampler: device.create_sampler(&comparing),
            adapter,
            device,
            queue,
            layouts: Default::default(),
            bind_groups: Default::default(),
            uniform_blocks: Default::default(),
            pipelines: Default::default(),
            timestamps: Default::default(),
            submitting: Default::default(),
            creations: Default::default(),
        })
    }

    pub fn name(&self) -> String {
        name_of(&self.adapter)
    }

    /// The textures, buffers, bind groups and pipelines made so far. A steady frame adds none.
    #[doc(hidden)]
    pub fn creations(&self) -> u64 {
        self.creations.load(Ordering::Relaxed)
    }

    pub(super) fn count_creation(&self, kind: &str, label: &str) {
        log::trace!("creating a {kind}: {label}");
        self.creations.fetch_add(1, Ordering::Relaxed);
    }

    /// Whether a CPU stands in for the GPU.
    #[doc(hidden)]
    pub fn is_software(&self) -> bool {
        self.adapter.get_info().device_type == wgpu::DeviceType::Cpu
    }

    #[doc(hidden)]
    pub fn has_timestamps(&self) -> bool {
        self.device.features().contains(wgpu::Features::TIMESTAMP_QUERY)
    }

    pub(crate) fn draws_wireframes(&self) -> bool {
        self.device.features().contains(wgpu::Features::POLYGON_MODE_LINE)
    }

    #[doc(hidden)]
    pub fn submit(&self, commands: impl IntoIterator<Item = wgpu::CommandBuffer>) {
        self.bind_groups.sweep();
        let _turn = self.submitting.lock().expect("no panic under the lock");
        self.queue.submit(commands);
    }

    pub(crate) fn configure(&self, surface: &wgpu::Surface, configuration: &wgpu::SurfaceConfiguration) {
        let _turn = self.submitting.lock().expect("no panic under the lock");
        surface.configure(&self.device, configuration);
    }

    #[doc(hidden)]
    pub fn wait_until_idle(&self) -> Result<()> {
        self.check()?;
        self.unless_lost(|| self.device.poll(wgpu::PollType::wait_indefinitely()))?
            .context("the graphics device stopped answering")
            .of_kind(ErrorKind::DeviceLost)?;
        self.check()
    }

    /// Sends queued uploads and frees their staging memory.
    pub(crate) fn finish_uploads(&self) -> Result<()> {
        self.submit(None);
        self.wait_until_idle()
    }
}
