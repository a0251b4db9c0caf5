//! The materials: a table of their numbers, a bind group for their textures, and the switches of their shaders.

use std::{
    collections::HashMap,
    sync::{Mutex, OnceLock},
};

use anyhow::Result;
use bytemuck::{Pod, Zeroable};
use glam::{Mat3, Vec4};
use wgpu::BufferUsages;

use super::{
    images::{create_sampler, stack},
    placeholders::Placeholders,
    shading::{MaterialVariant, TextureSource, texture_sources},
};
use crate::{
    gpu::{BindGroup, Binding, Gpu, Recorder, Rows, Shader, Texture, Uniform},
    render::shaders::{
        shader,
        shared::{BOUND_MAPS, wrap_code},
    },
    scene::{
        material::{Factor, Material, Slot},
        settings::Choice,
        shader::MOST_PARAMETERS,
        texture::{Sampler, UvTransform},
    },
};

const MATERIAL_BINDINGS: Shader = shader("lib/material_bindings");
const MAP_VARIABLES: [[&str; 2]; BOUND_MAPS as usize] = [
    ["first_map", "first_sampler"],
    ["second_map", "second_sampler"],
    ["third_map", "third_sampler"],
    ["fourth_map", "fourth_sampler"],
    ["fifth_map", "fifth_sampler"],
];
const MOST_ANISOTROPY: usize = 16;

/// `Material` in the shaders, which shaders/shared.rs writes.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct MaterialRow {
    /// For each slot, the rows of its transform, each with that axis's wrapping.
    uv_transforms: [[Vec4; 2]; Slot::ALL.len()],
    /// A mirror's: from a place on the screen to one in its picture, as a scale and an offset. Zero with no picture.
    reflection_placement: Vec4,
    /// Of its user's shader.
    parameters: [Vec4; MOST_PARAMETERS],
    /// One after another, and then zeros up to a multiple of 256 bytes.
    factors: [f32; 60],
}

pub struct Materials {
    /// The scene's images.
    textures: Vec<Texture>,
    table: Rows<MaterialRow>,
    /// For each material.
    prepared: Vec<Prepared>,
    /// Each once, however many materials have it.
    shadings: Vec<MaterialVariant>,
    /// For each anisotropy that has been asked for, each material's group.
    groups: [OnceLock<Vec<BindGroup>>; MOST_ANISOTROPY],
    /// By their anisotropy too. A driver allows only some thousands.
    samplers: Mutex<HashMap<(Sampler, u16), wgpu::Sampler>>,
    no_texture: Texture,
    no_overflow: Texture,
}

struct Prepared {
    /// For each binding, and then each layer of `overflow`.
    sources: Vec<Option<TextureSource>>,
    overflow: Option<Texture>,
    /// Its place in `shadings`.
    shading: usize,
}

/// The view that a mirror or a monitor shows.
pub struct SubViewPicture<'a> {
    pub texture: &'a Texture,
    /// See [`MaterialRow::reflection_placement`].
    pub placement: Vec4,
}

impl Materials {
    pub fn new(gpu: &Gpu, materials: &[Material], textures: Vec<Texture>, placeholders: &Placeholders) -> Result<Self> {
        let mut new = Self {
            textures,
            table: new_table(gpu, 0)?,
            prepared: Vec::new(),
            shadings: Vec::new(),
            groups: Default::default(),
            samplers: Default::default(),
            no_texture: placeholders.flat.clone(),
            no_overflow: placeholders.layers.clone(),
        };
        new.prepare(gpu, materials)?;
        Ok(new)
    }

    /// Takes up any change to the materials but to their numbers, which are for [`Self::update`].
    pub fn prepare(&mut self, gpu: &Gpu, materials: &[Material]) -> Result<()> {
        if materials.len() != self.prepared.len() {
            self.table = new_table(gpu, materials.len())?;
            self.groups = Default::default();
        }
        let mut earlier = std::mem::take(&mut self.prepared).into_iter();
        for material in materials {
            let sources = texture_sources(material);
            let shading = self.index_of(MaterialVariant::new(material, &sources));
            let overflow = match earlier.next() {
                Some(kept) if kept.sources == sources => kept.overflow,
                _ => {
                    self.groups = Default::default();
                    self.overflow_array(gpu, &sources)
                }
            };
            self.prepared.push(Prepared { sources, overflow, shading });
        }
        Ok(())
    }

    fn index_of(&mut self, shading: MaterialVariant) -> usize {
        self.shadings.iter().position(|known| *known == shading).unwrap_or_else(|| {
            self.shadings.push(shading);
            self.shadings.len() - 1
        })
    }

    fn overflow_array(&self, gpu: &Gpu, sources: &[Option<TextureSource>]) -> Option<Texture> {
        let further = sources.iter().skip(MAP_VARIABLES.len()).flatten();
        let layers: Vec<_> = further.map(|source| (&self.textures[source.image], source.sampler)).collect();
        match layers[..] {
            [] => None,
            // An array of one needs no copy, and can have its own sampler.
            [(only, _)] => Some(only.seen_as(wgpu::TextureViewDimension::D2Array)),
            _ => Some(stack(gpu, &layers)),
        }
    }

    /// Uploads the numbers of those among `chosen` that have changed.
    pub fn update(&mut self, gpu: &Gpu, materials: &[Material], chosen: &[usize]) {
        for &material in chosen {
            self.table.set(material, MaterialRow::new(&materials[material]));
        }
        self.table.upload_changes(gpu);
    }

    pub fn image(&self, image: usize) -> &Texture {
        &self.textures[image]
    }

    /// Materials with the same number can share pipelines.
    pub fn shading_index(&self, material: usize) -> usize {
        self.prepared[material].shading
    }

    pub fn shading(&self, index: usize) -> &MaterialVariant {
        &self.shadings[index]
    }

    /// Group 1 for each material.
    pub fn groups(&self, gpu: &Gpu, anisotropy: u16) -> &[BindGroup] {
        let group = |material| self.bind(gpu, material, anisotropy, &self.table.as_uniform(material), None);
        self.groups[usize::from(anisotropy - 1)].get_or_init(|| (0..self.prepared.len()).map(group).collect())
    }

    /// Group 1 for a mirror or a monitor, in this frame. `posed` is the material of that `index`.
    pub fn group_showing(
        &self,
        recorder: &mut Recorder,
        index: usize,
        posed: &Material,
        anisotropy: u16,
        picture: &SubViewPicture,
    ) -> BindGroup {
        let numbers =
            recorder.uniform(&MaterialRow { reflection_placement: picture.placement, ..MaterialRow::new(posed) });
        self.bind(recorder.gpu, index, anisotropy, &numbers, Some(picture.texture))
    }

    fn bind(
        &self,
        gpu: &Gpu,
        material: usize,
        anisotropy: u16,
        numbers: &Uniform,
        picture: Option<&Texture>,
    ) -> BindGroup {
        let prepared = &self.prepared[material];
        let repeating = self.sampler(gpu, Sampler::default(), anisotropy);
        let mut maps = MAP_VARIABLES.map(|_| (&self.no_texture, repeating.clone()));
        for (map, source) in maps.iter_mut().zip(&prepared.sources) {
            if let Some(source) = source {
                *map = (&self.textures[source.image], self.sampler(gpu, source.sampler, anisotropy));
            }
        }
        if let (Some(picture), [.., (last_texture, _)]) = (picture, &mut maps) {
            *last_texture = picture;
        }

        let overflow = prepared.overflow.as_ref().unwrap_or(&self.no_overflow);
        let overflow_sampler = match prepared.sources.get(MAP_VARIABLES.len()..) {
            Some([Some(only)]) => self.sampler(gpu, only.sampler, anisotropy),
            _ => repeating,
        };
        let mut variables: Vec<(&str, &dyn Binding)> =
            vec![("material", numbers), ("overflow_maps", overflow), ("overflow_sampler", &overflow_sampler)];
        for ([texture_name, sampler_name], (texture, sampler)) in MAP_VARIABLES.into_iter().zip(&maps) {
            variables.push((texture_name, *texture));
            variables.push((sampler_name, sampler));
        }
        gpu.bind(MATERIAL_BINDINGS, &variables)
    }

    fn sampler(&self, gpu: &Gpu, sampler: Sampler, anisotropy: u16) -> wgpu::Sampler {
        let mut samplers = self.samplers.lock().expect("no panic under the lock");
        samplers.entry((sampler, anisotropy)).or_insert_with(|| create_sampler(gpu, sampler, anisotropy)).clone()
    }

    pub fn bytes(&self) -> u64 {
        let overflows = self
            .prepared
            .iter()
            .filter(|prepared| prepared.sources.len() > MAP_VARIABLES.len() + 1)
            .filter_map(|prepared| prepared.overflow.as_ref());
        self.textures.iter().chain(overflows).map(Texture::bytes).sum::<u64>() + self.table.buffer.bytes()
    }
}

fn new_table(gpu: &Gpu, rows: usize) -> Result<Rows<MaterialRow>> {
    Rows::new(gpu, "the materials", BufferUsages::UNIFORM, rows)
}

impl MaterialRow {
    fn new(material: &Material) -> Self {
        let mut row = Self::zeroed();
        for (placement, texture) in row.uv_transforms.iter_mut().zip(&material.textures) {
            if let Some(texture) = texture {
                let matrix = Mat3::from(texture.transform.unwrap_or(UvTransform::IDENTITY).matrix());
                *placement = [0, 1].map(|axis| matrix.row(axis).extend(wrap_code(texture.sampler.wrap[axis])));
            }
        }
        if let Some(shader) = &material.shader {
            row.parameters = shader.values();
        }
        let mut start = 0;
        for &factor in Factor::ALL {
            let numbers = material.factor(factor);
            row.factors[start..start + numbers.len()].copy_from_slice(numbers);
            start += numbers.len();
        }
        row
    }
}

#[test]
fn the_factors_are_in_an_order_that_needs_no_padding() {
    let (fields, bytes) = crate::gpu::struct_layout(MATERIAL_BINDINGS, "Material");
    let mut offset = std::mem::offset_of!(MaterialRow, factors);
    for &factor in Factor::ALL {
        assert!(fields.contains(&(factor.name().to_owned(), offset)), "{factor:?}");
        offset += size_of_val(Material::default().factor(factor));
    }
    assert!(bytes <= size_of::<MaterialRow>());
}
