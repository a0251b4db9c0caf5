//! Reflection probes: the scene, captured from a point and filtered as the environment is.

use anyhow::{Result, ensure};
use bytemuck::{Pod, Zeroable};
use glam::{Mat3, Quat, UVec2, Vec3, Vec4};

use super::environment::{level_count, prefilter, scale_of, upload};
use crate::{
    gpu::{Gpu, Recorder, Texture},
    render::{Stage, View, ViewTarget, draw, target::RADIANCE_FORMAT},
    scene::{
        camera::{Camera, Lens},
        panorama::{CUBE_FACES, Panorama},
        settings::{AntiAliasing, Background, RenderPath, Settings, ViewMode},
    },
};

const MOST: usize = 8;
const SIDE: u32 = 128;
/// Of its radius: how far outside its box a probe reaches in full, and then again as it fades.
const MARGIN: f32 = 0.02;

pub struct Probes {
    pub uniform: wgpu::Buffer,
    pub maps: Texture,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct ProbesUniform {
    all: [[Vec4; 3]; MOST],
    count: u32,
    _padding: [u32; 3],
}

impl Probes {
    pub fn none(gpu: &Gpu, blank: &Texture) -> Self {
        Self { uniform: gpu.uniform(&ProbesUniform::zeroed()), maps: blank.clone() }
    }

    pub fn capture(gpu: &Gpu, stage: &Stage, settings: &Settings) -> Result<Self> {
        let mut probes = stage.scene.probes.clone();
        ensure!(probes.len() <= MOST, "the scene has {} probes, and the limit is {MOST}", probes.len());
        probes.sort_by(|a, b| b.bounds.radius().total_cmp(&a.bounds.radius()));
        let maps = Texture::array_target(
            gpu,
            "probes",
            UVec2::splat(SIDE),
            6 * probes.len() as u32,
            level_count(SIDE),
            RADIANCE_FORMAT,
        );
        let mut uniform = ProbesUniform { count: probes.len() as u32, ..Zeroable::zeroed() };
        for (index, probe) in probes.iter().enumerate() {
            let faces = capture_faces(gpu, stage, probe.position, SIDE, settings)?;
            let panorama = Panorama::from_cube(SIDE, |face, at| {
                faces[(face * SIDE as usize + at.y as usize) * SIDE as usize + at.x as usize]
            });
            let (scale, bounds) = (scale_of(&panorama), probe.bounds);
            prefilter(
                gpu,
                &upload(gpu, &panorama, scale),
                &stage.environment.sampler,
                &maps,
                index as u32,
                &stage.blank,
            );
            uniform.all[index] =
                [probe.position.extend(scale), bounds.min.extend(MARGIN * bounds.radius()), bounds.max.extend(0.0)];
        }
        Ok(Self { uniform: gpu.uniform(&uniform), maps: maps.seen_as(wgpu::TextureViewDimension::CubeArray) })
    }
}

/// The radiance all round a point: the [`CUBE_FACES`], one under another.
pub fn capture_faces(gpu: &Gpu, stage: &Stage, eye: Vec3, side: u32, settings: &Settings) -> Result<Vec<Vec3>> {
    let settings = &Settings {
        path: RenderPath::Deferred,
        view: ViewMode::Final,
        aa: AntiAliasing::None,
        ao: false,
        background: Background::Environment,
        ..settings.clone()
    };
    let (target, mut texels) = (&mut ViewTarget::new(gpu, UVec2::splat(side))?, Vec::new());
    for [ahead, right, down] in CUBE_FACES {
        // A cube map's faces are mirror images of what a camera sees.
        let rotation = Quat::from_mat3(&Mat3::from_cols(-right, -down, -ahead));
        let camera = Camera::new(eye, rotation, Lens::free(std::f32::consts::FRAC_PI_2, &stage.bounds));
        let mut recorder = Recorder::untimed(gpu);
        draw(&mut recorder, stage, View { camera, settings, target })?;
        recorder.submit();
        let seen = target.read_radiance(gpu)?;
        texels.extend(
            seen.chunks(side as usize)
                .flat_map(|row| row.iter().rev())
                .map(|texel| texel.truncate() / stage.exposure(settings)),
        );
    }
    Ok(texels)
}

#[test]
fn the_uniform_matches_the_shader() {
    crate::gpu::assert_layout!("lib/surroundings", "Probes", ProbesUniform { all, count });
}
