//! Timestamp queries for one submission, read back without waiting.

use std::sync::{
    Arc, Mutex,
    atomic::{AtomicUsize, Ordering},
};

use anyhow::Result;
use wgpu::BufferUsages;

use super::{Gpu, buffer::Buffer};

const PASSES_PER_BLOCK: u32 = 64;
const QUERIES_PER_BLOCK: u32 = 2 * PASSES_PER_BLOCK;

/// Blocks that no submission is using.
pub(super) type TimestampPool = Mutex<Vec<Block>>;

pub(super) struct Block {
    queries: wgpu::QuerySet,
    resolved: Buffer,
    readable: Buffer,
}

impl Block {
    fn new(gpu: &Gpu) -> Self {
        let (label, bytes) = ("timestamps", u64::from(QUERIES_PER_BLOCK * wgpu::QUERY_SIZE));
        let descriptor =
            wgpu::QuerySetDescriptor { label: Some(label), ty: wgpu::QueryType::Timestamp, count: QUERIES_PER_BLOCK };
        Self {
            queries: gpu.device.create_query_set(&descriptor),
            resolved: gpu.unchecked_buffer(label, BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC, bytes),
            readable: gpu.unchecked_buffer(label, BufferUsages::MAP_READ, bytes),
        }
    }
}

#[derive(Default)]
pub(super) struct Timestamps {
    blocks: Vec<Block>,
    pass_count: u32,
    blocks_mapped: Arc<AtomicUsize>,
}

impl Timestamps {
    /// The query set for one more pass, and the indices for its beginning and its end.
    pub fn next_pass(&mut self, gpu: &Gpu) -> (&wgpu::QuerySet, Option<u32>, Option<u32>) {
        let place = self.pass_count % PASSES_PER_BLOCK;
        if place == 0 {
            let spare = gpu.timestamps.lock().expect("no panic under the lock").pop();
            self.blocks.push(spare.unwrap_or_else(|| Block::new(gpu)));
        }
        self.pass_count += 1;
        (&self.blocks[self.blocks.len() - 1].queries, Some(2 * place), Some(2 * place + 1))
    }

    pub fn resolve(&self, encoder: &mut wgpu::CommandEncoder) {
        for (index, block) in (0..).zip(&self.blocks) {
            let used = (2 * self.pass_count - index * QUERIES_PER_BLOCK).min(QUERIES_PER_BLOCK);
            encoder.resolve_query_set(&block.queries, 0..used, block.resolved.raw(), 0);
            encoder.copy_buffer_to_buffer(block.resolved.raw(), 0, block.readable.raw(), 0, None);
            let blocks_mapped = self.blocks_mapped.clone();
            encoder.map_buffer_on_submit(block.readable.raw(), wgpu::MapMode::Read, .., move |_| {
                blocks_mapped.fetch_add(1, Ordering::Release);
            });
        }
    }

    pub fn are_readable(&self) -> bool {
        self.blocks_mapped.load(Ordering::Acquire) == self.blocks.len()
    }

    /// Each pass's milliseconds, counted from the end of the pass before it.
    ///
    /// A pass's own beginning is no good: GPUs overlap passes, and lavapipe runs a compute pass's
    /// work before its first timestamp.
    pub fn read(self, gpu: &Gpu) -> Result<Vec<f64>> {
        let mut ticks: Vec<[u64; 2]> = Vec::new();
        for block in &self.blocks {
            ticks.extend_from_slice(bytemuck::cast_slice(&block.readable.raw().get_mapped_range(..)?));
            block.readable.raw().unmap();
        }
        ticks.truncate(self.pass_count as usize);
        gpu.timestamps.lock().expect("no panic under the lock").extend(self.blocks);

        let ms_per_tick = f64::from(gpu.queue.get_timestamp_period()) / 1e6;
        let mut latest_end = 0;
        let mut durations = Vec::new();
        for [beginning, end] in ticks {
            // Some drivers write zeros for a pass that does nothing.
            let from = if latest_end == 0 { beginning } else { latest_end };
            latest_end = latest_end.max(end);
            durations.push(end.saturating_sub(from) as f64 * ms_per_tick);
        }
        Ok(durations)
    }
}
