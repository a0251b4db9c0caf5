//! KTX2 files with plain texels. `basis.rs` has the compressed kind.

use std::io::Read;

use anyhow::{Context, Result, bail, ensure};
use glam::UVec2;
use half::f16;
use image::{DynamicImage, ImageBuffer};
use ktx2::{ColorModel, Format, SupercompressionScheme};

use super::{budget::Budget, guard::guarded, image::admit};

pub const SIGNATURE: &[u8] = b"\xabKTX 20";

pub fn open(bytes: &[u8]) -> Result<ktx2::Reader<&[u8]>> {
    guarded(|| ktx2::Reader::new(bytes)).and_then(|read| Ok(read?)).context("the KTX2 image cannot be decoded")
}

pub fn is_basis(bytes: &[u8]) -> Result<bool> {
    Ok(bytes.starts_with(SIGNATURE) && open(bytes)?.header().format.is_none())
}

/// For an image of two channels, where the second is once it has been decoded to RGBA.
pub fn second_of_two_channels(bytes: &[u8]) -> Option<usize> {
    // The channels' numbers in the Khronos Data Format Specification.
    const ETC1S_RRR: u8 = 3;
    const ETC1S_GGG: u8 = 4;
    const UASTC_RRRG: u8 = 5;
    const UASTC_RG: u8 = 6;
    let file = open(bytes).ok()?;
    if file.header().format == Some(Format::R8G8_UNORM) {
        return Some(1);
    }
    let channels: Vec<_> = file.basic_dfd()?.sample_information.iter().map(|sample| sample.channel_type).collect();
    match (file.color_model()?, &channels[..]) {
        (ColorModel::ETC1S, [ETC1S_RRR, ETC1S_GGG]) | (ColorModel::UASTC, [UASTC_RRRG]) => Some(3),
        (ColorModel::UASTC, [UASTC_RG]) => Some(1),
        _ => None,
    }
}

/// The largest level. A cube map's six faces stand one under another.
pub fn decode(bytes: &[u8], budget: &Budget) -> Result<DynamicImage> {
    let file = open(bytes)?;
    let header = file.header();
    let stored = file.levels().next().context("the KTX2 image has no levels")?.data;
    let size = UVec2::new(header.pixel_width, header.pixel_height.saturating_mul(header.face_count));
    let read = |texel_bytes: usize| -> Result<Vec<u8>> {
        admit(size, 2 * texel_bytes, budget)?;
        let length = size.as_u64vec2().element_product() * texel_bytes as u64;
        let mut texels = Vec::new();
        match header.supercompression_scheme {
            None => stored.take(length).read_to_end(&mut texels)?,
            Some(SupercompressionScheme::Zstandard) => {
                ruzstd::StreamingDecoder::new(stored)?.take(length).read_to_end(&mut texels)?
            }
            Some(other) => bail!("KTX2's {other:?} compression is not supported"),
        };
        ensure!(texels.len() as u64 == length, "the KTX2 image is truncated");
        Ok(texels)
    };
    let float_image =
        |channels: Vec<f32>| ImageBuffer::from_raw(size.x, size.y, channels).map(DynamicImage::ImageRgba32F);
    let image = match header.format.context("a Basis Universal image can only be a texture")? {
        Format::R8_UNORM | Format::R8_SRGB => {
            ImageBuffer::from_raw(size.x, size.y, read(1)?).map(DynamicImage::ImageLuma8)
        }
        Format::R8G8_UNORM => {
            let texels = chunks_of::<2>(&read(2)?).flat_map(|[red, green]| [red, green, 0]).collect();
            ImageBuffer::from_raw(size.x, size.y, texels).map(DynamicImage::ImageRgb8)
        }
        Format::R8G8B8_UNORM | Format::R8G8B8_SRGB => {
            ImageBuffer::from_raw(size.x, size.y, read(3)?).map(DynamicImage::ImageRgb8)
        }
        Format::R8G8B8A8_UNORM | Format::R8G8B8A8_SRGB => {
            ImageBuffer::from_raw(size.x, size.y, read(4)?).map(DynamicImage::ImageRgba8)
        }
        Format::R16G16B16A16_SFLOAT => {
            float_image(chunks_of::<2>(&read(8)?).map(f16::from_le_bytes).map(f32::from).collect())
        }
        Format::R32G32B32A32_SFLOAT => float_image(chunks_of::<4>(&read(16)?).map(f32::from_le_bytes).collect()),
        Format::E5B9G9R9_UFLOAT_PACK32 => {
            float_image(chunks_of::<4>(&read(4)?).map(u32::from_le_bytes).flat_map(unpack_rgb9e5).collect())
        }
        other => bail!("KTX2's format {other:?} is not supported"),
    };
    image.context("the KTX2 image is truncated")
}

fn chunks_of<const N: usize>(bytes: &[u8]) -> impl Iterator<Item = [u8; N]> {
    let (chunks, _) = bytes.as_chunks::<N>();
    chunks.iter().copied()
}

/// Three mantissas of 9 bits under a shared exponent of 5.
fn unpack_rgb9e5(texel: u32) -> [f32; 4] {
    // The exponent's bias is 15, and 9 more make each mantissa a fraction.
    let scale = ((texel >> 27) as f32 - 24.0).exp2();
    let channel = |shift: u32| ((texel >> shift) & 511) as f32 * scale;
    [channel(0), channel(9), channel(18), 1.0]
}
