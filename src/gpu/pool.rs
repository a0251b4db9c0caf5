//! The textures and buffers that a view's passes use within a frame. They are kept for the next frame, so that it
//! creates nothing, but what they hold is not: a module that needs last frame's pixels owns its textures.

use std::collections::HashMap;

use anyhow::Result;
use bytemuck::NoUninit;
use glam::{UVec2, UVec4};
use wgpu::{BufferUsages, TextureFormat};

use super::{Gpu, buffer::Buffer, table::Table, texture::Texture};

/// Of the memory that a frame uses: how much more is kept for what comes into view now and then.
const SPARE_SHARE: f64 = 0.25;
/// In a small picture, that share would not hold one table.
const LEAST_SPARE_BYTES: u64 = 1 << 20;

/// Names a texture to draw into. Equal targets of one size are the same texture.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Target {
    label: &'static str,
    format: TextureFormat,
    samples: u32,
    levels: u32,
    number: usize,
}

impl Target {
    pub const fn new(label: &'static str, format: TextureFormat) -> Self {
        Self { label, format, samples: 1, levels: 1, number: 0 }
    }

    pub fn with_samples(self, samples: u32) -> Self {
        Self { samples, ..self }
    }

    pub fn with_levels(self, levels: u32) -> Self {
        Self { levels, ..self }
    }

    /// One of several that are in use at once.
    pub fn numbered(self, number: usize) -> Self {
        Self { number, ..self }
    }

    /// A texture of its own, outside any pool.
    pub fn create(self, gpu: &Gpu, size: UVec2) -> Texture {
        match self.samples {
            1 => Texture::mipmapped_target(gpu, self.label, size, self.levels, self.format),
            samples => Texture::multisampled_target(gpu, self.label, size, samples, self.format),
        }
    }
}

/// Names a storage buffer that the GPU fills.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Scratch {
    /// What it holds, for the message when it is too large.
    pub label: &'static str,
    /// The room that it is given for growing stops here.
    pub most_bytes: u64,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key {
    Target(Target, UVec2),
    Scratch(Scratch),
    /// All uploads land before the first pass, so each one in a frame needs memory of its own.
    Upload {
        label: &'static str,
        number: usize,
    },
}

enum Memory {
    Texture(Texture),
    Buffer(Buffer),
    Table(Table),
}

struct Entry {
    memory: Memory,
    /// The frame that last asked for it.
    used_in: u64,
}

impl Entry {
    fn bytes(&self) -> u64 {
        match &self.memory {
            Memory::Texture(texture) | Memory::Table(Table { texture, .. }) => texture.bytes(),
            Memory::Buffer(buffer) => buffer.bytes(),
        }
    }
}

#[derive(Default)]
pub struct Pool {
    entries: HashMap<Key, Entry>,
    frame: u64,
    /// By their label: how many there have been in this frame.
    uploads: HashMap<&'static str, usize>,
}

impl Pool {
    pub(super) fn texture(&mut self, gpu: &Gpu, target: Target, size: UVec2) -> Texture {
        match self.memory(Key::Target(target, size), || Memory::Texture(target.create(gpu, size))) {
            Memory::Texture(texture) => texture.clone(),
            _ => unreachable!("a target is a texture"),
        }
    }

    pub(super) fn scratch(&mut self, gpu: &Gpu, scratch: Scratch, bytes: u64) -> Result<Buffer> {
        self.buffer(gpu, Key::Scratch(scratch), scratch, BufferUsages::STORAGE, bytes)
    }

    pub(super) fn upload<T: NoUninit>(
        &mut self,
        gpu: &Gpu,
        label: &'static str,
        usage: BufferUsages,
        data: &[T],
    ) -> Result<Buffer> {
        let key = self.next_upload(label);
        let buffer = self.buffer(gpu, key, Scratch { label, most_bytes: u64::MAX }, usage, size_of_val(data) as u64)?;
        buffer.write(gpu, 0, data);
        Ok(buffer)
    }

    pub(super) fn upload_table(&mut self, gpu: &Gpu, label: &'static str, parts: &[&[UVec4]]) -> Result<Texture> {
        let key = self.next_upload(label);
        let Memory::Table(table) = self.memory(key, || Memory::Table(Table::new(gpu, label))) else {
            unreachable!("{label} is also a buffer's label");
        };
        table.write(gpu, parts)?;
        Ok(table.texture.clone())
    }

    fn next_upload(&mut self, label: &'static str) -> Key {
        let count = self.uploads.entry(label).or_default();
        *count += 1;
        Key::Upload { label, number: *count }
    }

    fn memory(&mut self, key: Key, create: impl FnOnce() -> Memory) -> &mut Memory {
        let entry = self.entries.entry(key).or_insert_with(|| Entry { memory: create(), used_in: 0 });
        entry.used_in = self.frame;
        &mut entry.memory
    }

    /// It at least doubles when it has to grow, so that it seldom does.
    fn buffer(&mut self, gpu: &Gpu, key: Key, kind: Scratch, usage: BufferUsages, bytes: u64) -> Result<Buffer> {
        let buffer = match self.entries.get(&key).map(|entry| &entry.memory) {
            Some(Memory::Buffer(kept)) if kept.bytes() >= bytes => kept.clone(),
            Some(Memory::Buffer(outgrown)) => {
                let doubled = (2 * outgrown.bytes()).min(kind.most_bytes).min(gpu.largest_buffer(usage));
                gpu.buffer(kind.label, usage, doubled.max(bytes))?
            }
            _ => gpu.buffer(kind.label, usage, bytes)?,
        };
        self.entries.insert(key, Entry { memory: Memory::Buffer(buffer.clone()), used_in: self.frame });
        Ok(buffer)
    }

    /// Drops what the frame has not asked for, but for a few of the latest if `keeps_spares`.
    pub fn end_frame(&mut self, keeps_spares: bool) {
        let mut used_bytes = 0;
        let mut spares = Vec::new();
        for (&key, entry) in &self.entries {
            if entry.used_in == self.frame {
                used_bytes += entry.bytes();
            } else {
                spares.push(key);
            }
        }
        spares.sort_unstable_by_key(|key| std::cmp::Reverse(self.entries[key].used_in));
        let mut room = if keeps_spares { ((used_bytes as f64 * SPARE_SHARE) as u64).max(LEAST_SPARE_BYTES) } else { 0 };
        for key in spares {
            match room.checked_sub(self.entries[&key].bytes()) {
                Some(left) => room = left,
                None => drop(self.entries.remove(&key)),
            }
        }
        self.frame += 1;
        self.uploads.clear();
    }

    pub fn bytes(&self) -> u64 {
        self.entries.values().map(Entry::bytes).sum()
    }
}
