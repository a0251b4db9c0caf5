//! KTX2 files with Basis Universal texels.

use anyhow::{Result, anyhow};
use basisu::{DecodeFlags, Transcoder};
use glam::UVec2;

use crate::scene::texture::ImageLevel;

pub use basisu::TargetFormat;

pub struct File<'a>(Transcoder<'a>);

fn damaged(error: basisu::Error) -> anyhow::Error {
    anyhow!("the KTX2 image cannot be decoded: {error:?}")
}

impl<'a> File<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self> {
        Transcoder::new(bytes).map(Self).map_err(damaged)
    }

    pub fn size(&self) -> UVec2 {
        self.0.base_dimensions().into()
    }

    /// Blocks need whole rows, and mipmaps cannot be made from them.
    pub fn can_stay_compressed(&self) -> bool {
        self.size() % 4 == UVec2::ZERO && self.0.level_count() == self.size().max_element().ilog2() + 1
    }

    pub fn levels(&self, format: TargetFormat) -> Result<Vec<Vec<u8>>> {
        (0..self.0.level_count())
            .map(|level| self.0.transcode(level, format, DecodeFlags::NONE).map_err(damaged))
            .collect()
    }

    pub fn largest_level(&self) -> Result<ImageLevel> {
        let bytes = self.0.transcode(0, TargetFormat::Rgba32, DecodeFlags::NONE).map_err(damaged)?;
        Ok(ImageLevel { size: self.size(), texels: bytes.as_chunks().0.to_vec() })
    }
}
