//! Records in a texture, for shaders in which neighbouring pixels read different ones. See lib/table.wgsl.

use std::borrow::Cow;

use anyhow::Result;
use bytemuck::NoUninit;
use glam::UVec2;
use wgpu::{TextureFormat, TextureUsages};

use super::{Gpu, Texture, buffer::ensure_within};

pub(super) const TABLE_FORMAT: TextureFormat = TextureFormat::Rgba32Uint;
const TEXEL_BYTES: usize = 16;
const ROW_TEXELS: usize = 4096;

impl Gpu {
    /// `label` says what the table holds, for the message when it is too large.
    pub fn table<T: NoUninit>(&self, label: &str, records: &[T]) -> Result<Texture> {
        let most_rows = u64::from(self.device.limits().max_texture_dimension_2d);
        ensure_within(label, size_of_val(records) as u64, most_rows * (ROW_TEXELS * TEXEL_BYTES) as u64)?;
        let mut bytes = Cow::from(bytemuck::cast_slice::<T, u8>(records));
        let texels = bytes.len().div_ceil(TEXEL_BYTES).max(1);
        let size = UVec2::new(texels.min(ROW_TEXELS) as u32, texels.div_ceil(ROW_TEXELS) as u32);
        let whole_rows = size.element_product() as usize * TEXEL_BYTES;
        if bytes.len() < whole_rows {
            bytes.to_mut().resize(whole_rows, 0);
        }
        Ok(Texture::filled(self, label, size, TABLE_FORMAT, TextureUsages::STORAGE_BINDING, &[&bytes]))
    }
}
