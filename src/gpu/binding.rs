//! Bind groups, filled by their variables' names. Each is made once, and kept for as long as all that it holds.

use std::{
    any::Any,
    collections::HashMap,
    num::NonZeroU64,
    sync::{Arc, Mutex, Weak},
};

use wgpu::BindingResource;

use super::{Gpu, buffer::Buffer, library::Shader, switches::Switches, texture::Texture, uniforms::Uniform};

#[derive(Clone, PartialEq)]
pub struct BindGroup {
    /// Its `@group` number.
    pub(super) index: u32,
    pub(super) raw: wgpu::BindGroup,
    /// Of its uniforms, in the order of their bindings.
    pub(super) offsets: Vec<u32>,
}

/// Something that a shader's variable can be bound to.
pub trait Binding {
    fn resource(&self) -> Resource<'_>;
}

#[derive(Clone, Copy)]
pub enum Resource<'a> {
    Uniform(&'a Uniform),
    Storage(&'a Buffer),
    Texture(&'a Texture),
    Sampler(&'a wgpu::Sampler),
}

impl Binding for Uniform {
    fn resource(&self) -> Resource<'_> {
        Resource::Uniform(self)
    }
}

impl Binding for Buffer {
    fn resource(&self) -> Resource<'_> {
        Resource::Storage(self)
    }
}

impl Binding for Texture {
    fn resource(&self) -> Resource<'_> {
        Resource::Texture(self)
    }
}

impl Binding for wgpu::Sampler {
    fn resource(&self) -> Resource<'_> {
        Resource::Sampler(self)
    }
}

/// Tells a resource from every other that is alive.
#[derive(PartialEq, Eq, Hash)]
enum Identity {
    Uniform { buffer: wgpu::Buffer, bytes: u64 },
    Storage(wgpu::Buffer),
    Texture(wgpu::TextureView),
    Sampler(wgpu::Sampler),
}

impl<'a> Resource<'a> {
    fn identity(self) -> Identity {
        match self {
            Self::Uniform(uniform) => Identity::Uniform { buffer: uniform.buffer.raw().clone(), bytes: uniform.bytes },
            Self::Storage(buffer) => Identity::Storage(buffer.raw().clone()),
            Self::Texture(texture) => Identity::Texture(texture.view().clone()),
            Self::Sampler(sampler) => Identity::Sampler(sampler.clone()),
        }
    }

    /// Dead once nothing but bind groups holds the resource. A sampler takes no memory to speak of.
    fn life(self) -> Option<Weak<dyn Any + Send + Sync>> {
        let shared: Arc<dyn Any + Send + Sync> = match self {
            Self::Uniform(Uniform { buffer, .. }) | Self::Storage(buffer) => buffer.shared.clone(),
            Self::Texture(texture) => texture.shared.clone(),
            Self::Sampler(_) => return None,
        };
        Some(Arc::downgrade(&shared))
    }

    fn raw(self) -> BindingResource<'a> {
        match self {
            Self::Uniform(uniform) => BindingResource::Buffer(wgpu::BufferBinding {
                buffer: uniform.buffer.raw(),
                offset: 0,
                size: NonZeroU64::new(uniform.bytes),
            }),
            Self::Storage(buffer) => buffer.raw().as_entire_binding(),
            Self::Texture(texture) => BindingResource::TextureView(texture.view()),
            Self::Sampler(sampler) => BindingResource::Sampler(sampler),
        }
    }
}

#[derive(PartialEq, Eq, Hash)]
struct Key {
    file: &'static str,
    group: u32,
    /// In the order of their bindings.
    resources: Vec<Identity>,
}

struct Cached {
    group: wgpu::BindGroup,
    lives: Vec<Weak<dyn Any + Send + Sync>>,
}

#[derive(Default)]
pub(super) struct BindGroupCache(Mutex<HashMap<Key, Cached>>);

impl BindGroupCache {
    /// Lets go of the groups that nobody can ask for again, and so of the memory that they hold.
    pub fn sweep(&self) {
        let mut groups = self.0.lock().expect("no panic under the lock");
        groups.retain(|_, cached| cached.lives.iter().all(|life| life.strong_count() > 0));
    }
}

impl Gpu {
    /// Fills one group, whose variables `shader` declares. It fits any shader that imports them.
    pub(crate) fn bind<S: Switches + Default>(
        &self,
        shader: Shader<S>,
        variables: &[(&str, &dyn Binding)],
    ) -> BindGroup {
        let layout = self.layouts.of_file(&self.device, shader.file, || shader.variant(&S::default()));
        let mut index = 0;
        let mut resources = Vec::with_capacity(variables.len());
        for &(name, value) in variables {
            let place = layout.places.get(name).unwrap_or_else(|| panic!("{} has no variable {name}", shader.file));
            index = place.group;
            resources.push((place.binding, value.resource()));
        }
        resources.sort_unstable_by_key(|&(binding, _)| binding);

        let mut offsets = Vec::new();
        let mut key = Key { file: shader.file, group: index, resources: Vec::with_capacity(resources.len()) };
        for &(_, resource) in &resources {
            key.resources.push(resource.identity());
            if let Resource::Uniform(uniform) = resource {
                offsets.push(uniform.offset);
            }
        }
        let create = || {
            self.count_creation("bind group", shader.file);
            let entry =
                |&(binding, resource): &(u32, _)| wgpu::BindGroupEntry { binding, resource: Resource::raw(resource) };
            let group = self.device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: Some(shader.file),
                layout: &layout.groups[&index],
                entries: &resources.iter().map(entry).collect::<Vec<_>>(),
            });
            Cached { group, lives: resources.iter().filter_map(|(_, resource)| resource.life()).collect() }
        };
        let mut cache = self.bind_groups.0.lock().expect("no panic under the lock");
        BindGroup { index, raw: cache.entry(key).or_insert_with(create).group.clone(), offsets }
    }
}
