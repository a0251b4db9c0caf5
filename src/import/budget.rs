//! A bound on what a file may decode to, checked before each allocation.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use anyhow::Result;

use crate::error::ErrorKind;

/// About what an object or a node takes, here and in the renderer.
pub const BYTES_PER_OBJECT: usize = 400;

/// Bytes that even the smallest file may decode to.
const BASE_ALLOWANCE: u64 = 96 << 20;
/// Decoded bytes for each byte of input. No real compression comes near it, except over images of one colour, which
/// the base allowance is for.
const MAX_EXPANSION: u64 = 16_384;
const MAX_BYTES: u64 = 32 << 30;

#[derive(Default)]
pub struct Budget {
    /// Bytes of input, which set the limit.
    read: AtomicU64,
    /// Bytes of decoded data. Nothing is given back when it is freed.
    spent: AtomicU64,
}

impl Budget {
    /// Counts bytes of input.
    pub fn earn(&self, bytes: u64) {
        self.read.fetch_add(bytes, Relaxed);
    }

    fn limit(&self) -> u64 {
        self.read.load(Relaxed).saturating_mul(MAX_EXPANSION).min(MAX_BYTES - BASE_ALLOWANCE) + BASE_ALLOWANCE
    }

    pub fn left(&self) -> u64 {
        self.limit().saturating_sub(self.spent.load(Relaxed))
    }

    /// Asks for `count` things of `size` bytes.
    pub fn spend(&self, count: u64, size: usize) -> Result<()> {
        let bytes = count.saturating_mul(size as u64);
        let limit = self.limit();
        let add_within_limit = |spent: u64| spent.checked_add(bytes).filter(|&total| total <= limit);
        let fits = self.spent.fetch_update(Relaxed, Relaxed, add_within_limit).is_ok();
        if !fits {
            let (more, most) = (bytes.div_ceil(1 << 20), limit >> 20);
            let message =
                format!("{more} MiB more would pass the limit of {most} MiB of decoded data for a file of this size");
            return Err(ErrorKind::TooLarge.because(message));
        }
        Ok(())
    }
}
