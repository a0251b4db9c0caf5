//! Which graphics adapter to draw with.

use anyhow::{Context, Result, bail, ensure};
use wgpu::Backends;

pub const NO_ADAPTER: &str = "no graphics adapter was found: latelight needs a Vulkan, Metal or Direct3D 12 driver \
                              (on Debian and Ubuntu, install mesa-vulkan-drivers)";

/// By default, the fastest adapter of any backend.
#[derive(Clone, Default)]
pub struct AdapterChoice {
    /// Its place in [`Self::all`], or a part of its name.
    pub adapter: Option<String>,
    pub backend: Option<wgpu::Backend>,
}

impl AdapterChoice {
    pub fn instance(&self, descriptor: wgpu::InstanceDescriptor) -> wgpu::Instance {
        let mut descriptor = wgpu::InstanceDescriptor { flags: wgpu::InstanceFlags::empty(), ..descriptor }.with_env();
        descriptor.backends = self.backend.map_or(descriptor.backends, Backends::from);
        wgpu::Instance::new(descriptor)
    }

    pub fn headless_instance(&self) -> wgpu::Instance {
        self.instance(wgpu::InstanceDescriptor::new_without_display_handle())
    }

    /// At least one.
    pub fn all(&self, instance: &wgpu::Instance) -> Result<Vec<wgpu::Adapter>> {
        let all = pollster::block_on(instance.enumerate_adapters(Backends::all()));
        match self.backend {
            Some(backend) if all.is_empty() => {
                bail!("no graphics adapter has the backend {backend}; `latelight adapters` lists them")
            }
            _ => ensure!(!all.is_empty(), NO_ADAPTER),
        }
        Ok(all)
    }

    pub fn find(&self, instance: &wgpu::Instance, surface: Option<&wgpu::Surface>) -> Result<wgpu::Adapter> {
        let all = self.all(instance)?;
        let Some(wanted) = &self.adapter else {
            let options = wgpu::RequestAdapterOptions {
                power_preference: wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance),
                compatible_surface: surface,
                ..Default::default()
            };
            return pollster::block_on(instance.request_adapter(&options)).ok().context(NO_ADAPTER);
        };
        let numbered = wanted.parse().ok().and_then(|index: usize| all.get(index));
        let named = || all.iter().find(|it| name_of(it).to_lowercase().contains(&wanted.to_lowercase()));
        numbered.or_else(named).cloned().with_context(|| {
            let known: Vec<_> = all.iter().enumerate().map(|(index, it)| format!("{index} {}", name_of(it))).collect();
            format!("there is no adapter {wanted:?}; the adapters are {}", known.join(", "))
        })
    }
}

pub fn name_of(adapter: &wgpu::Adapter) -> String {
    let info = adapter.get_info();
    format!("{} ({:?})", info.name, info.backend)
}
