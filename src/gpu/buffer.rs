use anyhow::{Result, ensure};
use bytemuck::NoUninit;
use wgpu::BufferUsages;

use super::Gpu;

/// No binding may be empty, nor smaller than one element of a shader's array.
const SMALLEST_BYTES: u64 = 256;

pub(super) fn ensure_within(label: &str, size: u64, limit: u64) -> Result<()> {
    ensure!(size <= limit, "{label} would take {} MiB, and the adapter's limit is {} MiB", size >> 20, limit >> 20);
    Ok(())
}

impl Gpu {
    pub(super) fn unchecked_buffer(&self, label: &str, usage: BufferUsages, size: u64) -> wgpu::Buffer {
        let usage = usage | BufferUsages::COPY_DST;
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size,
            usage,
            mapped_at_creation: false,
        })
    }

    /// `label` says what the buffer holds, for the message when it is too large.
    pub fn buffer(&self, label: &str, usage: BufferUsages, size: u64) -> Result<wgpu::Buffer> {
        ensure_within(label, size, self.largest_buffer(usage))?;
        Ok(self.unchecked_buffer(label, usage, size.max(SMALLEST_BYTES)))
    }

    pub fn storage<T: NoUninit>(&self, label: &'static str, data: &[T]) -> Result<wgpu::Buffer> {
        GrowingBuffer::new(label, BufferUsages::STORAGE).write(self, data)
    }

    pub fn uniform<T: NoUninit>(&self, value: &T) -> wgpu::Buffer {
        self.filled_buffer(std::any::type_name::<T>(), BufferUsages::UNIFORM, bytemuck::bytes_of(value))
    }

    /// For what is known to be within the limits.
    pub fn filled_buffer(&self, label: &str, usage: BufferUsages, bytes: &[u8]) -> wgpu::Buffer {
        let buffer = self.unchecked_buffer(label, usage, bytes.len() as u64);
        self.queue.write_buffer(&buffer, 0, bytes);
        buffer
    }

    pub fn largest_buffer(&self, usage: BufferUsages) -> u64 {
        let limits = self.device.limits();
        let bindable =
            if usage.contains(BufferUsages::STORAGE) { limits.max_storage_buffer_binding_size } else { u64::MAX };
        limits.max_buffer_size.min(bindable)
    }
}

/// A buffer for data whose size changes from frame to frame.
pub struct GrowingBuffer {
    label: &'static str,
    usage: BufferUsages,
    buffer: Option<wgpu::Buffer>,
}

impl GrowingBuffer {
    pub fn new(label: &'static str, usage: BufferUsages) -> Self {
        Self { label, usage, buffer: None }
    }

    /// A buffer of at least `size` bytes. Its contents are lost when it has to grow.
    pub fn reserve(&mut self, gpu: &Gpu, size: u64) -> Result<wgpu::Buffer> {
        self.reserve_up_to(gpu, size, gpu.largest_buffer(self.usage))
    }

    /// The room that it leaves for growing stops at `most` bytes.
    pub fn reserve_up_to(&mut self, gpu: &Gpu, size: u64, most: u64) -> Result<wgpu::Buffer> {
        if let Some(buffer) = self.buffer.as_ref().filter(|buffer| buffer.size() >= size) {
            return Ok(buffer.clone());
        }
        let with_room = (self.bytes() * 2).min(most).max(size);
        Ok(self.buffer.insert(gpu.buffer(self.label, self.usage, with_room)?).clone())
    }

    pub fn write<T: NoUninit>(&mut self, gpu: &Gpu, data: &[T]) -> Result<wgpu::Buffer> {
        let buffer = self.reserve(gpu, size_of_val(data) as u64)?;
        gpu.queue.write_buffer(&buffer, 0, bytemuck::cast_slice(data));
        Ok(buffer)
    }

    pub fn bytes(&self) -> u64 {
        self.buffer.as_ref().map_or(0, wgpu::Buffer::size)
    }
}
