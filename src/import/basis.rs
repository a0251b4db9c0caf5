//! KTX2 files with Basis Universal texels.

use anyhow::{Result, anyhow, ensure};
use basisu::{DecodeFlags, Transcoder};
use glam::UVec2;

use super::ktx;
use crate::scene::texture::ImageLevel;

pub use basisu::TargetFormat;

pub struct File<'a> {
    transcoder: Transcoder<'a>,
}

fn damaged(error: basisu::Error) -> anyhow::Error {
    anyhow!("the KTX2 image cannot be decoded: {error:?}")
}

/// The transcoder allocates as much as a level says that it unpacks to.
fn ensure_true_lengths(bytes: &[u8]) -> Result<()> {
    /// Of a UASTC block of 4x4 texels. An ETC1S block is smaller.
    const BLOCK_BYTES: u64 = 16;
    let file = ktx::open(bytes)?;
    let header = file.header();
    ensure!(header.layer_count <= 1 && header.face_count == 1, "a Basis Universal array or cube map is not a texture");
    let size = UVec2::new(header.pixel_width, header.pixel_height);
    for (index, level) in (0..).zip(file.levels()) {
        let blocks = size.map(|side| side.unbounded_shr(index).div_ceil(4).max(1)).as_u64vec2().element_product();
        let claimed = level.uncompressed_byte_length;
        let most = blocks.saturating_mul(BLOCK_BYTES);
        ensure!(claimed <= most, "level {index} of the KTX2 image claims {claimed} bytes, and its size needs {most}");
    }
    Ok(())
}

impl<'a> File<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self> {
        ensure_true_lengths(bytes)?;
        Ok(Self { transcoder: Transcoder::new(bytes).map_err(damaged)? })
    }

    pub fn has_alpha(&self) -> bool {
        self.transcoder.has_alpha()
    }

    pub fn size(&self) -> UVec2 {
        self.transcoder.base_dimensions().into()
    }

    /// The sides must be whole 4x4 blocks, and the file must hold every mip level, since none can be made from blocks.
    pub fn can_stay_compressed(&self) -> bool {
        self.size() % 4 == UVec2::ZERO && self.transcoder.level_count() == self.size().max_element().ilog2() + 1
    }

    pub fn levels(&self, format: TargetFormat) -> Result<Vec<Vec<u8>>> {
        (0..self.transcoder.level_count())
            .map(|level| self.transcoder.transcode(level, format, DecodeFlags::NONE).map_err(damaged))
            .collect()
    }

    pub fn largest_level(&self) -> Result<ImageLevel> {
        let bytes = self.transcoder.transcode(0, TargetFormat::Rgba32, DecodeFlags::NONE).map_err(damaged)?;
        Ok(ImageLevel { size: self.size(), texels: bytes.as_chunks().0.to_vec() })
    }
}
