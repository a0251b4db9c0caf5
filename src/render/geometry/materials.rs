//! Materials as bind groups, with their textures and samplers.

use std::{collections::HashMap, sync::OnceLock};

use anyhow::Result;
use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec3, Vec4};
use wgpu::{AddressMode, FilterMode, MipmapFilterMode, TextureFormat};

use crate::{
    gpu::{Binding, Gpu, Texture},
    scene::material::{Alpha, Encoding, Filter, Image, Material, Sampler, Slot, Wrap},
};

/// Uploads are flushed after this many bytes, so that a scene's images are never in memory twice over.
const STAGING_BYTES: u64 = 32 << 20;

/// Each [`Slot`]'s texture, sampler and `override` in lib/material.wgsl.
pub const SLOT_NAMES: [[&str; 3]; Slot::ALL.len()] = [
    ["base_color_map", "base_color_sampler", "BASE_COLOR_MAP"],
    ["metallic_roughness_map", "metallic_roughness_sampler", "METALLIC_ROUGHNESS_MAP"],
    ["normal_map", "normal_sampler", "NORMAL_MAP"],
    ["occlusion_map", "occlusion_sampler", "OCCLUSION_MAP"],
    ["emission_map", "emission_sampler", "EMISSION_MAP"],
];

pub struct Materials {
    textures: Vec<Texture>,
    /// Bound in the slots that a material leaves empty, and never read.
    placeholder: Texture,
    uniforms: Vec<wgpu::Buffer>,
    /// For each anisotropy that has been asked for.
    groups: [OnceLock<Vec<wgpu::BindGroup>>; 16],
}

impl Materials {
    pub fn upload(gpu: &Gpu, materials: &[Material], images: Vec<Image>) -> Result<Self> {
        let (mut textures, mut staged) = (Vec::new(), 0);
        for image in images {
            staged += textures.push_mut(upload_image(gpu, &image)).bytes();
            if staged > STAGING_BYTES {
                gpu.finish_uploads()?;
                staged = 0;
            }
        }
        Ok(Self {
            textures,
            placeholder: Texture::from_levels(gpu, "placeholder", UVec2::ONE, TextureFormat::Rgba8Unorm, &[&[0; 4]]),
            uniforms: materials.iter().map(|material| gpu.uniform(&MaterialUniform::new(material))).collect(),
            groups: Default::default(),
        })
    }

    /// Group 1, of lib/material.wgsl, for each material.
    pub fn groups(&self, gpu: &Gpu, materials: &[Material], anisotropy: u16) -> &[wgpu::BindGroup] {
        let mut samplers = HashMap::new();
        let bind = |(material, uniform): (&Material, &wgpu::Buffer)| {
            let slots = material.textures.map(|texture| {
                let sampler = texture.map(|texture| texture.sampler).unwrap_or_default();
                let sampler = samplers.entry(sampler).or_insert_with(|| create_sampler(gpu, sampler, anisotropy));
                (texture.map_or(&self.placeholder, |texture| &self.textures[texture.image]), sampler.clone())
            });
            let mut variables: Vec<(&str, &dyn Binding)> = vec![("material", uniform)];
            for ([texture_name, sampler_name, _], (texture, sampler)) in SLOT_NAMES.into_iter().zip(&slots) {
                variables.extend([(texture_name, *texture as &dyn Binding), (sampler_name, sampler)]);
            }
            gpu.bind("lib/material", &variables)
        };
        self.groups[usize::from(anisotropy - 1)]
            .get_or_init(|| materials.iter().zip(&self.uniforms).map(bind).collect())
    }

    pub fn bytes(&self) -> u64 {
        self.textures.iter().map(Texture::bytes).sum()
    }
}

/// An image too large for the adapter starts at the first level that fits.
fn upload_image(gpu: &Gpu, image: &Image) -> Texture {
    let limit = gpu.device.limits().max_texture_dimension_2d;
    let levels = &image.levels[image.levels.partition_point(|level| level.size.max_element() > limit)..];
    let texels: Vec<_> = levels.iter().map(|level| level.texels.as_flattened()).collect();
    let format = match image.encoding {
        Encoding::Srgb => TextureFormat::Rgba8UnormSrgb,
        Encoding::Linear => TextureFormat::Rgba8Unorm,
    };
    Texture::from_levels(gpu, "image", levels[0].size, format, &texels)
}

fn create_sampler(gpu: &Gpu, sampler: Sampler, anisotropy: u16) -> wgpu::Sampler {
    let filter = |filter| if filter == Filter::Linear { FilterMode::Linear } else { FilterMode::Nearest };
    let [address_mode_u, address_mode_v] = sampler.wrap.map(|wrap| match wrap {
        Wrap::Repeat => AddressMode::Repeat,
        Wrap::Mirror => AddressMode::MirrorRepeat,
        Wrap::Clamp => AddressMode::ClampToEdge,
    });
    let is_trilinear = Sampler { wrap: sampler.wrap, ..Sampler::default() } == sampler;
    gpu.device.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u,
        address_mode_v,
        mag_filter: filter(sampler.magnify),
        min_filter: filter(sampler.minify),
        mipmap_filter: if sampler.mipmaps == Some(Filter::Linear) {
            MipmapFilterMode::Linear
        } else {
            MipmapFilterMode::Nearest
        },
        // Vulkan's recipe for no mipmaps: a clamp at 0 would also turn minification into magnification.
        lod_max_clamp: if sampler.mipmaps.is_some() { 32.0 } else { 0.25 },
        anisotropy_clamp: if is_trilinear { anisotropy } else { 1 },
        ..Default::default()
    })
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct MaterialUniform {
    base_color: Vec4,
    emission: Vec3,
    metallic: f32,
    roughness: f32,
    normal_scale: f32,
    occlusion_strength: f32,
    alpha_cutoff: f32,
}

impl MaterialUniform {
    fn new(material: &Material) -> Self {
        let &Material { base_color, emission, metallic, roughness, normal_scale, occlusion_strength, .. } = material;
        let alpha_cutoff = if let Alpha::Mask { cutoff } = material.alpha { cutoff } else { 0.0 };
        Self { base_color, emission, metallic, roughness, normal_scale, occlusion_strength, alpha_cutoff }
    }
}

#[test]
fn the_uniform_matches_the_shader() {
    crate::gpu::assert_layout!(
        "lib/material",
        "Material",
        MaterialUniform { base_color, emission, metallic, roughness, normal_scale, occlusion_strength, alpha_cutoff }
    );
}
