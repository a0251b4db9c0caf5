//! Which graphics adapter to draw with.

use anyhow::Result;
use wgpu::Backends;

use crate::error::ErrorKind;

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
        if !all.is_empty() {
            return Ok(all);
        }
        Err(ErrorKind::NoAdapter.because(match self.backend {
            Some(backend) => format!("no graphics adapter has the backend {backend}; `latelight adapters` lists them"),
            None => NO_ADAPTER.to_owned(),
        }))
    }

    pub fn find(&self, instance: &wgpu::Instance, surface: Option<&wgpu::Surface>) -> Result<wgpu::Adapter> {
        let all = self.all(instance)?;
        let Some(wanted) = &self.adapter else {
            let options = wgpu::RequestAdapterOptions {
                power_preference: wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance),
                compatible_surface: surface,
                ..Default::default()
            };
            let fastest = pollster::block_on(instance.request_adapter(&options));
            return fastest.map_err(|_| ErrorKind::NoAdapter.because(NO_ADAPTER));
        };
        let numbered = wanted.parse().ok().and_then(|index: usize| all.get(index));
        let named = || all.iter().find(|adapter| name_of(adapter).to_lowercase().contains(&wanted.to_lowercase()));
        numbered.or_else(named).cloned().ok_or_else(|| {
            let known: Vec<_> =
                (0..).zip(&all).map(|(index, adapter)| format!("{index} {}", name_of(adapter))).collect();
            ErrorKind::NoAdapter
                .because(format!("there is no adapter {wanted:?}; the adapters are {}", known.join(", ")))
        })
    }
}

pub fn name_of(adapter: &wgpu::Adapter) -> String {
    let info = adapter.get_info();
    format!("{} ({:?})", info.name, info.backend)
}
