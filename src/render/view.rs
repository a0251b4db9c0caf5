//! A view, and what its passes share once a frame has begun.

use anyhow::Result;
use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec2, Vec3, Vec4};

use super::{
    GBuffer, Stage, ViewTarget, geometry::DrawList, lights::batch_ranges, projection::Projection, step_down,
    target::Textures,
};
use crate::{
    gpu::{Gpu, Recorder},
    scene::{
        camera::Camera,
        settings::{RenderPath, Settings},
    },
};

/// A picture to draw: the window's, a headless one, or any other.
pub struct View<'a> {
    pub camera: Camera,
    pub settings: &'a Settings,
    pub target: &'a mut ViewTarget,
}

pub struct Frame<'a> {
    pub gpu: &'a Gpu,
    pub stage: &'a Stage,
    /// As the adapter can run them.
    pub settings: Settings,
    pub projection: Projection,
    pub draws: DrawList,
    pub instances: wgpu::Buffer,
    pub textures: Textures,
    /// Present when this frame writes one.
    pub gbuffer: Option<GBuffer>,
    pub light_batches: Vec<std::ops::Range<u32>>,
    /// Group 2 of forward.wgsl, on that path.
    pub object_lights: Option<wgpu::BindGroup>,
    /// Group 0, of lib/frame.wgsl.
    pub group: wgpu::BindGroup,
    is_deformed: bool,
}

impl<'a> Frame<'a> {
    /// Culls and sorts the objects, and readies the target.
    pub fn begin(
        gpu: &'a Gpu,
        stage: &'a Stage,
        camera: Camera,
        settings: &Settings,
        target: &mut ViewTarget,
    ) -> Result<Self> {
        let (settings, _) = step_down(gpu, settings);
        let culls = settings.path != RenderPath::Reference;
        let projection = Projection::new(camera, target.size());
        let mut draws = DrawList::new(stage, &projection, &settings);
        let ranks_lights = settings.path == RenderPath::Forward && !settings.view.shows_gbuffer();
        let assign = || target.object_lights.assign(gpu, stage, &projection, settings.pixel_lights, &mut draws);
        let object_lights = ranks_lights.then(assign).transpose()?;
        let instances = target.instances.write(gpu, &draws.instances(stage, camera.eye))?;
        let light_batches = if ranks_lights { Vec::new() } else { batch_ranges(&stage.lights, culls) };
        let needs_gbuffer = settings.path == RenderPath::Deferred || settings.view.shows_gbuffer();
        target.keep_only_needed(gpu, needs_gbuffer, draws.refracts, light_batches.len());
        let is_deformed = target.deformed_for.replace(stage.pose_number) == Some(stage.pose_number);

        let environment = &stage.environment;
        let group = gpu.bind(
            "lib/frame",
            &[
                ("view", &gpu.uniform(&ViewUniform::new(stage, &projection, &settings))),
                ("lights", &stage.lights.records),
                ("light_tree", &stage.lights.tree_nodes),
                ("reflectance_table", &stage.reflectance_table),
                ("environment", &environment.reflections),
                ("backdrop", target.textures.backdrop.as_ref().unwrap_or(&stage.reflectance_table)),
                ("frame_sampler", &gpu.sampler),
            ],
        );
        let (textures, gbuffer) = (target.textures.clone(), target.gbuffer.clone());
        Ok(Self {
            gpu,
            stage,
            settings,
            projection,
            draws,
            instances,
            textures,
            gbuffer,
            light_batches,
            object_lights,
            group,
            is_deformed,
        })
    }

    /// Each target does this once for each pose, so that two views of one moment are both charged for it.
    pub fn deform(&self, recorder: &mut Recorder) {
        if !self.is_deformed {
            self.stage.deformer.deform(recorder);
        }
    }

    pub fn has_depth_before_lighting(&self) -> bool {
        self.gbuffer.is_some() || self.settings.has_prepass()
    }
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct ViewUniform {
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
}

impl ViewUniform {
    fn new(stage: &Stage, projection: &Projection, settings: &Settings) -> Self {
        Self {
            clip_from_relative: projection.clip_from_relative(),
            world_eye: projection.eye,
            exposure: settings.exposure.unwrap_or(stage.metered_exposure()),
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
            unlit_scale: settings.exposure.map_or(1.0, |exposure| exposure / stage.metered_exposure()),
        }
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
            unlit_scale
        }
    );
}
