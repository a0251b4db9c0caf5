//! Group 0, of lib/frame.wgsl.

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec2, Vec3, Vec4};

use super::{Stage, projection::Projection, shadows::Cascades};
use crate::{
    gpu::Gpu,
    scene::{color::from_codes, settings::Settings},
};

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct ViewUniform {
    clip_from_relative: Mat4,
    world_eye: Vec3,
    exposure: f32,
    right: Vec3,
    orthographic: f32,
    up: Vec3,
    environment_scale: f32,
    forward: Vec3,
    environment_levels: f32,
    distance_from_depth: Vec4,
    background: Vec4,
    size: Vec2,
    distance_range: Vec2,
    light_count: u32,
    light_tree_height: u32,
    typical_light_range: f32,
    unlit_scale: f32,
    fog: Vec4,
    cascade_ends: Vec3,
    fog_thinning: f32,
    jitter: Vec2,
    environment_turn: Vec2,
    time: f32,
    background_blur: f32,
    bloom: f32,
    noise_phase: f32,
    clip_plane: Vec4,
    origin: Vec3,
    whole_height: f32,
    crop_shift: Vec2,
    mirror_depth: u32,
    _padding: u32,
}

impl ViewUniform {
    pub fn new(stage: &Stage, projection: &Projection, settings: &Settings, cascades: &Cascades, sample: u32) -> Self {
        let fog_thinning = settings.fog_height.map_or(0.0, f32::recip);
        let eye_height = projection.eye.y + stage.scene.origin.y as f32;
        Self {
            clip_from_relative: projection.clip_from_relative(),
            world_eye: projection.eye,
            exposure: stage.exposure(settings),
            right: projection.right * projection.half_extent.x,
            orthographic: f32::from(projection.orthographic),
            up: projection.up * projection.half_extent.y,
            environment_scale: stage.environment.scale * settings.environment_intensity,
            forward: projection.forward,
            environment_levels: stage.environment.reflections.level_count() as f32,
            distance_from_depth: projection.distance_from_depth(),
            background: settings.background.color(),
            size: projection.size.as_vec2(),
            distance_range: projection.distance_range(&stage.bounds),
            light_count: stage.lights.count(),
            light_tree_height: stage.lights.tree.height(),
            typical_light_range: stage.lights.tree.typical_radius(),
            unlit_scale: stage.exposure(settings) / stage.metered_exposure(),
            fog: from_codes(settings.fog_color)
                .extend(settings.fog * (-eye_height * fog_thinning).clamp(-60.0, 20.0).exp()),
            cascade_ends: cascades.inner_ends(),
            fog_thinning,
            jitter: projection.jitter,
            environment_turn: Vec2::from_angle(settings.environment_rotation.to_radians()),
            time: stage.clock,
            background_blur: settings.background_blur,
            bloom: settings.bloom,
            noise_phase: (sample as f32 * std::f32::consts::GOLDEN_RATIO).fract(),
            clip_plane: projection.clip_plane.map_or(Vec4::W, |it| it.with_w(it.dot(projection.eye.extend(1.0)))),
            origin: projection.eye,
            whole_height: projection.whole_size.y,
            crop_shift: projection.crop_shift,
            mirror_depth: settings.mirror_depth,
            _padding: 0,
        }
    }

    /// The view from a light. Its objects are placed from the world's origin.
    pub fn for_shadow_map(self, clip_from_world: Mat4) -> Self {
        Self { clip_from_relative: clip_from_world, origin: Vec3::ZERO, ..self }
    }

    pub fn bind(&self, gpu: &Gpu, stage: &Stage) -> wgpu::BindGroup {
        gpu.bind(
            "lib/frame",
            &[
                ("view", &gpu.uniform(self)),
                ("lights", &stage.lights.records),
                ("light_tree", &stage.lights.tree_nodes),
                ("reflectance_table", &stage.reflectance_table),
                ("environment", &stage.environment.reflections),
                ("frame_sampler", &gpu.sampler),
            ],
        )
    }
}

#[test]
fn the_uniform_matches_the_shader() {
    crate::gpu::assert_layout!(
        "lib/frame",
        "View",
        ViewUniform {
            clip_from_relative,
            world_eye,
            exposure,
            right,
            orthographic,
            up,
            environment_scale,
            forward,
            environment_levels,
            distance_from_depth,
            background,
            size,
            distance_range,
            light_count,
            light_tree_height,
            typical_light_range,
            unlit_scale,
            fog,
            cascade_ends,
            fog_thinning,
            jitter,
            environment_turn,
            time,
            background_blur,
            bloom,
            noise_phase,
            clip_plane,
            origin,
            whole_height,
            crop_shift,
            mirror_depth,
        }
    );
}
