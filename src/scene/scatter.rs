//! The extra moving lights of the `lights` setting: the same ones each run.

use std::f32::consts::{PI, TAU};

use glam::{Vec3, vec3};

use super::{
    bounds::Bounds,
    color,
    light::{Emitter, Importance, LightKind, PlacedLight},
};

/// Intensity over squared range, which makes the scene look equally bright at any scale.
const BRIGHTNESS: f32 = 0.9;

#[derive(Clone, Copy, PartialEq)]
pub struct Scatter {
    pub count: u32,
    /// The lights' mean range in metres, if the user gave one.
    pub range: Option<f32>,
    /// With no range given, about this many lights reach each point, whatever their number.
    pub overlap: f32,
    /// In world space.
    pub within: Bounds,
    /// Scales the lights, so that they show beside a scene's own.
    pub brightness: f32,
}

impl Scatter {
    /// The mean range of the lights.
    pub fn range(&self) -> f32 {
        let volume_per_light = 8.0 * self.half_size().as_dvec3().element_product() / f64::from(self.count.max(1));
        // The radius of a sphere with `overlap` times that volume.
        self.range.unwrap_or((volume_per_light * f64::from(self.overlap * 0.75 / PI)).cbrt() as f32)
    }

    /// A flat scene still needs room for lights above it.
    fn half_size(&self) -> Vec3 {
        let half_size = self.within.half_size();
        half_size.max(Vec3::splat(half_size.max_element() / 20.0))
    }

    /// Three point lights to each spot light, each circling its own place.
    pub fn lights(&self, time: f32) -> impl Iterator<Item = PlacedLight> {
        let centre = self.within.centre();
        let half_size = self.half_size();
        let mean_range = self.range();
        let mut generator = fastrand::Rng::with_seed(0x1a7e_1167);
        (0..self.count).map(move |index| {
            let mut between = |low: f32, high: f32| low + (high - low) * generator.f32();
            let home = centre + half_size * vec3(between(-1.0, 1.0), between(-1.0, 1.0), between(-1.0, 1.0));
            let range = mean_range * between(0.7, 1.3);
            let phase = between(0.0, TAU);
            let radians_per_second = between(-1.2, 1.2);
            let (sin, cos) = (phase + radians_per_second * time).sin_cos();
            let intensity = color::from_hue(between(0.0, 1.0), 0.85) * BRIGHTNESS * self.brightness * range * range;
            let kind = if index % 4 == 3 { LightKind::Spot { inner: 0.4, outer: 0.7 } } else { LightKind::Point };
            PlacedLight {
                emitter: Emitter { kind, intensity, range: Some(range) },
                importance: Importance::Automatic,
                position: home + vec3(cos, 0.3 * sin, sin) * range.min(half_size.max_element()) * 0.5,
                direction: vec3(0.6 * cos, -0.8, 0.6 * sin),
            }
        })
    }
}
