use std::f32::consts::{PI, TAU};

use glam::{UVec2, Vec3, vec3};
use rayon::prelude::*;

/// Linear radiance from every direction: `u = 0.5 + atan2(z, x) / 2π`, `v = acos(y) / π`.
#[derive(Clone)]
pub struct Panorama {
    pub size: UVec2,
    /// Finite and not negative, row by row from the top.
    pub texels: Vec<Vec3>,
}

impl Panorama {
    pub fn from_fn(height: u32, radiance: impl Fn(Vec3) -> Vec3 + Sync) -> Self {
        let size = UVec2::new(2 * height, height);
        let texel = |index: u32| {
            let uv = (UVec2::new(index % size.x, index / size.x).as_vec2() + 0.5) / size.as_vec2();
            let (longitude, colatitude) = ((uv.x - 0.5) * TAU, uv.y * PI);
            radiance(vec3(colatitude.sin() * longitude.cos(), colatitude.cos(), colatitude.sin() * longitude.sin()))
        };
        Self { size, texels: (0..size.x * size.y).into_par_iter().map(texel).collect() }
    }

    /// Half as wide and high, each texel the mean of four.
    pub fn halved(&self) -> Self {
        let size = (self.size / 2).max(UVec2::ONE);
        let at = |x: u32, y: u32| self.texels[(y.min(self.size.y - 1) * self.size.x + x.min(self.size.x - 1)) as usize];
        let mean = |index: u32| {
            let (x, y) = (index % size.x * 2, index / size.x * 2);
            (at(x, y) + at(x + 1, y) + at(x, y + 1) + at(x + 1, y + 1)) / 4.0
        };
        Self { size, texels: (0..size.x * size.y).into_par_iter().map(mean).collect() }
    }
}
