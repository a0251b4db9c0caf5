use std::f32::consts::{GOLDEN_RATIO, TAU};

use glam::Vec2;

/// Of the Gaussian pixel filter, in pixels.
const FILTER_DEVIATION: f32 = 0.42;

/// How far to shift frame `sample` of `samples`, counted from 1: a sunflower spiral, spread as the filter's weights are.
pub fn jitter(sample: u32, samples: u32) -> Vec2 {
    let radius = FILTER_DEVIATION * (-2.0 * (1.0 - (sample as f32 - 0.5) / samples as f32).ln()).sqrt();
    Vec2::from_angle(sample as f32 * TAU / GOLDEN_RATIO) * radius
}
