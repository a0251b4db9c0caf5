//! A view, and all that it keeps on the GPU from one frame to the next.

use anyhow::{Context, Result};
use glam::{UVec2, Vec4};
use half::f16;
use wgpu::TextureFormat;

use super::{
    blit::{PICTURE_FORMAT, RADIANCE_FORMAT},
    passes::{accumulate::RunningMean, deferred::GBuffer, scene_targets::SceneTargets, taa::TaaHistory},
    shadows::{ShadowCounts, cache::ShadowCache},
    stage::Stage,
    view::{Frame, ensure_fits},
};
use crate::{
    gpu::{Gpu, Pool, Recorder, Texture},
    scene::{
        camera::Camera,
        settings::{AntiAliasing, Settings},
    },
};

/// A picture to draw: the window's, a headless one, or any other.
pub struct View<'a> {
    pub camera: Camera,
    pub settings: &'a Settings,
    pub target: &'a mut ViewTarget,
}

pub struct ViewTarget {
    pub(super) pictures: Pictures,
    /// What the passes use within a frame.
    pub(super) pool: Pool,
    pub(super) history: History,
    /// `None` before the first frame.
    pub(super) outputs: Option<Outputs>,
    last_settings: Option<Settings>,
}

/// What a frame is drawn for.
pub(super) struct Pictures {
    pub picture: Texture,
    pub thumbnails: Option<[Texture; 4]>,
}

/// What outlives a frame. The frame hands each field to the one module that uses it.
#[derive(Default)]
pub(super) struct History {
    pub shadows: ShadowCache,
    pub taa: Option<TaaHistory>,
    pub mean_radiance: RunningMean,
    pub mean_unlit_share: RunningMean,
    /// The version of the pose that it last deformed the stage's meshes for.
    deformed_pose: Option<u64>,
}

/// The last frame's textures, to be looked at or read back. They have one sample a pixel.
pub(super) struct Outputs {
    /// The light as it went into the tone map. After a view that ends early, RT3.
    pub radiance: Texture,
    pub rt3: Texture,
    pub depth: Texture,
    pub gbuffer: Option<GBuffer>,
    pub screen_terms: Option<Texture>,
}

impl History {
    pub fn forget_what_is_unused(&mut self, frame: &Frame) {
        if frame.sample == 0 {
            self.mean_radiance = RunningMean::default();
            self.mean_unlit_share = RunningMean::default();
        }
        if frame.sample > 0 || frame.settings.aa != AntiAliasing::Taa {
            self.taa = None;
        }
    }

    /// Each target does this once for each pose, so that two views of one moment are both charged for it.
    pub fn deform_once(&mut self, recorder: &mut Recorder, stage: &Stage) {
        if self.deformed_pose != Some(stage.versions.pose) {
            self.deformed_pose = Some(stage.versions.pose);
            stage.resident.deformer.deform(recorder);
        }
    }

    fn bytes(&self) -> u64 {
        self.shadows.bytes()
            + self.taa.as_ref().map_or(0, TaaHistory::bytes)
            + self.mean_radiance.bytes()
            + self.mean_unlit_share.bytes()
    }
}

impl Outputs {
    pub fn new(targets: &SceneTargets, gbuffer: Option<GBuffer>) -> Self {
        Self {
            radiance: targets.resolved_radiance.clone(),
            rt3: targets.resolved_radiance.clone(),
            depth: targets.resolved_depth.clone(),
            gbuffer: gbuffer.filter(|gbuffer| gbuffer.normal_flags.samples() == 1),
            screen_terms: None,
        }
    }
}

/// A size of the same shape.
pub fn with_longer_side(size: UVec2, side: u32) -> UVec2 {
    (size.as_u64vec2() * u64::from(side) / u64::from(size.max_element())).as_uvec2().max(UVec2::ONE)
}

impl ViewTarget {
    pub fn new(gpu: &Gpu, size: UVec2) -> Result<Self> {
        Self::of_format(gpu, size, PICTURE_FORMAT)
    }

    /// A view that needs no light leaves its values in the picture as floats, with coverage in alpha.
    pub fn for_numbers(gpu: &Gpu, size: UVec2) -> Result<Self> {
        Self::of_format(gpu, size, TextureFormat::Rgba32Float)
    }

    fn of_format(gpu: &Gpu, size: UVec2, format: TextureFormat) -> Result<Self> {
        ensure_fits(gpu, size)?;
        Ok(Self {
            pictures: Pictures { picture: Texture::target(gpu, "picture", size, format), thumbnails: None },
            pool: Pool::default(),
            history: History::default(),
            outputs: None,
            last_settings: None,
        })
    }

    /// Each frame that writes a G-buffer then also draws [`THUMBNAIL_VIEWS`](super::THUMBNAIL_VIEWS), with this longer side.
    pub fn with_thumbnails(mut self, gpu: &Gpu, side: u32) -> Self {
        let size = with_longer_side(self.size(), side);
        self.pictures.thumbnails = Some([(); 4].map(|()| Texture::target(gpu, "thumbnail", size, PICTURE_FORMAT)));
        self
    }

    pub(super) fn holds_numbers(&self) -> bool {
        self.picture().format() != PICTURE_FORMAT
    }

    /// A feature that has been switched off gives its memory back at once.
    pub(super) fn end_frame(&mut self, settings: &Settings) {
        let has_same_settings = self.last_settings.as_ref() == Some(settings);
        self.pool.end_frame(has_same_settings);
        if !has_same_settings {
            self.last_settings = Some(settings.clone());
        }
    }

    pub fn size(&self) -> UVec2 {
        self.picture().size()
    }

    /// sRGB with straight alpha.
    pub fn picture(&self) -> &Texture {
        &self.pictures.picture
    }

    pub fn thumbnails(&self) -> Option<&[Texture; 4]> {
        self.pictures.thumbnails.as_ref()
    }

    /// Present if the last frame wrote one with one sample a pixel.
    pub fn gbuffer(&self) -> Option<&GBuffer> {
        self.outputs.as_ref()?.gbuffer.as_ref()
    }

    pub fn shadow_counts(&self) -> ShadowCounts {
        self.history.shadows.counts
    }

    pub fn read_picture(&self, gpu: &Gpu) -> Result<Vec<[u8; 4]>> {
        self.picture().read(gpu)
    }

    fn drawn(&self) -> Result<&Outputs> {
        self.outputs.as_ref().context("no frame has been drawn")
    }

    /// Reversed: 0 where no opaque object is.
    pub fn read_depth(&self, gpu: &Gpu) -> Result<Vec<f32>> {
        let depth = &self.drawn()?.depth;
        // Under SSAA, the first of each pixel's samples.
        let step = (depth.size().x / self.size().x) as usize;
        let mut pixels = Vec::new();
        for row in depth.read::<f32>(gpu)?.chunks(depth.size().x as usize).step_by(step) {
            pixels.extend(row.iter().step_by(step));
        }
        Ok(pixels)
    }

    /// Exposed linear radiance, premultiplied by the coverage in `w`. After a G-buffer view, RT3 unlit.
    pub fn read_radiance(&self, gpu: &Gpu) -> Result<Vec<Vec4>> {
        let radiance = &self.drawn()?.radiance;
        if radiance.format() != RADIANCE_FORMAT {
            return radiance.read(gpu);
        }
        Ok(radiance.read::<[f16; 4]>(gpu)?.into_iter().map(|texel| Vec4::from(texel.map(f32::from))).collect())
    }

    pub fn bytes(&self) -> u64 {
        let pictures: u64 = self.thumbnails().into_iter().flatten().chain([self.picture()]).map(Texture::bytes).sum();
        pictures + self.pool.bytes() + self.history.bytes()
    }
}
