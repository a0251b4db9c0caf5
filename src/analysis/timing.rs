//! Statistics over the records of many frames.

use std::cmp::Ordering;

use serde::Serialize;

use crate::gpu::{FrameRecord, PassRecord};

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Spread {
    pub min: f64,
    pub median: f64,
    /// The 95th percentile, by nearest rank.
    pub p95: f64,
}

impl Spread {
    /// `None` with no samples.
    pub fn of(samples: impl IntoIterator<Item = f64>) -> Option<Self> {
        let mut sorted: Vec<_> = samples.into_iter().collect();
        sorted.sort_by(f64::total_cmp);
        let last = sorted.len().checked_sub(1)?;
        let median = (sorted[last / 2] + sorted[last.div_ceil(2)]) / 2.0;
        let p95_rank = (sorted.len() * 95).div_ceil(100);
        Some(Self { min: sorted[0], median, p95: sorted[p95_rank - 1] })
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
    let passes = match frames.last() {
        Some(last) => last.passes.iter().map(typical_pass).collect(),
        None => Vec::new(),
    };
    FrameRecord { passes, cpu_ms: median(frames.iter().map(|frame| frame.cpu_ms)).unwrap_or(0.0) }
}

/// With fewer frames a side, no difference can stand clear of the noise.
pub const FEWEST_FRAMES: usize = 8;

/// Whether two sets of times differ by no more than noise explains, or by too little to matter.
pub fn is_tie(a: &[f64], b: &[f64]) -> bool {
    /// A share of the shorter time.
    const NEGLIGIBLE: f64 = 0.02;
    let Some(median_a) = median(a.iter().copied()) else { return true };
    let Some(median_b) = median(b.iter().copied()) else { return true };
    is_within_noise(a, b) || (median_a - median_b).abs() < NEGLIGIBLE * median_a.min(median_b)
}

/// The Mann-Whitney test, which one slow frame cannot sway.
fn is_within_noise(a: &[f64], b: &[f64]) -> bool {
    /// Equal sides get this far apart about once in a thousand.
    const DEVIATIONS: f64 = 3.3;
    // Of all pairs, how many more `a` wins than it loses.
    let mut lead: f64 = 0.0;
    for time_a in a {
        for time_b in b {
            match time_a.total_cmp(time_b) {
                Ordering::Less => lead += 1.0,
                Ordering::Greater => lead -= 1.0,
                Ordering::Equal => {}
            }
        }
    }
    // The standard deviation of that lead between equal sides.
    let deviation = ((a.len() * b.len() * (a.len() + b.len() + 1)) as f64 / 3.0).sqrt();
    lead.abs() < DEVIATIONS * deviation
}

#[test]
fn noise_is_a_tie_and_a_steady_lead_is_not() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut times =
        |mean: f64, noise: f64, frames| (0..frames).map(|_| mean + noise * random.f64()).collect::<Vec<_>>();
    let ties = (0..2000).filter(|_| is_tie(&times(10.0, 5.0, 20), &times(10.0, 5.0, 20))).count();
    assert!(ties >= 1995);
    assert!(!is_tie(&times(10.0, 0.4, FEWEST_FRAMES), &times(11.0, 0.4, FEWEST_FRAMES)));
    assert!(is_tie(&times(10.0, 0.01, 50), &times(10.1, 0.01, 50)), "one percent does not matter");
}

#[test]
fn the_spread_of_one_to_twenty() {
    assert_eq!(Spread::of((1..=20).rev().map(f64::from)), Some(Spread { min: 1.0, median: 10.5, p95: 19.0 }));
    assert_eq!(Spread::of([3.0]), Some(Spread { min: 3.0, median: 3.0, p95: 3.0 }));
    assert_eq!(Spread::of([]), None);
}
