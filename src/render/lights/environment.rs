//! Image-based light: a panorama for the sky, and a cube map of its reflections at rising roughness.

use anyhow::Result;
use bytemuck::{Pod, Zeroable};
use glam::UVec2;
use half::f16;
use rayon::prelude::*;
use wgpu::TextureFormat;

use super::SkySampler;
use crate::{
    gpu::{Gpu, Program, Recorder, Texture},
    import,
    render::surroundings::Blanks,
    scene::{
        panorama::{Panorama, Sun},
        settings::Environment,
    },
};

const FORMAT: TextureFormat = TextureFormat::Rgba16Float;
/// Brighter panoramas are scaled down to this, to fit half floats with their sun's energy intact.
const BRIGHTEST_TEXEL: f32 = 60_000.0;
const CUBE_SIDES: (u32, u32) = (32, 512);
/// The last level holds the diffuse light, which needs no more texels than this.
const ROUGHEST_SIDE: u32 = 8;
const WIDEST_PANORAMA: u32 = 8192;
const REFLECTANCE_TABLE_SIDE: u32 = 32;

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
        let blank = &Blanks::new(gpu);
        let sampler = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
            address_mode_u: wgpu::AddressMode::Repeat,
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            mipmap_filter: wgpu::MipmapFilterMode::Linear,
            ..Default::default()
        });
        let (panorama, reflections) = (blank.flat.clone(), blank.cubes.seen_as(wgpu::TextureViewDimension::Cube));
        let mut maps = Self {
            source: source.clone(),
            panorama,
            reflections,
            sampler,
            scale: 0.0,
            sun: None,
            sky: SkySampler::default(),
        };
        if let Some(mut panorama) = import::environment(source)? {
            maps.scale = scale_of(&panorama);
            maps.panorama = upload(gpu, &panorama, maps.scale);
            maps.sun = panorama.take_sun();
            let sunless = maps.sun.map_or(maps.panorama.clone(), |_| upload(gpu, &panorama, maps.scale));
            let side = (sunless.size().x / 4).next_power_of_two().clamp(CUBE_SIDES.0, CUBE_SIDES.1);
            maps.reflections = Texture::cube_target(gpu, "reflections", side, level_count(side), FORMAT);
            prefilter(gpu, &sunless, &maps.sampler, &maps.reflections, 0, blank);
            maps.sky = SkySampler::new(panorama);
        }
        gpu.check().map(|()| maps)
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

/// Fills one cube of `reflections`.
pub(super) fn prefilter(
    gpu: &Gpu,
    panorama: &Texture,
    sampler: &wgpu::Sampler,
    reflections: &Texture,
    cube: u32,
    blank: &Blanks,
) {
    let side = reflections.size().x;
    let mipmaps = Texture::cube_target(gpu, "environment", side, side.ilog2() + 1, FORMAT);
    let mut recorder = Recorder::untimed(gpu);
    let mut draw_level = |entry, (target, cube): (&Texture, u32), level: u32, source: &Texture, samples| {
        for index in 0..6 {
            let level_share = level as f32 / (target.level_count() - 1) as f32;
            let face = gpu.uniform(&Face { index, side: (side >> level) as f32, level_share, samples });
            let group = gpu.bind(
                "environment",
                &[("face", &face), ("panorama", panorama), ("cube", source), ("linear_sampler", sampler)],
            );
            recorder.fill(
                "environment",
                &target.slice(6 * cube + index, level),
                Program::full_screen("environment", entry, Vec::new()),
                &[&group],
            );
        }
    };
    draw_level(
        "project",
        (&mipmaps, 0),
        0,
        &blank.cubes.seen_as(wgpu::TextureViewDimension::Cube),
        (panorama.size().x / (2 * side)).max(1),
    );
    for level in 1..mipmaps.level_count() {
        draw_level("resample", (&mipmaps, 0), level, &mipmaps.cube_level(level - 1), 1);
    }
    draw_level("resample", (reflections, cube), 0, &mipmaps, 1);
    for level in 1..reflections.level_count() {
        // Each level gets about the same work, so the wide lobes of the small ones get the most samples.
        draw_level("prefilter", (reflections, cube), level, &mipmaps, ((1 << 17) / (side >> level).pow(2)).max(16));
    }
    recorder.submit();
}

pub(super) fn scale_of(panorama: &Panorama) -> f32 {
    panorama.texels.iter().map(|texel| texel.max_element()).fold(BRIGHTEST_TEXEL, f32::max) / BRIGHTEST_TEXEL
}

pub(super) fn upload(gpu: &Gpu, panorama: &Panorama, scale: f32) -> Texture {
    if panorama.size.max_element() > gpu.device.limits().max_texture_dimension_2d.min(WIDEST_PANORAMA) {
        return upload(gpu, &panorama.halved(), scale);
    }
    let halves: Vec<_> =
        panorama.texels.par_iter().map(|texel| (texel / scale).extend(1.0).to_array().map(f16::from_f32)).collect();
    Texture::from_levels(gpu, "panorama", panorama.size, FORMAT, &[bytemuck::cast_slice(&halves)])
}

/// The BRDF's own integral, for image-based light and for energy compensation.
pub fn reflectance_table(gpu: &Gpu) -> Texture {
    let table = Texture::target(gpu, "reflectance table", UVec2::splat(REFLECTANCE_TABLE_SIDE), FORMAT);
    let program = Program::full_screen("reflectance_table", "integrate", vec![("SIDE", REFLECTANCE_TABLE_SIDE)]);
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
    crate::gpu::assert_layout!("environment", "Face", Face { index, side, level_share, samples });
}
