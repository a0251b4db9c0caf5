//! What is fixed when a frame begins.

pub mod applied;
pub mod jitter;
pub mod uniform;

use anyhow::Result;
use glam::{UVec2, Vec2};

use self::{
    applied::{applied_settings, shadows_sky},
    uniform::ViewUniform,
};
use super::{
    paths::{FirstPass, Path, row_of},
    projection::Projection,
    shaders::switches::ViewSwitches,
    stage::Stage,
};
use crate::{
    error::ErrorKind,
    gpu::{BindGroup, Gpu, Recorder},
    scene::{
        camera::Camera,
        settings::{AntiAliasing, Settings},
    },
};

/// No pass changes it, and it holds nothing that a pass makes.
pub struct Frame<'a> {
    pub gpu: &'a Gpu,
    pub stage: &'a Stage,
    /// As they apply: without what the adapter, the path or the view cannot have.
    pub settings: Settings,
    pub camera: Camera,
    /// Its size is that of the targets, which is twice the picture's under SSAA.
    pub projection: Projection,
    pub picture_size: UVec2,
    /// 0 for a frame on its own, or its number among those that a still view averages.
    pub sample: u32,
    pub switches: ViewSwitches,
    /// Group 0, of lib/frame.wgsl.
    pub group: BindGroup,
}

/// What a frame is asked to be.
pub struct FrameRequest<'a> {
    pub camera: Camera,
    pub settings: &'a Settings,
    pub picture_size: UVec2,
    pub sample: u32,
    /// In pixels. It is used if the frame turns out to have temporal anti-aliasing.
    pub taa_jitter: Vec2,
    /// The picture holds floats.
    pub as_numbers: bool,
}

impl<'a> FrameRequest<'a> {
    /// A frame on its own.
    pub fn single(camera: Camera, settings: &'a Settings, picture_size: UVec2) -> Self {
        Self { camera, settings, picture_size, sample: 0, taa_jitter: Vec2::ZERO, as_numbers: false }
    }
}

impl<'a> Frame<'a> {
    pub fn begin<'gpu: 'a>(recorder: &mut Recorder<'gpu>, stage: &'a Stage, request: FrameRequest) -> Result<Self> {
        let FrameRequest { camera, picture_size, sample, .. } = request;
        let gpu = recorder.gpu;
        let settings = applied_settings(gpu, stage, request.settings);
        let size = picture_size * if settings.aa == AntiAliasing::Ssaa { 2 } else { 1 };
        ensure_fits(gpu, size)?;

        let jitter = match settings.aa {
            AntiAliasing::Auto | AntiAliasing::Taa if sample > 0 => Some(jitter::jitter(sample, settings.samples)),
            AntiAliasing::Taa => Some(request.taa_jitter),
            _ => None,
        };
        let projection = Projection::new(camera, size, jitter.unwrap_or(Vec2::ZERO));
        // Given a bias, lavapipe's anisotropic filter (Mesa 22) reads stray texels where two levels meet.
        let may_bias = settings.anisotropy == 1 || !gpu.is_software();
        let switches = ViewSwitches {
            supersampled: jitter.is_some(),
            finer_texels: jitter.is_some() && may_bias,
            fog: settings.fog > 0.0,
            as_numbers: request.as_numbers,
        };
        let group = ViewUniform::new(stage, &projection, &settings, sample).bind(recorder, stage);
        Ok(Self { gpu, stage, settings, camera, projection, picture_size, sample, switches, group })
    }

    pub fn path(&self) -> &'static Path {
        row_of(self.settings.path)
    }

    /// Of the targets that objects are drawn into.
    pub fn samples_per_pixel(&self) -> u32 {
        if self.settings.aa == AntiAliasing::Msaa { 4 } else { 1 }
    }

    /// A view of the G-buffer writes one on any path.
    pub fn writes_gbuffer(&self) -> bool {
        self.path().first_pass == FirstPass::GBuffer || self.settings.view.shows_gbuffer()
    }

    /// Whether its ambient light is shadowed by maps, in place of what the screen shows.
    pub fn samples_sky(&self) -> bool {
        self.sample > 0 && shadows_sky(self.stage, self.projection.eye, &self.settings)
    }

    pub fn has_screen_space_ao(&self) -> bool {
        self.settings.ao && !self.samples_sky()
    }

    pub fn has_screen_terms(&self) -> bool {
        self.has_screen_space_ao() || self.settings.shadow_mask || self.settings.view.shows_shade()
    }

    pub fn has_depth_before_lighting(&self) -> bool {
        self.writes_gbuffer() || self.path().has_prepass(&self.settings) || self.has_screen_terms()
    }
}

pub fn ensure_fits(gpu: &Gpu, size: UVec2) -> Result<()> {
    let limit = gpu.device.limits().max_texture_dimension_2d;
    if size.max_element() > limit {
        let message = format!("a {}x{} picture is past the adapter's limit of {limit} a side", size.x, size.y);
        return Err(ErrorKind::TooLarge.because(message));
    }
    Ok(())
}
