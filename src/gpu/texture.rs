use std::{
    ops::Range,
    sync::{Arc, OnceLock},
};

use anyhow::Result;
use glam::UVec2;
use wgpu::{TextureFormat, TextureUsages, TextureViewDimension};

use super::Gpu;

const TARGET_USAGE: TextureUsages = TextureUsages::RENDER_ATTACHMENT.union(TextureUsages::COPY_SRC);

/// A texture, and a view of all or part of it. Clones share both.
#[derive(Clone)]
pub struct Texture {
    pub(super) shared: Arc<SharedTexture>,
}

pub(super) struct SharedTexture {
    view: wgpu::TextureView,
    /// The mipmap levels that the view shows.
    levels: Range<u32>,
    /// Made once, so that the bind groups that hold them last.
    level_views: OnceLock<Vec<Texture>>,
}

impl PartialEq for Texture {
    fn eq(&self, other: &Self) -> bool {
        self.view() == other.view()
    }
}

impl Texture {
    /// Something to draw into, sample and read back.
    pub fn target(gpu: &Gpu, label: &str, size: UVec2, format: TextureFormat) -> Self {
        Self::mipmapped_target(gpu, label, size, 1, format)
    }

    pub(super) fn mipmapped_target(gpu: &Gpu, label: &str, size: UVec2, levels: u32, format: TextureFormat) -> Self {
        Self::new(gpu, &descriptor(label, extent(size, 1), levels, format, TARGET_USAGE))
    }

    pub(super) fn multisampled_target(
        gpu: &Gpu,
        label: &str,
        size: UVec2,
        samples: u32,
        format: TextureFormat,
    ) -> Self {
        let plain = descriptor(label, extent(size, 1), 1, format, TextureUsages::RENDER_ATTACHMENT);
        Self::new(gpu, &wgpu::TextureDescriptor { sample_count: samples, ..plain })
    }

    pub fn array_target(gpu: &Gpu, label: &str, size: UVec2, layers: u32, levels: u32, format: TextureFormat) -> Self {
        let descriptor = descriptor(label, extent(size, layers), levels, format, TARGET_USAGE);
        Self::new(gpu, &descriptor).seen_as(TextureViewDimension::D2Array)
    }

    pub fn cube_target(gpu: &Gpu, label: &str, side: u32, levels: u32, format: TextureFormat) -> Self {
        Self::array_target(gpu, label, UVec2::splat(side), 6, levels, format).seen_as(TextureViewDimension::Cube)
    }

    /// `levels` holds the texels of each mipmap level, starting with the one of this `size`.
    pub fn from_levels(gpu: &Gpu, label: &str, size: UVec2, format: TextureFormat, levels: &[&[u8]]) -> Self {
        let texture = Self::writable(gpu, label, size, levels.len() as u32, format, TextureUsages::empty());
        for (level, texels) in (0u32..).zip(levels) {
            texture.write(gpu, level, UVec2::ZERO, (size >> level).max(UVec2::ONE), texels);
        }
        texture
    }

    pub(super) fn writable(
        gpu: &Gpu,
        label: &str,
        size: UVec2,
        levels: u32,
        format: TextureFormat,
        usage: TextureUsages,
    ) -> Self {
        Self::new(gpu, &descriptor(label, extent(size, 1), levels, format, usage | TextureUsages::COPY_DST))
    }

    fn new(gpu: &Gpu, descriptor: &wgpu::TextureDescriptor) -> Self {
        gpu.count_creation("texture", descriptor.label.unwrap_or_default());
        let texture = gpu.device.create_texture(descriptor);
        Self::of_view(texture.create_view(&Default::default()), 0..descriptor.mip_level_count)
    }

    fn of_view(view: wgpu::TextureView, levels: Range<u32>) -> Self {
        Self { shared: Arc::new(SharedTexture { view, levels, level_views: OnceLock::new() }) }
    }

    pub fn view(&self) -> &wgpu::TextureView {
        &self.shared.view
    }

    fn raw(&self) -> &wgpu::Texture {
        self.view().texture()
    }

    pub fn seen_as(&self, dimension: TextureViewDimension) -> Self {
        let descriptor = wgpu::TextureViewDescriptor { dimension: Some(dimension), ..Default::default() };
        Self::of_view(self.raw().create_view(&descriptor), 0..self.raw().mip_level_count())
    }

    /// One mipmap level of a flat texture.
    pub fn level(&self, level: u32) -> &Self {
        let all_levels = || (0..self.level_count()).map(|level| self.slice(0, level)).collect();
        &self.shared.level_views.get_or_init(all_levels)[level as usize]
    }

    /// A new view of one level of one layer or face.
    pub fn slice(&self, layer: u32, level: u32) -> Self {
        self.part(TextureViewDimension::D2, layer, level)
    }

    /// A new view of one level of a cube map, to sample.
    pub fn cube_level(&self, level: u32) -> Self {
        self.part(TextureViewDimension::Cube, 0, level)
    }

    fn part(&self, dimension: TextureViewDimension, base_array_layer: u32, base_mip_level: u32) -> Self {
        let descriptor = wgpu::TextureViewDescriptor {
            dimension: Some(dimension),
            base_array_layer,
            base_mip_level,
            mip_level_count: Some(1),
            ..Default::default()
        };
        Self::of_view(self.raw().create_view(&descriptor), base_mip_level..base_mip_level + 1)
    }

    /// Of the view's first level.
    pub fn size(&self) -> UVec2 {
        (UVec2::new(self.raw().width(), self.raw().height()) >> self.shared.levels.start).max(UVec2::ONE)
    }

    pub fn format(&self) -> TextureFormat {
        self.raw().format()
    }

    pub fn samples(&self) -> u32 {
        self.raw().sample_count()
    }

    pub fn level_count(&self) -> u32 {
        self.shared.levels.len() as u32
    }

    fn texel_bytes(&self) -> u32 {
        self.format().block_copy_size(None).expect("a format with one aspect")
    }

    pub fn bytes(&self) -> u64 {
        let mut bytes = 0;
        for level in self.shared.levels.clone() {
            let size = self.raw().size().mip_level_size(level, wgpu::TextureDimension::D2);
            bytes += self.format().theoretical_memory_footprint(size);
        }
        bytes * u64::from(self.samples())
    }

    pub(super) fn write(&self, gpu: &Gpu, mip_level: u32, first: UVec2, size: UVec2, texels: &[u8]) {
        let size = extent(size, 1).physical_size(self.format());
        let (block_width, _) = self.format().block_dimensions();
        let bytes_per_row = Some(size.width / block_width * self.texel_bytes());
        let place = wgpu::TexelCopyTextureInfo { mip_level, ..self.starting_at(first) };
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row, ..Default::default() };
        gpu.queue.write_texture(place, texels, layout, size);
    }

    fn starting_at(&self, UVec2 { x, y }: UVec2) -> wgpu::TexelCopyTextureInfo<'_> {
        wgpu::TexelCopyTextureInfo { origin: wgpu::Origin3d { x, y, z: 0 }, ..self.raw().as_image_copy() }
    }

    /// Waits for the device and returns the texels, row by row from the top. `T` is one texel.
    pub fn read<T: bytemuck::Pod>(&self, gpu: &Gpu) -> Result<Vec<T>> {
        self.read_part(gpu, UVec2::ZERO, self.size())
    }

    pub fn read_texel<T: bytemuck::Pod>(&self, gpu: &Gpu, place: UVec2) -> Result<T> {
        // Depth can only be copied whole.
        if self.format().is_depth_stencil_format() {
            return Ok(self.read(gpu)?[(place.y * self.size().x + place.x) as usize]);
        }
        Ok(self.read_part(gpu, place, UVec2::ONE)?[0])
    }

    fn read_part<T: bytemuck::Pod>(&self, gpu: &Gpu, first: UVec2, size: UVec2) -> Result<Vec<T>> {
        assert_eq!(size_of::<T>() as u32, self.texel_bytes());
        let row_bytes = size.x * self.texel_bytes();
        let padded_row_bytes = row_bytes.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let bytes = u64::from(padded_row_bytes) * u64::from(size.y);
        let buffer = gpu.buffer("the picture", wgpu::BufferUsages::MAP_READ, bytes)?;
        let buffer = buffer.raw();
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(padded_row_bytes), ..Default::default() };
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let destination = wgpu::TexelCopyBufferInfo { buffer, layout };
        encoder.copy_texture_to_buffer(self.starting_at(first), destination, extent(size, 1));
        encoder.map_buffer_on_submit(buffer, wgpu::MapMode::Read, .., |_| ());
        gpu.submit(Some(encoder.finish()));
        gpu.wait_until_idle()?;
        let mapped = buffer.get_mapped_range(..)?;
        let rows = mapped.chunks(padded_row_bytes as usize).take(size.y as usize).map(|row| &row[..row_bytes as usize]);
        Ok(rows.flat_map(|row| row.chunks(size_of::<T>())).map(bytemuck::pod_read_unaligned).collect())
    }
}

fn extent(size: UVec2, layers: u32) -> wgpu::Extent3d {
    wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: layers }
}

fn descriptor(
    label: &str,
    size: wgpu::Extent3d,
    mip_level_count: u32,
    format: TextureFormat,
    usage: TextureUsages,
) -> wgpu::TextureDescriptor<'_> {
    let (dimension, usage) = (wgpu::TextureDimension::D2, usage | TextureUsages::TEXTURE_BINDING);
    wgpu::TextureDescriptor {
        label: Some(label),
        size,
        mip_level_count,
        sample_count: 1,
        dimension,
        format,
        usage,
        view_formats: &[],
    }
}
