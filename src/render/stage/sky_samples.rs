//! Directions of an environment, as often as they are bright.

use std::f32::consts::PI;

use glam::{Vec2, Vec3};

use crate::scene::{color::luminance, panorama::Panorama};

/// In texels: the panorama is halved until it is no wider.
const WIDEST: u32 = 64;

#[derive(Clone, Copy)]
pub struct SkySample {
    /// Towards the sky.
    pub direction: Vec3,
    /// The radiance over its probability, so that the mean weight is the mean radiance.
    pub weight: Vec3,
    /// The probability of this texel and all before it.
    cumulative: f32,
}

#[derive(Clone, Default)]
pub struct SkySampler {
    /// In Z order, so that evenly spaced numbers give evenly spread directions.
    texels: Vec<SkySample>,
}

impl SkySampler {
    pub fn new(mut panorama: Panorama) -> Self {
        while panorama.size.x > WIDEST {
            panorama = panorama.halved();
        }
        let mut order: Vec<u32> = (0..panorama.texels.len() as u32).collect();
        order.sort_by_key(|texel| spread_bits(texel % panorama.size.x) | spread_bits(texel / panorama.size.x) << 1);
        let sphere = 4.0 * PI;
        let power = |&texel: &u32| luminance(panorama.texels[texel as usize]) * panorama.solid_angle(texel);
        let mean = order.iter().map(power).sum::<f32>() / sphere;

        let mut texels = Vec::new();
        let mut cumulative = 0.0;
        for texel in order {
            let radiance = panorama.texels[texel as usize];
            // Half are spread evenly, for the surfaces that face away from the bright parts.
            let density = 0.5 + 0.5 * luminance(radiance) / mean.max(1e-20);
            cumulative += density * panorama.solid_angle(texel) / sphere;
            let direction = panorama.direction(texel, Vec2::splat(0.5));
            texels.push(SkySample { direction, weight: radiance / density, cumulative });
        }
        Self { texels }
    }

    /// For a number from 0 to 1.
    pub fn sample(&self, number: f32) -> SkySample {
        self.texels[self.texels.partition_point(|texel| texel.cumulative < number).min(self.texels.len() - 1)]
    }
}

/// Puts a zero between each two bits.
fn spread_bits(value: u32) -> u32 {
    (0..16).map(|bit| (value >> bit & 1) << (2 * bit)).sum()
}
