//! Pictures as a display shows them, and PNG.

use anyhow::Result;
use glam::UVec2;
use png::ColorType;

use super::tiles::draw_in_tiles;
use crate::{
    error::Error,
    gpu::Gpu,
    render::{Stage, ViewTarget},
    scene::{camera::Camera, settings::Settings},
};

/// Eight-bit sRGB with straight alpha, row by row from the top.
pub struct Picture {
    pub size: UVec2,
    pub pixels: Vec<[u8; 4]>,
}

impl Picture {
    /// The best that the settings allow, of the stage as it stands.
    pub fn draw(gpu: &Gpu, stage: &Stage, camera: Camera, settings: &Settings) -> Result<Self, Error> {
        let pixels = draw_in_tiles(gpu, stage, camera, settings, ViewTarget::new, |target| target.read_picture(gpu))?;
        Ok(Self { size: settings.size, pixels })
    }

    /// The last frame that was drawn into the target.
    #[doc(hidden)]
    pub fn of(gpu: &Gpu, target: &ViewTarget) -> Result<Self> {
        Ok(Self { size: target.size(), pixels: target.read_picture(gpu)? })
    }

    pub fn png(&self, has_alpha: bool) -> Result<Vec<u8>> {
        if has_alpha {
            return png(self.pixels.as_flattened(), self.size, ColorType::Rgba);
        }
        let colors: Vec<_> = self.pixels.iter().map(|&[red, green, blue, _]| [red, green, blue]).collect();
        png(colors.as_flattened(), self.size, ColorType::Rgb)
    }
}

/// Eight bits a channel, marked as sRGB.
pub fn png(pixels: &[u8], size: UVec2, color: ColorType) -> Result<Vec<u8>> {
    let mut encoded = Vec::new();
    let mut encoder = png::Encoder::new(&mut encoded, size.x, size.y);
    encoder.set_color(color);
    encoder.set_compression(png::Compression::Fast);
    encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(pixels)?;
    writer.finish()?;
    Ok(encoded)
}
