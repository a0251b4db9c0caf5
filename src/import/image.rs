use std::io::Cursor;

use anyhow::{Context, Result, ensure};
use glam::UVec2;
use image::{DynamicImage, ImageDecoder, ImageReader};

use super::{basis, budget::Budget, ktx, mipmaps};
use crate::scene::texture::{Encoding, Image, ImageLevel, Texels};

const LONGEST_SIDE: u32 = 32_768;
const UNDECODABLE: &str = "the image cannot be decoded";

/// Decodes by content, because names and MIME types are often wrong.
pub fn decode(bytes: &[u8], budget: &Budget) -> Result<DynamicImage> {
    if bytes.starts_with(ktx::SIGNATURE) {
        return ktx::decode(bytes, budget);
    }
    let mut reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format()?;
    reader.no_limits();
    let decoder = reader.into_decoder().context(UNDECODABLE)?;
    admit(decoder.dimensions().into(), decoder.color_type().bytes_per_pixel().into(), budget)?;
    DynamicImage::from_decoder(decoder).context(UNDECODABLE)
}

pub fn admit(size: UVec2, texel_bytes: usize, budget: &Budget) -> Result<()> {
    ensure!(size.min_element() > 0, "the image has no pixels");
    ensure!(
        size.max_element() <= LONGEST_SIDE,
        "a {}x{} image is past the limit of {LONGEST_SIDE} a side",
        size.x,
        size.y
    );
    // As RGBA with mipmaps it takes over five bytes a texel.
    budget.spend(size.as_u64vec2().element_product(), texel_bytes.max(5))
}

/// With a `cutoff`, each mipmap level keeps the share of texels whose alpha reaches it.
pub fn decode_texture(bytes: &[u8], encoding: Encoding, cutoff: Option<u8>, budget: &Budget) -> Result<Image> {
    let largest = if ktx::is_basis(bytes)? {
        let file = basis::File::open(bytes)?;
        admit(file.size(), 4, budget)?;
        if file.can_stay_compressed() && cutoff.is_none() {
            return Ok(Image { name: String::new(), encoding, texels: Texels::Basis(bytes.to_vec()) });
        }
        file.largest_level()?
    } else {
        let decoded = decode(bytes, budget)?.into_rgba8();
        let size = decoded.dimensions().into();
        ImageLevel { size, texels: bytemuck::cast_slice_box(decoded.into_raw().into_boxed_slice()).into_vec() }
    };
    let mut image = mipmaps::build(largest, encoding);
    if let (Some(cutoff), Texels::Plain(levels)) = (cutoff, &mut image.texels) {
        mipmaps::keep_coverage(levels, cutoff);
    }
    Ok(image)
}

/// Stands for a texture that cannot be read: a chequer that nobody takes for the real colour, or a flat normal.
pub fn placeholder(encoding: Encoding) -> Image {
    let colors =
        if encoding == Encoding::Srgb { [[255, 0, 255, 255], [40, 40, 40, 255]] } else { [[128, 128, 255, 255]; 2] };
    let texels = (0..64 * 64).map(|texel| colors[(texel / 8 + texel / 512) % 2]).collect();
    mipmaps::build(ImageLevel { size: UVec2::splat(64), texels }, encoding)
}
