//! A view, and what its passes share once a frame has begun.

use std::collections::HashMap;

use anyhow::Result;
use glam::{UVec2, Vec2};
use wgpu::TextureFormat;

use super::{
    GBuffer, Stage, ViewTarget, converge,
    geometry::{Draw, DrawList},
    lights::{assign_to_objects, batch_ranges},
    projection::Projection,
    shadows::Cascades,
    step_down,
    target::{RADIANCE_FORMAT, ensure_fits},
    uniform::ViewUniform,
};
use crate::{
    gpu::{Gpu, Recorder, Switches, Texture},
    scene::{
        camera::Camera,
        settings::{AntiAliasing, RenderPath, Settings, Transparency, ViewMode},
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
    pub target: &'a ViewTarget,
    /// As they apply: without what the adapter, the path or the view cannot have.
    pub settings: Settings,
    /// 0 for a frame on its own, or its number among those that a still view averages.
    pub sample: u32,
    pub camera: Camera,
    pub projection: Projection,
    pub uncropped: Projection,
    /// Group 1 of the mirrors and monitors, by material.
    pub screens: HashMap<usize, wgpu::BindGroup>,
    pub cascades: Cascades,
    pub draws: DrawList,
    pub instances: wgpu::Buffer,
    /// RT3, where every path adds its light, and its depth. Objects are drawn into these.
    pub canvas: Layer,
    /// The same with one sample a pixel, for passes to read.
    pub resolved: Layer,
    /// Present when this frame writes one.
    pub gbuffer: Option<GBuffer>,
    pub light_batches: Vec<std::ops::Range<u32>>,
    /// Group 2 of forward.wgsl, on that path.
    pub object_lights: Option<wgpu::BindGroup>,
    /// Group 0, of lib/frame.wgsl.
    pub group: wgpu::BindGroup,
    is_deformed: bool,
}

#[derive(Clone)]
pub struct Layer {
    pub radiance: Texture,
    pub depth: Texture,
}

fn as_they_apply(gpu: &Gpu, stage: &Stage, wanted: &Settings) -> Settings {
    let (mut it, _) = step_down(gpu, wanted);
    let is_per_pixel = it.path != RenderPath::VertexLit && !it.view.needs_no_light();
    it.shadows &= is_per_pixel;
    it.shadow_mask = it.shadows && (it.shadow_mask || it.view == ViewMode::ShadowMask);
    it.ao &= is_per_pixel && (stage.has_ambient_light() || it.view == ViewMode::Ao);
    if it.view != ViewMode::Final {
        (it.aa, it.fog) = (AntiAliasing::None, 0.0);
        // The views that count add up fragments in any order.
        if it.transparency == Transparency::Auto {
            it.transparency = Transparency::Sorted;
        }
    }
    it
}

impl<'a> Frame<'a> {
    /// Culls and sorts the objects, and readies the target.
    pub fn begin(
        gpu: &'a Gpu,
        stage: &'a Stage,
        camera: Camera,
        settings: &Settings,
        target: &'a ViewTarget,
        sample: u32,
    ) -> Result<Self> {
        let (settings, kept) = (as_they_apply(gpu, stage, settings), &mut *target.kept.borrow_mut());
        let size = target.size() * if settings.aa == AntiAliasing::Ssaa { 2 } else { 1 };
        ensure_fits(gpu, size)?;
        let jitter = match settings.aa {
            AntiAliasing::Auto | AntiAliasing::Taa if sample > 0 => converge::jitter(sample, settings.samples),
            AntiAliasing::Taa => kept.past.as_ref().map_or(Vec2::ZERO, |past| past.next_jitter()),
            _ => Vec2::ZERO,
        };
        let projection = Projection::new(camera, size, jitter);
        let mut draws = DrawList::of_view(stage, &projection, &settings);
        let uncropped = Projection::uncropped(camera, size);
        let cascades = Cascades::fitted(stage, &uncropped);
        let ranks_lights = settings.path == RenderPath::Forward && !settings.view.needs_no_light();
        let assign = || assign_to_objects(gpu, stage, &projection, settings.pixel_lights, &mut draws);
        let object_lights = ranks_lights.then(assign).transpose()?;

        let samples = if settings.aa == AntiAliasing::Msaa { 4 } else { 1 };
        let texture = |name, format, samples| target.pool.get(gpu, name, size, format, samples);
        let layer = |[radiance, depth]: [&'static str; 2], samples| Layer {
            radiance: texture(radiance, RADIANCE_FORMAT, samples),
            depth: texture(depth, TextureFormat::Depth32Float, samples),
        };
        let has_gbuffer =
            (settings.path == RenderPath::Deferred && !settings.view.shows_input()) || settings.view.shows_gbuffer();
        let resolved = layer(["RT3", "depth"], 1);
        kept.radiance = Some(resolved.radiance.clone());
        Ok(Self {
            instances: kept.instances.write(gpu, &draws.instances(stage, camera.eye))?,
            canvas: if samples > 1 { layer(["RT3's samples", "depth's samples"], samples) } else { resolved.clone() },
            resolved,
            gbuffer: has_gbuffer.then(|| GBuffer {
                diffuse_occlusion: texture("RT0", TextureFormat::Rgba8UnormSrgb, samples),
                specular_gloss: texture("RT1", TextureFormat::Rgba8UnormSrgb, samples),
                normal_flags: texture("RT2", TextureFormat::Rgb10a2Unorm, samples),
            }),
            light_batches: if ranks_lights {
                Vec::new()
            } else {
                batch_ranges(&stage.lights, settings.path != RenderPath::Reference)
            },
            group: ViewUniform::new(stage, &projection, &settings, &cascades, sample).bind(gpu, stage),
            is_deformed: kept.deformed_for.replace(stage.pose_number) == Some(stage.pose_number),
            screens: HashMap::new(),
            camera,
            gpu,
            stage,
            target,
            settings,
            sample,
            projection,
            uncropped,
            cascades,
            draws,
            object_lights,
        })
    }

    /// Each target does this once for each pose, so that two views of one moment are both charged for it.
    pub fn deform(&self, recorder: &mut Recorder) {
        if !self.is_deformed {
            self.stage.deformer.deform(recorder);
        }
    }

    /// Returns draws for these objects, whether they are in view or not.
    pub fn add_objects(&mut self, objects: &[usize]) -> Result<Vec<Draw>> {
        let draws = self.draws.add_unordered(self.stage, objects);
        let instances = self.draws.instances(self.stage, self.camera.eye);
        self.instances = self.target.kept.borrow_mut().instances.write(self.gpu, &instances)?;
        Ok(draws)
    }

    /// One from the target's pool.
    pub fn texture(&self, name: &'static str, size: UVec2, format: TextureFormat) -> Texture {
        self.target.pool.get(self.gpu, name, size, format, 1)
    }

    pub fn is_multisampled(&self) -> bool {
        self.settings.aa == AntiAliasing::Msaa
    }

    /// Whether its ambient light is shadowed by maps, in place of what the screen shows.
    pub fn samples_sky(&self) -> bool {
        self.sample > 0 && converge::shadows_sky(self.stage, self.projection.eye, &self.settings)
    }

    pub fn has_screen_terms(&self) -> bool {
        (self.settings.ao && !self.samples_sky()) || self.settings.shadow_mask || self.settings.view.shows_shade()
    }

    pub fn has_depth_before_lighting(&self) -> bool {
        self.gbuffer.is_some() || self.settings.has_prepass() || self.has_screen_terms()
    }

    /// Those that the settings decide, for every pass.
    pub fn switches(&self) -> Switches {
        let is_supersampled =
            self.settings.aa == AntiAliasing::Taa || (self.settings.aa == AntiAliasing::Auto && self.sample > 0);
        // Given a bias, lavapipe's anisotropic filter (Mesa 22) reads stray texels where two levels meet.
        let may_bias = self.settings.anisotropy == 1 || !self.gpu.is_software();
        vec![
            ("FINER_TEXELS", (is_supersampled && may_bias).into()),
            ("FOG", (self.settings.fog > 0.0).into()),
            ("SUPERSAMPLED", is_supersampled.into()),
            ("AS_NUMBERS", self.target.holds_numbers().into()),
        ]
    }
}
