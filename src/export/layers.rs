//! Pictures as linear floats, in the named channels of an EXR.

use std::io::Cursor;

use anyhow::{Result, ensure};
use exr::prelude::{AnyChannel, AnyChannels, Encoding, FlatSamples, Image, WritableImage};
use glam::{UVec2, Vec4};

use super::tiles::draw_in_tiles;
use crate::{
    gpu::Gpu,
    render::{Stage, ViewTarget, step_down},
    scene::{
        camera::Camera,
        settings::{Choice, Settings, ViewMode},
    },
};

/// The view that decodes each field, and the EXR channels that its components go to.
const GBUFFER_CHANNELS: [(ViewMode, &[&str]); 7] = [
    (ViewMode::Albedo, &["albedo.R", "albedo.G", "albedo.B"]),
    (ViewMode::Occlusion, &["occlusion.Y"]),
    (ViewMode::Specular, &["specular.R", "specular.G", "specular.B"]),
    (ViewMode::Gloss, &["gloss.Y"]),
    (ViewMode::Normal, &["normal.X", "normal.Y", "normal.Z"]),
    (ViewMode::Emission, &["emission.R", "emission.G", "emission.B"]),
    (ViewMode::Depth, &["Z"]),
];

pub struct Layers {
    pub size: UVec2,
    /// Each one's name, and its samples row by row from the top.
    pub channels: Vec<(&'static str, Vec<f32>)>,
}

impl Layers {
    /// Fails for a view that exists only as display colours.
    pub fn ensure_has_numbers(view: ViewMode) -> Result<()> {
        ensure!(view == ViewMode::Final || view.needs_no_light(), "write the {} view as PNG, not as EXR", view.name());
        Ok(())
    }

    /// The view as R, G, B and A. For the final one, that is exposed radiance, premultiplied by coverage.
    pub fn draw(gpu: &Gpu, stage: &Stage, camera: Camera, settings: &Settings) -> Result<Self> {
        Ok(Self::of_pixels(settings.size, &draw_floats(gpu, stage, camera, settings)?))
    }

    /// The last frame of a final view that was drawn into the target.
    pub fn of(gpu: &Gpu, target: &ViewTarget, settings: &Settings) -> Result<Self> {
        Ok(Self::of_pixels(target.size(), &radiance(gpu, target, settings)?))
    }

    fn of_pixels(size: UVec2, pixels: &[Vec4]) -> Self {
        Self { size, channels: split_channels(&["R", "G", "B", "A"], pixels).collect() }
    }

    /// Each field of RT0 to RT3, decoded, and the distance along the view.
    pub fn add_gbuffer(&mut self, gpu: &Gpu, stage: &Stage, camera: Camera, settings: &Settings) -> Result<()> {
        for (view, names) in GBUFFER_CHANNELS {
            let pixels = draw_floats(gpu, stage, camera, &Settings { view, ..settings.clone() })?;
            self.channels.extend(split_channels(names, &pixels));
        }
        Ok(())
    }

    pub fn exr(self) -> Result<Vec<u8>> {
        let channels =
            self.channels.into_iter().map(|(name, samples)| AnyChannel::new(name, FlatSamples::F32(samples)));
        let size = (self.size.x as usize, self.size.y as usize);
        let image = Image::from_encoded_channels(size, Encoding::SMALL_LOSSLESS, AnyChannels::sort(channels.collect()));
        let mut encoded = Cursor::new(Vec::new());
        image.write().to_buffered(&mut encoded)?;
        Ok(encoded.into_inner())
    }
}

/// The first name takes each pixel's x, the second its y, and so on.
fn split_channels(names: &[&'static str], pixels: &[Vec4]) -> impl Iterator<Item = (&'static str, Vec<f32>)> {
    names.iter().enumerate().map(|(channel, &name)| (name, pixels.iter().map(|pixel| pixel[channel]).collect()))
}

fn draw_floats(gpu: &Gpu, stage: &Stage, camera: Camera, settings: &Settings) -> Result<Vec<Vec4>> {
    Layers::ensure_has_numbers(settings.view)?;
    let (runnable, _) = step_down(gpu, settings);
    ensure!(runnable.view == settings.view, "this adapter cannot hold the G-buffer");
    if settings.view == ViewMode::Final {
        draw_in_tiles(gpu, stage, camera, settings, ViewTarget::new, |target| radiance(gpu, target, settings))
    } else {
        draw_in_tiles(gpu, stage, camera, settings, ViewTarget::for_numbers, |target| target.picture().read(gpu))
    }
}

/// The target's premultiplied radiance, laid over the background.
fn radiance(gpu: &Gpu, target: &ViewTarget, settings: &Settings) -> Result<Vec<Vec4>> {
    let background = settings.background.color();
    Ok(target.read_radiance(gpu)?.into_iter().map(|texel| texel + background * (1.0 - texel.w)).collect())
}
