//! A buffer of equal rows that stays on the GPU. Only the rows that change are uploaded.

use anyhow::Result;
use bytemuck::Pod;
use wgpu::BufferUsages;

use super::{
    Gpu,
    buffer::Buffer,
    uniforms::{UNIFORM_ALIGNMENT, Uniform},
};

/// Each upload has a fixed cost, so a gap of up to this is sent along with the rows on either side.
const WIDEST_GAP_BYTES: usize = 1 << 14;

pub struct Rows<T> {
    pub buffer: Buffer,
    /// What the buffer holds once the changes are uploaded.
    rows: Vec<T>,
    changed: Vec<usize>,
}

impl<T: Pod> Rows<T> {
    /// They start as zeros.
    pub fn new(gpu: &Gpu, label: &str, usage: BufferUsages, count: usize) -> Result<Self> {
        let buffer = gpu.buffer(label, usage, (count * size_of::<T>()) as u64)?;
        Ok(Self { buffer, rows: vec![T::zeroed(); count], changed: Vec::new() })
    }

    pub fn set(&mut self, row: usize, value: T) {
        if bytemuck::bytes_of(&self.rows[row]) != bytemuck::bytes_of(&value) {
            self.rows[row] = value;
            self.changed.push(row);
        }
    }

    pub fn upload_changes(&mut self, gpu: &Gpu) {
        self.changed.sort_unstable();
        for run in self.changed.chunk_by(|row, next| (next - row) * size_of::<T>() <= WIDEST_GAP_BYTES) {
            let (first, last) = (run[0], run[run.len() - 1]);
            self.buffer.write(gpu, (first * size_of::<T>()) as u64, &self.rows[first..=last]);
        }
        self.changed = Vec::new();
    }

    /// One row, for a draw or a dispatch that reads no other.
    pub fn as_uniform(&self, row: usize) -> Uniform {
        const { assert!(size_of::<T>().is_multiple_of(UNIFORM_ALIGNMENT)) };
        Uniform { buffer: self.buffer.clone(), offset: (row * size_of::<T>()) as u32, bytes: size_of::<T>() as u64 }
    }
}
