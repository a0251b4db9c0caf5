use std::sync::Arc;

use anyhow::Result;
use bytemuck::NoUninit;
use wgpu::BufferUsages;

use super::Gpu;
use crate::error::ErrorKind;

/// No binding may be empty, nor smaller than one element of a shader's array.
const SMALLEST_BYTES: u64 = 256;

/// Clones share the memory.
#[derive(Clone, PartialEq)]
pub struct Buffer {
    pub(super) shared: Arc<wgpu::Buffer>,
}

impl Buffer {
    pub fn raw(&self) -> &wgpu::Buffer {
        &self.shared
    }

    pub fn bytes(&self) -> u64 {
        self.shared.size()
    }

    /// It lands before the commands of the next submission.
    pub fn write<T: NoUninit>(&self, gpu: &Gpu, offset: u64, data: &[T]) {
        if !data.is_empty() {
            gpu.queue.write_buffer(&self.shared, offset, bytemuck::cast_slice(data));
        }
    }
}

pub(super) fn ensure_within(label: &str, bytes: u64, limit: u64) -> Result<()> {
    if bytes > limit {
        let message = format!("{label} would take {} MiB, and the adapter's limit is {} MiB", bytes >> 20, limit >> 20);
        return Err(ErrorKind::TooLarge.because(message));
    }
    Ok(())
}

impl Gpu {
    /// Holds zeros. `label` says what it is for, in the message when it is too large.
    pub(crate) fn buffer(&self, label: &str, usage: BufferUsages, bytes: u64) -> Result<Buffer> {
        ensure_within(label, bytes, self.largest_buffer(usage))?;
        Ok(self.unchecked_buffer(label, usage, bytes))
    }

    /// For a size that is known to be within the limits.
    pub(crate) fn unchecked_buffer(&self, label: &str, usage: BufferUsages, bytes: u64) -> Buffer {
        self.count_creation("buffer", label);
        let descriptor = wgpu::BufferDescriptor {
            label: Some(label),
            size: bytes.max(SMALLEST_BYTES),
            usage: usage | BufferUsages::COPY_DST,
            mapped_at_creation: false,
        };
        Buffer { shared: Arc::new(self.device.create_buffer(&descriptor)) }
    }

    pub(crate) fn largest_buffer(&self, usage: BufferUsages) -> u64 {
        let limits = self.device.limits();
        if usage.contains(BufferUsages::STORAGE) {
            limits.max_buffer_size.min(limits.max_storage_buffer_binding_size)
        } else {
            limits.max_buffer_size
        }
    }
}
