//! Statistics over the records of many frames.

use serde::Serialize;

use crate::gpu::{FrameRecord, PassRecord};

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Spread {
    pub min: f64,
    pub median: f64,
    pub p95: f64,
}

impl Spread {
    /// `None` with no samples.
    pub fn of(samples: impl IntoIterator<Item = f64>) -> Option<Self> {
        let mut sorted: Vec<_> = samples.into_iter().collect();
        sorted.sort_by(f64::total_cmp);
        let last = sorted.len().checked_sub(1)?;
        let median = (sorted[last / 2] + sorted[last.div_ceil(2)]) / 2.0;
        Some(Self { min: sorted[0], median, p95: sorted[(sorted.len() * 95).div_ceil(100) - 1] })
    }
}

pub fn median(samples: impl IntoIterator<Item = f64>) -> Option<f64> {
    Spread::of(samples).map(|spread| spread.median)
}

/// The last frame's passes and counts, with each time replaced by its median over the frames.
pub fn typical_frame(frames: &[FrameRecord]) -> FrameRecord {
    let typical_pass = |pass: &PassRecord| PassRecord {
        gpu_ms: median(frames.iter().filter_map(|frame| frame.pass(pass.name)?.gpu_ms)),
        ..pass.clone()
    };
    FrameRecord {
        passes: frames.last().iter().flat_map(|frame| &frame.passes).map(typical_pass).collect(),
        cpu_ms: median(frames.iter().map(|frame| frame.cpu_ms)).unwrap_or(0.0),
    }
}

#[test]
fn the_spread_of_one_to_twenty() {
    assert_eq!(Spread::of((1..=20).rev().map(f64::from)), Some(Spread { min: 1.0, median: 10.5, p95: 19.0 }));
    assert_eq!(Spread::of([3.0]), Some(Spread { min: 3.0, median: 3.0, p95: 3.0 }));
    assert_eq!(Spread::of([]), None);
}
