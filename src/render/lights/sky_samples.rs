//! Directions of an environment, as often as they are bright.

use glam::{Vec2, Vec3};

use crate::scene::{color::luminance, panorama::Panorama};

const WIDEST: u32 = 64;

#[derive(Clone, Default)]
pub struct SkySampler {
    /// Each texel's direction, its radiance over its probability, and the probability up to its end.
    texels: Vec<(Vec3, Vec3, f32)>,
}

impl SkySampler {
    pub fn new(mut panorama: Panorama) -> Self {
        while panorama.size.x > WIDEST {
            panorama = panorama.halved();
        }
        // In Z order, so that evenly spaced numbers give evenly spread directions.
        let mut order: Vec<u32> = (0..panorama.texels.len() as u32).collect();
        let spread = |value: u32| (0..16).map(|bit| (value >> bit & 1) << (2 * bit)).sum::<u32>();
        order.sort_by_key(|texel| spread(texel % panorama.size.x) | spread(texel / panorama.size.x) << 1);
        let sphere = 4.0 * std::f32::consts::PI;
        let mean =
            order.iter().map(|&it| luminance(panorama.texels[it as usize]) * panorama.solid_angle(it)).sum::<f32>()
                / sphere;
        let mut end = 0.0;
        let texel = |&texel: &u32| {
            // Half are spread evenly, for the surfaces that face away from the bright parts.
            let radiance = panorama.texels[texel as usize];
            let density = 0.5 + 0.5 * luminance(radiance) / mean.max(1e-20);
            end += density * panorama.solid_angle(texel) / sphere;
            (panorama.direction(texel, Vec2::splat(0.5)), radiance / density, end)
        };
        Self { texels: order.iter().map(texel).collect() }
    }

    /// A direction for a number from 0 to 1, and a weight whose mean is the mean radiance.
    pub fn sample(&self, number: f32) -> (Vec3, Vec3) {
        let (direction, weight, _) =
            self.texels[self.texels.partition_point(|texel| texel.2 < number).min(self.texels.len() - 1)];
        (direction, weight)
    }
}
