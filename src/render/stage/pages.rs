//! Packs many pieces into a few buffers. A binding has a greatest size, so one buffer may not do.

use anyhow::Result;
use wgpu::BufferUsages;

use crate::gpu::{Buffer, Gpu};

/// Drivers find room for this much more readily than for a whole scene at once.
const LARGEST_PAGE_BYTES: u64 = 256 << 20;

/// Where a piece is.
#[derive(Clone, Copy)]
pub struct Place {
    pub page: usize,
    /// In the units that the piece was measured in.
    pub start: u64,
}

/// Lays pieces out, before any buffer is made.
pub struct Packer {
    /// What each page holds so far.
    pub lengths: Vec<u64>,
    capacity: u64,
}

impl Packer {
    pub fn new(gpu: &Gpu, unit_bytes: u64) -> Self {
        let page_bytes = gpu.largest_buffer(BufferUsages::STORAGE).min(LARGEST_PAGE_BYTES);
        Self { lengths: Vec::new(), capacity: page_bytes / unit_bytes }
    }

    /// A piece that is larger than a page gets one to itself.
    pub fn add(&mut self, length: u64) -> Place {
        if self.lengths.last().is_none_or(|last| last + length > self.capacity) {
            self.lengths.push(0);
        }
        let page = self.lengths.len() - 1;
        let start = self.lengths[page];
        self.lengths[page] += length;
        Place { page, start }
    }
}

/// Shaders may read it too, unless it is too large for that.
pub fn create_page(gpu: &Gpu, usage: BufferUsages, bytes: u64) -> Result<Buffer> {
    let is_bindable = bytes <= gpu.largest_buffer(BufferUsages::STORAGE);
    gpu.buffer("a mesh", if is_bindable { usage | BufferUsages::STORAGE } else { usage }, bytes)
}
