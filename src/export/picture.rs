use std::io::Cursor;

use anyhow::Result;
use glam::UVec2;
use image::{ColorType, ImageFormat};

use super::tiles::draw_in_tiles;
use crate::{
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
    pub fn draw(gpu: &Gpu, stage: &Stage, camera: Camera, settings: &Settings) -> Result<Self> {
        let pixels = draw_in_tiles(gpu, stage, camera, settings, ViewTarget::new, |target| target.read_picture(gpu))?;
        Ok(Self { size: settings.size, pixels })
    }

    /// The last frame that was drawn into the target.
    pub fn of(gpu: &Gpu, target: &ViewTarget) -> Result<Self> {
        Ok(Self { size: target.size(), pixels: target.read_picture(gpu)? })
    }

    pub fn png(&self, has_alpha: bool) -> Result<Vec<u8>> {
        if has_alpha {
            return encode(self.pixels.as_flattened(), self.size, ColorType::Rgba8, ImageFormat::Png);
        }
        let colors: Vec<_> = self.pixels.iter().map(|&[red, green, blue, _]| [red, green, blue]).collect();
        encode(colors.as_flattened(), self.size, ColorType::Rgb8, ImageFormat::Png)
    }
}

pub fn encode(pixels: &[u8], size: UVec2, color: ColorType, format: ImageFormat) -> Result<Vec<u8>> {
    let mut encoded = Cursor::new(Vec::new());
    image::write_buffer_with_format(&mut encoded, pixels, size.x, size.y, color, format)?;
    Ok(encoded.into_inner())
}
