//! Image-based light: a panorama for the sky, and a cube map of its reflections at rising roughness.

use anyhow::Result;
use bytemuck::{Pod, Zeroable};
use glam::UVec2;
use half::f16;
use rayon::prelude::*;

use super::{placeholders::Placeholders, sky_samples::SkySampler};
use crate::{
    gpu::{Gpu, Program, Recorder, Shader, Texture},
    import,
    render::{
        blit::RADIANCE_FORMAT,
        shaders::{shader, shared::REFLECTANCE_TABLE_SIDE},
    },
    scene::{
        panorama::{Panorama, Sun},
        settings::Environment,
    },
};

const ENVIRONMENT: Shader = shader("environment");
const REFLECTANCE_TABLE: Shader = shader("reflectance_table");

/// Brighter panoramas are scaled down to this, to fit half floats with their sun's energy intact.
const BRIGHTEST_TEXEL: f32 = 60_000.0;
const LEAST_CUBE_SIDE: u32 = 32;
const LARGEST_CUBE_SIDE: u32 = 512;
/// The last level holds the diffuse light, which needs no more texels than this.
const ROUGHEST_SIDE: u32 = 8;
const WIDEST_PANORAMA: u32 = 8192;

#[derive(Clone)]
pub struct EnvironmentMaps {
    pub source: Environment,
    pub(crate) panorama: Texture,
    pub(crate) reflections: Texture,
    pub(crate) sampler: wgpu::Sampler,
    /// Texels times this are radiance.
    pub(crate) scale: f32,
    /// Taken out of the reflections, to be a light. The sky still shows it.
    pub(crate) sun: Option<Sun>,
    pub(crate) sky: SkySampler,
}

impl EnvironmentMaps {
    pub fn load(gpu: &Gpu, source: &Environment) -> Result<Self> {
        let placeholders = Placeholders::new(gpu);
        let sampler = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
            address_mode_u: wgpu::AddressMode::Repeat,
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            mipmap_filter: wgpu::MipmapFilterMode::Linear,
            ..Default::default()
        });
        let mut maps = Self {
            source: source.clone(),
            panorama: placeholders.flat,
            reflections: placeholders.cube,
            sampler,
            scale: 0.0,
            sun: None,
            sky: SkySampler::default(),
        };
        if let Some(mut panorama) = import::environment(source)? {
            maps.scale = scale_of(&panorama);
            maps.panorama = upload(gpu, &panorama, maps.scale);
            maps.sun = panorama.take_sun();
            let sunless = if maps.sun.is_some() { upload(gpu, &panorama, maps.scale) } else { maps.panorama.clone() };
            let side = (sunless.size().x / 4).next_power_of_two().clamp(LEAST_CUBE_SIDE, LARGEST_CUBE_SIDE);
            maps.reflections = Texture::cube_target(gpu, "reflections", side, level_count(side), RADIANCE_FORMAT);
            prefilter(gpu, &sunless, &maps.sampler, &maps.reflections, 0);
            maps.sky = SkySampler::new(panorama);
        }
        gpu.check()?;
        Ok(maps)
    }

    pub fn gives_light(&self) -> bool {
        self.source != Environment::None
    }

    pub fn bytes(&self) -> u64 {
        self.panorama.bytes() + self.reflections.bytes()
    }
}

pub(super) fn level_count(side: u32) -> u32 {
    (side / ROUGHEST_SIDE).ilog2() + 1
}

/// Fills one cube of `reflections`, which may be an array of them.
pub(super) fn prefilter(gpu: &Gpu, panorama: &Texture, sampler: &wgpu::Sampler, reflections: &Texture, cube: u32) {
    let side = reflections.size().x;
    let mut filter = CubeFilter { recorder: Recorder::untimed(gpu), panorama, sampler };

    // First a plain cube map with mipmaps, so that one sample can stand for a wide part of a lobe.
    let mipmaps = Texture::cube_target(gpu, "environment", side, side.ilog2() + 1, RADIANCE_FORMAT);
    let mipmap = |level| CubeLevel { texture: &mipmaps, cube: 0, level };
    filter.draw("project", &Placeholders::new(gpu).cube, mipmap(0), (panorama.size().x / (2 * side)).max(1));
    for level in 1..mipmaps.level_count() {
        filter.draw("resample", &mipmaps.cube_level(level - 1), mipmap(level), 1);
    }

    let reflection = |level| CubeLevel { texture: reflections, cube, level };
    filter.draw("resample", &mipmaps, reflection(0), 1);
    for level in 1..reflections.level_count() {
        // Each level gets about the same work, so the wide lobes of the small ones get the most samples.
        filter.draw("prefilter", &mipmaps, reflection(level), ((1 << 17) / (side >> level).pow(2)).max(16));
    }
    filter.recorder.submit();
}

struct CubeFilter<'a> {
    recorder: Recorder<'a>,
    panorama: &'a Texture,
    sampler: &'a wgpu::Sampler,
}

struct CubeLevel<'a> {
    texture: &'a Texture,
    cube: u32,
    level: u32,
}

impl CubeFilter<'_> {
    /// Runs one of environment.wgsl's entry points on all six faces.
    fn draw(
        &mut self,
        entry: &'static str,
        source: &Texture,
        CubeLevel { texture, cube, level }: CubeLevel,
        samples: u32,
    ) {
        let side = (texture.size().x >> level) as f32;
        let level_share = level as f32 / (texture.level_count() - 1) as f32;
        for index in 0..6 {
            let face = self.recorder.uniform(&Face { index, side, level_share, samples });
            let inputs = self.recorder.gpu.bind(
                ENVIRONMENT,
                &[("face", &face), ("panorama", self.panorama), ("cube", source), ("linear_sampler", self.sampler)],
            );
            let program = Program::full_screen(ENVIRONMENT.variant(&()), entry);
            self.recorder.fill("environment", &texture.slice(6 * cube + index, level), program, &[&inputs]);
        }
    }
}

/// What its texels are divided by, to fit half floats.
pub(super) fn scale_of(panorama: &Panorama) -> f32 {
    panorama.texels.iter().map(|texel| texel.max_element()).fold(BRIGHTEST_TEXEL, f32::max) / BRIGHTEST_TEXEL
}

pub(super) fn upload(gpu: &Gpu, panorama: &Panorama, scale: f32) -> Texture {
    if panorama.size.max_element() > gpu.device.limits().max_texture_dimension_2d.min(WIDEST_PANORAMA) {
        return upload(gpu, &panorama.halved(), scale);
    }
    let halves: Vec<_> =
        panorama.texels.par_iter().map(|texel| (texel / scale).extend(1.0).to_array().map(f16::from_f32)).collect();
    Texture::from_levels(gpu, "panorama", panorama.size, RADIANCE_FORMAT, &[bytemuck::cast_slice(&halves)])
}

/// The BRDF's own integral, for image-based light and for energy compensation.
pub fn reflectance_table(gpu: &Gpu) -> Texture {
    let table = Texture::target(gpu, "reflectance table", UVec2::splat(REFLECTANCE_TABLE_SIDE), RADIANCE_FORMAT);
    let program = Program::full_screen(REFLECTANCE_TABLE.variant(&()), "integrate");
    let mut recorder = Recorder::untimed(gpu);
    recorder.fill("reflectance-table", &table, program, &[]);
    recorder.submit();
    table
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Face {
    index: u32,
    side: f32,
    level_share: f32,
    samples: u32,
}

#[test]
fn the_uniform_matches_the_shader() {
    crate::gpu::assert_layout!(ENVIRONMENT, "Face", Face { index, side, level_share, samples });
}
