//! Records in a texture, for shaders in which neighbouring pixels read different ones. See lib/table.wgsl.

use anyhow::Result;
use bytemuck::Pod;
use glam::{UVec2, UVec4};
use wgpu::{TextureFormat, TextureUsages};

use super::{Gpu, buffer::ensure_within, texture::Texture};

pub(super) const TABLE_FORMAT: TextureFormat = TextureFormat::Rgba32Uint;
/// In texels. A table of less than one row is narrower.
pub const TABLE_WIDTH: u32 = 4096;
const LEAST_TEXELS: usize = 64;

/// It stays on the GPU, and only the rows of texels that change are uploaded.
pub struct Table {
    label: &'static str,
    pub texture: Texture,
    /// What the texture holds, up to the end of the last row that was written.
    texels: Vec<UVec4>,
}

impl Table {
    /// `label` says what it holds, for the message when it is too large.
    pub fn new(gpu: &Gpu, label: &'static str) -> Self {
        Self { label, texture: texture_for(gpu, label, LEAST_TEXELS), texels: Vec::new() }
    }

    /// The parts go one after another. Each is whole texels.
    pub fn write(&mut self, gpu: &Gpu, parts: &[&[UVec4]]) -> Result<()> {
        let count = parts.iter().map(|part| part.len()).sum();
        self.reserve(gpu, count)?;
        let width = self.texture.size().x as usize;
        self.texels.resize(self.texels.len().max(count.next_multiple_of(width)), UVec4::ZERO);

        let mut changed = None;
        let mut start = 0;
        for new in parts.iter().flat_map(|part| part.chunks(width)) {
            let end = start + new.len();
            if self.texels[start..end] != *new {
                self.texels[start..end].copy_from_slice(new);
                changed.get_or_insert(start..end).end = end;
            }
            start = end;
        }
        if let Some(changed) = changed {
            let rows = changed.start / width..changed.end.div_ceil(width);
            let texels = bytemuck::cast_slice(&self.texels[rows.start * width..rows.end * width]);
            let first = UVec2::new(0, rows.start as u32);
            self.texture.write(gpu, 0, first, UVec2::new(width as u32, rows.len() as u32), texels);
        }
        Ok(())
    }

    /// One of the records that the table starts with.
    pub fn record<T: Pod>(&self, index: usize) -> &T {
        let texels = size_of::<T>() / size_of::<UVec4>();
        bytemuck::from_bytes(bytemuck::cast_slice(&self.texels[index * texels..][..texels]))
    }

    /// If it has to grow, it holds zeros again.
    fn reserve(&mut self, gpu: &Gpu, texels: usize) -> Result<()> {
        let capacity = self.texture.size().element_product() as usize;
        if texels > capacity {
            let most = gpu.device.limits().max_texture_dimension_2d as usize * TABLE_WIDTH as usize;
            let bytes = |texels: usize| (texels * size_of::<UVec4>()) as u64;
            ensure_within(self.label, bytes(texels), bytes(most))?;
            self.texture = texture_for(gpu, self.label, (2 * capacity).min(most).max(texels));
            self.texels.clear();
        }
        Ok(())
    }
}

fn texture_for(gpu: &Gpu, label: &str, texels: usize) -> Texture {
    let width = (texels as u32).next_power_of_two().min(TABLE_WIDTH);
    let size = UVec2::new(width, (texels as u32).div_ceil(width));
    Texture::writable(gpu, label, size, 1, TABLE_FORMAT, TextureUsages::STORAGE_BINDING)
}
