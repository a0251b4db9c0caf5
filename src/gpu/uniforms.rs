//! The uniforms of one submission. They are gathered on the CPU, and uploaded together.

use std::sync::Mutex;

use wgpu::BufferUsages;

use super::{Gpu, buffer::Buffer};

const BLOCK_BYTES: usize = 1 << 16;
/// No adapter asks for more.
pub(super) const UNIFORM_ALIGNMENT: usize = 256;

/// One value in a buffer of many.
#[derive(Clone)]
pub struct Uniform {
    pub(super) buffer: Buffer,
    pub(super) offset: u32,
    pub(super) bytes: u64,
}

/// Blocks that no recorder is filling.
pub(super) type SpareBlocks = Mutex<Vec<Buffer>>;

#[derive(Default)]
pub(super) struct Uniforms {
    blocks: Vec<Block>,
}

struct Block {
    buffer: Buffer,
    contents: Vec<u8>,
}

impl Uniforms {
    pub fn push(&mut self, gpu: &Gpu, value: &[u8]) -> Uniform {
        let room = value.len().next_multiple_of(UNIFORM_ALIGNMENT);
        if self.blocks.last().is_none_or(|block| block.contents.len() + room > BLOCK_BYTES) {
            let spare = gpu.uniform_blocks.lock().expect("no panic under the lock").pop();
            let new = || gpu.unchecked_buffer("uniforms", BufferUsages::UNIFORM, BLOCK_BYTES as u64);
            self.blocks.push(Block { buffer: spare.unwrap_or_else(new), contents: Vec::new() });
        }
        let block = self.blocks.last_mut().expect("a block with room");
        let offset = block.contents.len();
        block.contents.extend_from_slice(value);
        block.contents.resize(offset + room, 0);
        Uniform { buffer: block.buffer.clone(), offset: offset as u32, bytes: value.len() as u64 }
    }

    pub fn upload(&self, gpu: &Gpu) {
        for block in &self.blocks {
            block.buffer.write(gpu, 0, &block.contents);
        }
    }

    /// After the submission. The queue keeps later writes behind it, so the blocks are free at once.
    pub fn give_back(self, gpu: &Gpu) {
        // Reversed, so that the next frame takes them in the same order, and finds its bind groups made.
        let buffers = self.blocks.into_iter().rev().map(|block| block.buffer);
        gpu.uniform_blocks.lock().expect("no panic under the lock").extend(buffers);
    }
}
