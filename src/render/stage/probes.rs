//! Reflection probes: the scene, captured from a point and filtered as the environment is.

use anyhow::{Result, ensure};
use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec3};

use super::environment::{EnvironmentMaps, level_count, prefilter, scale_of, upload};
use crate::{
    gpu::{Gpu, Texture},
    render::{blit::RADIANCE_FORMAT, shaders::shared::MOST_PROBES},
    scene::{Probe, panorama::Panorama},
};

/// Of each face, in texels.
pub const PROBE_SIDE: u32 = 128;
/// Of its radius: how far outside its box a probe reaches in full, and then again as it fades.
const MARGIN: f32 = 0.02;

pub struct Probes {
    /// The largest box first.
    pub records: Vec<ProbeRecord>,
    /// An array with a cube for each.
    pub maps: Texture,
}

/// `Probe` in lib/lighting_inputs.wgsl.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct ProbeRecord {
    centre: Vec3,
    scale: f32,
    low: Vec3,
    margin: f32,
    high: Vec3,
    _padding: f32,
}

impl Probes {
    /// `capture` returns the six faces round a point, one under another.
    pub fn new(
        gpu: &Gpu,
        probes: &[Probe],
        environment: &EnvironmentMaps,
        capture: impl Fn(Vec3) -> Result<Vec<Vec3>>,
    ) -> Result<Self> {
        let count = probes.len() as u32;
        ensure!(count <= MOST_PROBES, "the scene has {count} probes, and the limit is {MOST_PROBES}");
        let mut probes = probes.to_vec();
        probes.sort_by(|a, b| b.bounds.radius().total_cmp(&a.bounds.radius()));

        let size = UVec2::splat(PROBE_SIDE);
        let maps = Texture::array_target(gpu, "probes", size, 6 * count, level_count(PROBE_SIDE), RADIANCE_FORMAT);
        let mut records = Vec::new();
        for (cube, Probe { position, bounds }) in (0..).zip(probes) {
            let faces = capture(position)?;
            let texel =
                |face: usize, at: UVec2| faces[((face as u32 * PROBE_SIDE + at.y) * PROBE_SIDE + at.x) as usize];
            let panorama = Panorama::from_cube(PROBE_SIDE, texel);
            let scale = scale_of(&panorama);
            prefilter(gpu, &upload(gpu, &panorama, scale), &environment.sampler, &maps, cube);
            let margin = MARGIN * bounds.radius();
            records.push(ProbeRecord {
                centre: position,
                scale,
                low: bounds.min,
                margin,
                high: bounds.max,
                _padding: 0.0,
            });
        }
        Ok(Self { records, maps: maps.seen_as(wgpu::TextureViewDimension::CubeArray) })
    }
}

#[test]
fn the_record_matches_the_shader() {
    let inputs = crate::render::shaders::shader::<()>("lib/lighting_inputs");
    crate::gpu::assert_layout!(inputs, "Probe", ProbeRecord { centre, scale, low, margin, high });
}
