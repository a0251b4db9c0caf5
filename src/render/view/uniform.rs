//! Group 0, of lib/frame.wgsl.

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec2, Vec3, Vec4};

use crate::{
    gpu::{BindGroup, Recorder, Shader},
    render::{projection::Projection, shaders::shader, stage::Stage},
    scene::{color::from_codes, settings::Settings},
};

const FRAME: Shader = shader("lib/frame");

/// `View` in lib/frame.wgsl, which says what each field is.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct ViewUniform {
    clip_from_relative: Mat4,
    world_eye: Vec3,
    exposure: f32,
    half_right: Vec3,
    orthographic: f32,
    half_up: Vec3,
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
    jitter: Vec2,
    environment_cos_sin: Vec2,
    time: f32,
    background_blur: f32,
    bloom: f32,
    noise_phase: f32,
    clip_plane: Vec4,
    origin: Vec3,
    whole_height: f32,
    crop_shift: Vec2,
    mirror_depth: u32,
    fog_thinning: f32,
}

impl ViewUniform {
    pub fn new(stage: &Stage, projection: &Projection, settings: &Settings, sample: u32) -> Self {
        let fog_thinning = settings.fog_height.map_or(0.0, f32::recip);
        let eye_height = projection.eye.y + stage.scene.origin.y as f32;
        let distances = projection.distance_range(&stage.bounds);
        Self {
            clip_from_relative: projection.clip_from_relative(),
            world_eye: projection.eye,
            exposure: stage.exposure(settings),
            half_right: projection.right * projection.half_extent.x,
            orthographic: f32::from(projection.orthographic),
            half_up: projection.up * projection.half_extent.y,
            environment_scale: stage.lights.environment.scale * settings.environment_intensity,
            forward: projection.forward,
            environment_levels: stage.lights.environment.reflections.level_count() as f32,
            distance_from_depth: projection.distance_from_depth(),
            background: settings.background.color(),
            size: projection.size.as_vec2(),
            distance_range: Vec2::new(distances.near, distances.far),
            light_count: stage.light_count(),
            light_tree_height: stage.lights.table.tree.height(),
            typical_light_range: stage.lights.table.tree.typical_radius(),
            unlit_scale: stage.exposure(settings) / stage.metered_exposure(),
            fog: from_codes(settings.fog_color)
                .extend(settings.fog * (-eye_height * fog_thinning).clamp(-60.0, 20.0).exp()),
            jitter: projection.jitter,
            environment_cos_sin: Vec2::from_angle(settings.environment_rotation.to_radians()),
            time: stage.clock,
            background_blur: settings.background_blur,
            bloom: settings.bloom,
            noise_phase: (sample as f32 * std::f32::consts::GOLDEN_RATIO).fract(),
            clip_plane: projection
                .clip_plane
                .map_or(Vec4::W, |plane| plane.with_w(plane.dot(projection.eye.extend(1.0)))),
            origin: projection.eye,
            whole_height: projection.whole_size.y,
            crop_shift: projection.crop_shift,
            mirror_depth: settings.mirror_depth,
            fog_thinning,
        }
    }

    /// The view from a light. Its objects are placed from the world's origin.
    pub fn for_shadow_map(self, clip_from_world: Mat4) -> Self {
        Self { clip_from_relative: clip_from_world, origin: Vec3::ZERO, ..self }
    }

    pub fn bind(&self, recorder: &mut Recorder, stage: &Stage) -> BindGroup {
        let gpu = recorder.gpu;
        gpu.bind(
            FRAME,
            &[
                ("view", &recorder.uniform(self)),
                ("lights", stage.lights.table.texture()),
                ("objects", &stage.resident.objects.buffer),
                ("reflectance_table", &stage.lights.reflectance_table),
                ("environment", &stage.lights.environment.reflections),
                ("frame_sampler", &gpu.sampler),
            ],
        )
    }
}

#[test]
fn the_uniform_matches_the_shader() {
    crate::gpu::assert_layout!(
        FRAME,
        "View",
        ViewUniform {
            clip_from_relative,
            world_eye,
            exposure,
            half_right,
            orthographic,
            half_up,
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
            jitter,
            environment_cos_sin,
            time,
            background_blur,
            bloom,
            noise_phase,
            clip_plane,
            origin,
            whole_height,
            crop_shift,
            mirror_depth,
            fog_thinning,
        }
    );
}
