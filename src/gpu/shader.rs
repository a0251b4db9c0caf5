//! The files under shaders/ as modules. Bind group layouts are read from the WGSL, and filled by name.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
};

use include_dir::{Dir, include_dir};
use wgpu::{BindingResource, BindingType, ShaderStages, TextureSampleType, TextureViewDimension, naga};

use super::{Gpu, Texture};

static SOURCES: Dir = include_dir!("$CARGO_MANIFEST_DIR/shaders");

pub(super) type Shaders = Mutex<HashMap<&'static str, Arc<Shader>>>;

pub(super) struct Shader {
    pub module: wgpu::ShaderModule,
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
    pub(super) fn shader(&self, name: &'static str) -> Arc<Shader> {
        let mut shaders = self.shaders.lock().expect("no panic under the lock");
        shaders.entry(name).or_insert_with(|| Arc::new(Shader::new(&self.device, name))).clone()
    }

    /// Fills the group that holds these variables of `shader`. It also fits other shaders that import them.
    pub fn bind(&self, shader: &'static str, variables: &[(&str, &dyn Binding)]) -> wgpu::BindGroup {
        let shader = self.shader(shader);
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
    fn new(device: &wgpu::Device, name: &str) -> Self {
        let module = parse(name);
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
        let source = wgpu::ShaderSource::Naga(std::borrow::Cow::Owned(module));
        let module = device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(name), source });
        Self { module, layout, groups, places }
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
        (_, naga::TypeInner::Sampler { .. }) => BindingType::Sampler(wgpu::SamplerBindingType::Filtering),
        (_, &naga::TypeInner::Image { dim, class, .. }) => BindingType::Texture {
            sample_type: if class.is_depth() {
                TextureSampleType::Depth
            } else {
                TextureSampleType::Float { filterable }
            },
            view_dimension: if dim == naga::ImageDimension::Cube {
                TextureViewDimension::Cube
            } else {
                TextureViewDimension::D2
            },
            multisampled: false,
        },
        _ => unreachable!("{:?} is not a resource", variable.name),
    };
    let visibility = match ty {
        BindingType::Buffer { ty: wgpu::BufferBindingType::Storage { read_only: false }, .. } => ShaderStages::COMPUTE,
        _ => ShaderStages::VERTEX_FRAGMENT | ShaderStages::COMPUTE,
    };
    wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None }
}

pub(super) fn parse(name: &str) -> naga::Module {
    let mut source = String::new();
    append_with_imports(name, &mut Vec::new(), &mut source);
    let source = with_fields_spliced(&source);
    naga::front::wgsl::parse_str(&source).unwrap_or_else(|error| panic!("{name}: {}", error.emit_to_string(&source)))
}

/// A line `#import lib/brdf` brings that file in, once. WGSL does not care about the order.
fn append_with_imports<'a>(name: &'a str, seen: &mut Vec<&'a str>, source: &mut String) {
    if seen.contains(&name) {
        return;
    }
    seen.push(name);
    let file = SOURCES.get_file(format!("{name}.wgsl")).and_then(|file| file.contents_utf8());
    for line in file.unwrap_or_else(|| panic!("there is no shader {name}")).lines() {
        match line.strip_prefix("#import ") {
            Some(import) => append_with_imports(import.trim(), seen, source),
            None => source.extend([line, "\n"]),
        }
    }
}

/// A line `#fields Fragment` stands for that struct's fields, because a vertex shader's result cannot nest.
fn with_fields_spliced(source: &str) -> String {
    let fields = |name: &str| source.split_once(&format!("struct {name} {{"))?.1.split('}').next();
    let splice = |line| match str::trim_start(line).strip_prefix("#fields ") {
        Some(name) => fields(name).unwrap_or_else(|| panic!("there is no struct {name}")),
        None => line,
    };
    source.lines().map(splice).collect::<Vec<_>>().join("\n")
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
        let module = parse(shader);
        let (_, found) = module.types.iter().find(|(_, it)| it.name.as_deref() == Some(name)).unwrap();
        let naga::TypeInner::Struct { members, span } = &found.inner else { panic!("{name} is not a struct") };
        (members.iter().map(|member| (member.name.clone().unwrap(), member.offset as usize)).collect(), *span as usize)
    }
}
