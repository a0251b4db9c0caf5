//! Bind group layouts, read from the WGSL. All the variables of one group are declared in one file.

use std::{
    collections::{BTreeMap, HashMap},
    sync::{Arc, Mutex},
};

use wgpu::{BindingType, BufferBindingType, ShaderStages, TextureSampleType, TextureViewDimension};

use super::{library::ShaderVariant, table::TABLE_FORMAT};

/// The groups that one file declares. No binding depends on a switch.
pub(super) struct FileLayout {
    pub groups: BTreeMap<u32, wgpu::BindGroupLayout>,
    /// By the variable's name.
    pub places: HashMap<String, naga::ResourceBinding>,
}

#[derive(Default)]
pub(super) struct Layouts(Mutex<HashMap<&'static str, Arc<FileLayout>>>);

impl Layouts {
    /// `variant` is called only the first time, and any variant of the file will do.
    pub fn of_file(
        &self,
        device: &wgpu::Device,
        file: &'static str,
        variant: impl FnOnce() -> ShaderVariant,
    ) -> Arc<FileLayout> {
        let mut layouts = self.0.lock().expect("no panic under the lock");
        layouts.entry(file).or_insert_with(|| Arc::new(FileLayout::new(device, &variant()))).clone()
    }

    /// Has the whole of each group that the modules use a part of.
    pub fn of_pipeline(
        &self,
        device: &wgpu::Device,
        shader: &ShaderVariant,
        module: &naga::Module,
    ) -> wgpu::PipelineLayout {
        let mut groups = Vec::new();
        for (_, variable) in module.global_variables.iter() {
            let (Some(place), Some(name)) = (variable.binding, &variable.name) else { continue };
            let index = place.group as usize;
            groups.resize(groups.len().max(index + 1), None);
            if groups[index].is_none() {
                let file = shader.file_declaring(name);
                groups[index] = Some(self.of_file(device, file, || shader.of_file(file)).groups[&place.group].clone());
            }
        }
        device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: Some(shader.file),
            bind_group_layouts: &groups.iter().map(Option::as_ref).collect::<Vec<_>>(),
            immediate_size: 0,
        })
    }
}

impl FileLayout {
    fn new(device: &wgpu::Device, shader: &ShaderVariant) -> Self {
        let module = shader.compose();
        let mut places = HashMap::new();
        let mut members: BTreeMap<u32, Vec<&naga::GlobalVariable>> = BTreeMap::new();
        for (_, variable) in module.global_variables.iter() {
            if let (Some(place), Some(name)) = (variable.binding, &variable.name)
                && shader.file_declaring(name) == shader.file
            {
                places.insert(name.clone(), place);
                members.entry(place.group).or_default().push(variable);
            }
        }

        let mut groups = BTreeMap::new();
        for (group, variables) in members {
            let is_sampler = |ty| matches!(module.types[ty].inner, naga::TypeInner::Sampler { .. });
            let has_sampler = variables.iter().any(|variable| is_sampler(variable.ty));
            let entries: Vec<_> =
                variables.iter().map(|variable| layout_entry(&module, variable, has_sampler)).collect();
            let descriptor = wgpu::BindGroupLayoutDescriptor { label: Some(shader.file), entries: &entries };
            groups.insert(group, device.create_bind_group_layout(&descriptor));
        }
        Self { groups, places }
    }
}

/// Textures are filtered if their group has a sampler. Otherwise they may have any float format.
fn layout_entry(
    module: &naga::Module,
    variable: &naga::GlobalVariable,
    filterable: bool,
) -> wgpu::BindGroupLayoutEntry {
    let mut visibility = ShaderStages::VERTEX_FRAGMENT | ShaderStages::COMPUTE;
    let ty = match (variable.space, &module.types[variable.ty].inner) {
        // With an offset given at each draw, one group serves wherever in their buffer the values are.
        (naga::AddressSpace::Uniform, _) => {
            BindingType::Buffer { ty: BufferBindingType::Uniform, has_dynamic_offset: true, min_binding_size: None }
        }
        (naga::AddressSpace::Storage { access }, _) => {
            let read_only = !access.contains(naga::StorageAccess::STORE);
            visibility.set(ShaderStages::VERTEX, read_only);
            let ty = BufferBindingType::Storage { read_only };
            BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None }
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
    let binding = variable.binding.expect("a variable with a binding").binding;
    wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None }
}

/// Asserts that a Rust struct and a WGSL struct have the same size, and the same fields at the same offsets.
#[cfg(test)]
macro_rules! assert_layout {
    ($shader:expr, $wgsl:literal, $rust:ty { $($field:ident),* $(,)? }) => {
        let fields = vec![$((stringify!($field).to_owned(), std::mem::offset_of!($rust, $field))),*];
        assert_eq!($crate::gpu::struct_layout($shader, $wgsl), (fields, size_of::<$rust>()));
    };
}
#[cfg(test)]
pub(crate) use assert_layout;

/// Each field's name and offset, and the size, of a struct that the file declares or uses.
#[cfg(test)]
pub(crate) fn struct_layout<S: super::switches::Switches + Default>(
    shader: super::library::Shader<S>,
    name: &str,
) -> (Vec<(String, usize)>, usize) {
    let module = shader.variant(&S::default()).compose();
    let is_named =
        |ty: &&naga::Type| ty.name.as_ref().is_some_and(|full| full.split("X_naga_oil").next() == Some(name));
    let found = module.types.iter().map(|(_, ty)| ty).find(is_named).unwrap();
    let naga::TypeInner::Struct { members, span } = &found.inner else { panic!("{name} is not a struct") };
    (members.iter().map(|member| (member.name.clone().unwrap(), member.offset as usize)).collect(), *span as usize)
}
