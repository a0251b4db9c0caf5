use std::io::Cursor;

use anyhow::{Context, Result, ensure};
use glam::UVec2;
use image::{DynamicImage, ImageReader, Limits};

use super::mipmaps;
use crate::scene::material::{Encoding, Image, ImageLevel};

/// Enough for 16,384 by 16,384 at 16 bits a channel, or a 16,384-wide float panorama.
const MOST_DECODED_BYTES: u64 = 1 << 31;

/// Decodes by content, because names and MIME types are often wrong.
pub fn decode(bytes: &[u8]) -> Result<DynamicImage> {
    let mut reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format()?;
    let mut limits = Limits::default();
    limits.max_alloc = Some(MOST_DECODED_BYTES);
    reader.limits(limits);
    let image = reader.decode().context("the image cannot be decoded")?;
    ensure!(image.width() > 0 && image.height() > 0, "the image has no pixels");
    Ok(image)
}

pub fn decode_texture(bytes: &[u8], encoding: Encoding) -> Result<Image> {
    let decoded = decode(bytes)?.into_rgba8();
    let size = UVec2::from(decoded.dimensions());
    Ok(mipmaps::build(ImageLevel { size, texels: bytemuck::cast_slice(&decoded).to_vec() }, encoding))
}
