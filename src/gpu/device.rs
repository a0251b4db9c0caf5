use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, bail};

use super::{pipeline::Pipelines, shader::Shaders, timestamps::TimestampPool};

pub const NO_ADAPTER: &str = "no graphics adapter was found: latelight needs a Vulkan, Metal or Direct3D 12 driver \
                              (on Debian and Ubuntu, install mesa-vulkan-drivers)";

const WELCOME_FEATURES: wgpu::Features = wgpu::Features::TIMESTAMP_QUERY
    .union(wgpu::Features::DEPTH32FLOAT_STENCIL8)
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
    /// The first error that the device reported. Later ones follow from it.
    fault: Arc<OnceLock<String>>,
}

impl Gpu {
    pub fn headless() -> Result<Self> {
        Self::headless_with(|_| ())
    }

    /// `restrict` may take features and limits away, to stand in for a lesser adapter.
    pub fn headless_with(restrict: impl FnOnce(&mut wgpu::DeviceDescriptor)) -> Result<Self> {
        let instance = Self::instance(wgpu::InstanceDescriptor::new_without_display_handle());
        Self::open(&instance, None, restrict)
    }

    pub fn instance(descriptor: wgpu::InstanceDescriptor) -> wgpu::Instance {
        wgpu::Instance::new(wgpu::InstanceDescriptor { flags: wgpu::InstanceFlags::empty(), ..descriptor }.with_env())
    }

    pub fn open(
        instance: &wgpu::Instance,
        surface: Option<&wgpu::Surface>,
        restrict: impl FnOnce(&mut wgpu::DeviceDescriptor),
    ) -> Result<Self> {
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance),
            compatible_surface: surface,
            ..Default::default()
        };
        let adapter = pollster::block_on(instance.request_adapter(&options)).ok().context(NO_ADAPTER)?;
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

        let fault = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (fault.clone(), fault.clone());
        device.on_uncaptured_error(Arc::new(move |error| {
            on_error.get_or_init(|| match error {
                wgpu::Error::OutOfMemory { .. } => "the graphics adapter is out of memory".to_owned(),
                other => format!("the graphics adapter refused a command: {other}"),
            });
        }));
        device.set_device_lost_callback(move |_, message| {
            on_loss.get_or_init(|| format!("the graphics device was lost: {message}"));
        });
        let (shaders, pipelines, timestamps) = Default::default();
        let [sampler, comparing_sampler] = [None, Some(wgpu::CompareFunction::GreaterEqual)].map(|compare| {
            device.create_sampler(&wgpu::SamplerDescriptor {
                compare,
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                mipmap_filter: wgpu::MipmapFilterMode::Linear,
                ..Default::default()
            })
        });
        Ok(Self { adapter, device, queue, sampler, comparing_sampler, shaders, pipelines, timestamps, fault })
    }

    pub fn name(&self) -> String {
        let info = self.adapter.get_info();
        format!("{} ({:?})", info.name, info.backend)
    }

    /// Whether a CPU stands in for the GPU.
    pub fn is_software(&self) -> bool {
        self.adapter.get_info().device_type == wgpu::DeviceType::Cpu
    }

    pub fn has_timestamps(&self) -> bool {
        self.device.features().contains(wgpu::Features::TIMESTAMP_QUERY)
    }

    /// Fails if the device has reported an error.
    pub fn check(&self) -> Result<()> {
        match self.fault.get() {
            Some(fault) => bail!("{fault}"),
            None => Ok(()),
        }
    }

    pub fn wait_until_idle(&self) -> Result<()> {
        self.check()?;
        self.device.poll(wgpu::PollType::wait_indefinitely()).context("the graphics device stopped answering")?;
        self.check()
    }

    /// Sends queued uploads and frees their staging memory.
    pub fn finish_uploads(&self) -> Result<()> {
        self.queue.submit([]);
        self.wait_until_idle()
    }
}
