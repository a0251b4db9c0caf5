//! The files under shaders/ as modules. Bind group layouts are read from the WGSL, and filled by name.

use std::{
    collections::HashMap,
    sync::{Arc, LazyLock, Mutex},
};

use wgpu::{BindingResource, BindingType, ShaderStages, TextureSampleType, TextureViewDimension, naga};

use super::{
    Gpu, Texture,
    compose::{Switches, compose, parse, value_of},
    table::TABLE_FORMAT,
};

#[derive(Default)]
pub(super) struct Shaders {
    by_source: Mutex<HashMap<String, Arc<Shader>>>,
    /// With no switch set. No binding depends on one.
    by_name: Mutex<HashMap<&'static str, Arc<Shader>>>,
}

pub(super) struct Shader {
    module: LazyLock<wgpu::ShaderModule, Box<dyn FnOnce() -> wgpu::ShaderModule + Send>>,
    overrides: Vec<String>,
    pub layout: wgpu::PipelineLayout,
    groups: Vec<Option<wgpu::BindGroupLayout>>,
    places: HashMap<String, naga::ResourceBinding>,
}

/// Something that a shader variable can be bound to.
pub trait Binding {
    fn resource(&self) -> BindingResource<'_>;
}

impl Binding for wgpu::Buffer {
    fn resource(&self) -> BindingResource<'_> {
        self.as_entire_binding()
    }
}

impl Binding for wgpu::Sampler {
    fn resource(&self) -> BindingResource<'_> {
        BindingResource::Sampler(self)
    }
}

impl Binding for Texture {
    fn resource(&self) -> BindingResource<'_> {
        BindingResource::TextureView(&self.view)
    }
}

impl Gpu {
    pub(super) fn shader(&self, name: &'static str, switches: &Switches, plug: Option<&str>) -> Arc<Shader> {
        let mut shaders = self.shaders.by_source.lock().expect("no panic under the lock");
        let new = |source: &String| Arc::new(Shader::new(&self.device, name, parse(source)));
        shaders.entry(compose(name, switches, plug)).or_insert_with_key(new).clone()
    }

    /// Fills the group that holds these variables of `shader`. It also fits other shaders that import them.
    pub fn bind(&self, shader: &'static str, variables: &[(&str, &dyn Binding)]) -> wgpu::BindGroup {
        let mut shaders = self.shaders.by_name.lock().expect("no panic under the lock");
        let shader = shaders.entry(shader).or_insert_with(|| self.shader(shader, &Vec::new(), None));
        let entries: Vec<_> = variables
            .iter()
            .map(|(name, value)| wgpu::BindGroupEntry {
                binding: shader.places[*name].binding,
                resource: value.resource(),
            })
            .collect();
        let label = variables[0].0;
        let layout = shader.groups[shader.places[label].group as usize].as_ref().expect("a group with a variable");
        self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: Some(label), layout, entries: &entries })
    }
}

impl Shader {
    pub fn module(&self) -> &wgpu::ShaderModule {
        &self.module
    }

    pub fn constants(&self, switches: &Switches) -> Vec<(&str, f64)> {
        self.overrides.iter().map(|name| (name.as_str(), value_of(switches, name).into())).collect()
    }

    fn new(device: &wgpu::Device, name: &'static str, module: naga::Module) -> Self {
        let variables =
            || module.global_variables.iter().filter_map(|(_, variable)| Some((variable.binding?, variable)));
        let group_count = variables().map(|(place, _)| place.group + 1).max().unwrap_or(0);
        let group_layout = |group| {
            let members = || variables().filter(move |(place, _)| place.group == group);
            let filtered =
                members().any(|(_, it)| matches!(module.types[it.ty].inner, naga::TypeInner::Sampler { .. }));
            let entries: Vec<_> =
                members().map(|(place, it)| layout_entry(&module, place.binding, it, filtered)).collect();
            let descriptor = wgpu::BindGroupLayoutDescriptor { label: Some(name), entries: &entries };
            (!entries.is_empty()).then(|| device.create_bind_group_layout(&descriptor))
        };
        let groups: Vec<_> = (0..group_count).map(group_layout).collect();
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: Some(name),
            bind_group_layouts: &groups.iter().map(Option::as_ref).collect::<Vec<_>>(),
            immediate_size: 0,
        });
        let places = variables().filter_map(|(place, variable)| Some((variable.name.clone()?, place))).collect();
        let overrides = module.overrides.iter().filter_map(|(_, constant)| constant.name.clone()).collect();
        let device = device.clone();
        let create = move || {
            let source = wgpu::ShaderSource::Naga(std::borrow::Cow::Owned(module));
            device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(name), source })
        };
        Self { module: LazyLock::new(Box::new(create)), overrides, layout, groups, places }
    }
}

/// Textures are filtered if their group has a sampler. Otherwise they may have any float format.
fn layout_entry(
    module: &naga::Module,
    binding: u32,
    variable: &naga::GlobalVariable,
    filterable: bool,
) -> wgpu::BindGroupLayoutEntry {
    let buffer = |ty| BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
    let ty = match (variable.space, &module.types[variable.ty].inner) {
        (naga::AddressSpace::Uniform, _) => buffer(wgpu::BufferBindingType::Uniform),
        (naga::AddressSpace::Storage { access }, _) => {
            buffer(wgpu::BufferBindingType::Storage { read_only: !access.contains(naga::StorageAccess::STORE) })
        }
        (_, naga::TypeInner::Sampler { comparison: true }) => {
            BindingType::Sampler(wgpu::SamplerBindingType::Comparison)
        }
        (_, naga::TypeInner::Sampler { .. }) => BindingType::Sampler(wgpu::SamplerBindingType::Filtering),
        (_, naga::TypeInner::Image { class: naga::ImageClass::Storage { .. }, .. }) => BindingType::StorageTexture {
            access: wgpu::StorageTextureAccess::ReadOnly,
            format: TABLE_FORMAT,
            view_dimension: TextureViewDimension::D2,
        },
        (_, &naga::TypeInner::Image { dim, class, arrayed }) => BindingType::Texture {
            sample_type: if class.is_depth() {
                TextureSampleType::Depth
            } else {
                TextureSampleType::Float { filterable }
            },
            view_dimension: match (dim == naga::ImageDimension::Cube, arrayed) {
                (true, true) => TextureViewDimension::CubeArray,
                (true, false) => TextureViewDimension::Cube,
                (false, true) => TextureViewDimension::D2Array,
                (false, false) => TextureViewDimension::D2,
            },
            multisampled: class.is_multisampled(),
        },
        _ => unreachable!("{:?} is not a resource", variable.name),
    };
    let visibility = match ty {
        BindingType::Buffer { ty: wgpu::BufferBindingType::Storage { read_only: false }, .. } => {
            ShaderStages::FRAGMENT | ShaderStages::COMPUTE
        }
        _ => ShaderStages::VERTEX_FRAGMENT | ShaderStages::COMPUTE,
    };
    wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None }
}

/// Asserts that a Rust struct and a WGSL struct have the same size, and the same fields at the same offsets.
#[cfg(test)]
macro_rules! assert_layout {
    ($shader:literal, $wgsl:literal, $rust:ty { $($field:ident),* $(,)? }) => {
        let fields = vec![$((stringify!($field).to_owned(), std::mem::offset_of!($rust, $field))),*];
        assert_eq!($crate::gpu::Gpu::struct_layout($shader, $wgsl), (fields, size_of::<$rust>()));
    };
}
#[cfg(test)]
pub(crate) use assert_layout;

#[cfg(test)]
impl Gpu {
    pub(crate) fn struct_layout(shader: &str, name: &str) -> (Vec<(String, usize)>, usize) {
        let module = parse(&compose(shader, &Vec::new(), None));
        let (_, found) = module.types.iter().find(|(_, it)| it.name.as_deref() == Some(name)).unwrap();
        let naga::TypeInner::Struct { members, span } = &found.inner else { panic!("{name} is not a struct") };
        (members.iter().map(|member| (member.name.clone().unwrap(), member.offset as usize)).collect(), *span as usize)
    }
}
