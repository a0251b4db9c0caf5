//! A bound on what a file may decode to, checked before each allocation.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use anyhow::{Result, ensure};

/// About what an object or a node takes, here and in the renderer.
pub const BYTES_PER_OBJECT: usize = 400;

const FOR_ANY_FILE: u64 = 96 << 20;
/// No real compression comes near it, except over images of one colour, which the first allowance is for.
const FOR_EACH_BYTE: u64 = 16_384;
const MOST: u64 = 32 << 30;

#[derive(Default)]
pub struct Budget {
    read: AtomicU64,
    spent: AtomicU64,
}

impl Budget {
    /// Counts bytes of input.
    pub fn earn(&self, bytes: u64) {
        self.read.fetch_add(bytes, Relaxed);
    }

    fn limit(&self) -> u64 {
        self.read.load(Relaxed).saturating_mul(FOR_EACH_BYTE).min(MOST - FOR_ANY_FILE) + FOR_ANY_FILE
    }

    pub fn left(&self) -> u64 {
        self.limit().saturating_sub(self.spent.load(Relaxed))
    }

    /// Asks for `count` things of `size` bytes.
    pub fn spend(&self, count: u64, size: usize) -> Result<()> {
        let (bytes, limit) = (count.saturating_mul(size as u64), self.limit());
        let fits =
            self.spent.fetch_update(Relaxed, Relaxed, |spent| spent.checked_add(bytes).filter(|&it| it <= limit));
        ensure!(
            fits.is_ok(),
            "{} MiB more would pass the limit of {} MiB of decoded data for a file of this size",
            bytes.div_ceil(1 << 20),
            limit >> 20
        );
        Ok(())
    }
}
