use std::f32::consts::{PI, TAU};

use glam::{UVec2, Vec2, Vec3, vec2, vec3};
use rayon::prelude::*;

use super::color::luminance;

/// A sun is what stands out within this angle of the brightest texel,
const SUN_RADIANS: f32 = 0.09;
/// if it is this many times as bright as the sky just outside, and gives this share of all the light.
const SUN_CONTRAST: f32 = 30.0;
const SUN_SHARE: f32 = 0.1;

/// Linear radiance from every direction: `u = 0.5 + atan2(z, x) / 2π`, `v = acos(y) / π`.
#[derive(Clone)]
pub struct Panorama {
    pub size: UVec2,
    /// Finite and not negative, row by row from the top.
    pub texels: Vec<Vec3>,
}

#[derive(Clone, Copy, Debug)]
pub struct Sun {
    pub towards: Vec3,
    pub lux: Vec3,
}

/// For +X, -X, +Y, -Y, +Z and -Z, as a graphics API lays a cube map out: the face's axis, its right and its down.
pub const CUBE_FACES: [[Vec3; 3]; 6] = [
    [Vec3::X, Vec3::NEG_Z, Vec3::NEG_Y],
    [Vec3::NEG_X, Vec3::Z, Vec3::NEG_Y],
    [Vec3::Y, Vec3::X, Vec3::Z],
    [Vec3::NEG_Y, Vec3::X, Vec3::NEG_Z],
    [Vec3::Z, Vec3::X, Vec3::NEG_Y],
    [Vec3::NEG_Z, Vec3::NEG_X, Vec3::NEG_Y],
];

fn direction_at(uv: Vec2) -> Vec3 {
    let (longitude, colatitude) = ((uv.x - 0.5) * TAU, uv.y * PI);
    vec3(colatitude.sin() * longitude.cos(), colatitude.cos(), colatitude.sin() * longitude.sin())
}

impl Panorama {
    pub fn from_fn(height: u32, radiance: impl Fn(Vec3) -> Vec3 + Sync) -> Self {
        let empty = Self { size: UVec2::new(2 * height, height), texels: Vec::new() };
        Self {
            texels: (0..2 * height * height)
                .into_par_iter()
                .map(|it| radiance(empty.direction(it, Vec2::splat(0.5))))
                .collect(),
            ..empty
        }
    }

    /// `texel` gives the one at a place on one of the [`CUBE_FACES`].
    pub fn from_cube(side: u32, texel: impl Fn(usize, UVec2) -> Vec3 + Sync) -> Self {
        Self::from_fn(2 * side, |direction| {
            let axis = direction.abs().max_position();
            let face = 2 * axis + usize::from(direction[axis] < 0.0);
            let [ahead, right, down] = CUBE_FACES[face].map(|it| it.dot(direction));
            let place = ((vec2(right, down) / ahead + 1.0) / 2.0 * side as f32 - 0.5).max(Vec2::ZERO);
            let at = |x, y| texel(face, (place.as_uvec2() + UVec2::new(x, y)).min(UVec2::splat(side - 1)));
            at(0, 0).lerp(at(1, 0), place.x.fract()).lerp(at(0, 1).lerp(at(1, 1), place.x.fract()), place.y.fract())
        })
    }

    /// `within` runs from 0 to 1 across the texel.
    pub fn direction(&self, texel: u32, within: Vec2) -> Vec3 {
        direction_at((UVec2::new(texel % self.size.x, texel / self.size.x).as_vec2() + within) / self.size.as_vec2())
    }

    pub fn solid_angle(&self, texel: u32) -> f32 {
        let height = |row: u32| (row as f32 / self.size.y as f32 * PI).cos();
        (height(texel / self.size.x) - height(texel / self.size.x + 1)) * TAU / self.size.x as f32
    }

    /// Takes a sun out, if there is one, and leaves the sky that is around it.
    pub fn take_sun(&mut self) -> Option<Sun> {
        let rows = self.texels.chunks(self.size.x as usize).zip(0..);
        let all: f32 = rows.map(|(row, y)| luminance(row.iter().sum()) * self.solid_angle(y * self.size.x)).sum();
        let (_, peak) = self.texels.iter().zip(0u32..).max_by(|a, b| luminance(*a.0).total_cmp(&luminance(*b.0)))?;
        let middle = |texel| self.direction(texel, Vec2::splat(0.5));
        let (towards_peak, reach) = (middle(peak), (2.0 * SUN_RADIANS / PI * self.size.y as f32) as u32 * self.size.x);
        let band = peak.saturating_sub(reach + self.size.x)..(peak + reach + self.size.x).min(self.texels.len() as u32);
        let near =
            band.map(|texel| (texel, middle(texel).angle_between(towards_peak))).filter(|it| it.1 < 2.0 * SUN_RADIANS);
        let (disc, ring): (Vec<_>, Vec<_>) = near.partition(|it| it.1 < SUN_RADIANS);
        let sky = ring.iter().map(|it| self.texels[it.0 as usize]).reduce(Vec3::max)?;

        let excess =
            |&(texel, _): &(u32, f32)| (self.texels[texel as usize] - sky).max(Vec3::ZERO) * self.solid_angle(texel);
        let towards = disc.iter().map(|it| middle(it.0) * luminance(excess(it))).sum::<Vec3>().try_normalize()?;
        let lux: Vec3 = disc.iter().map(excess).sum();
        (luminance(lux) > SUN_SHARE * all && luminance(self.texels[peak as usize]) > SUN_CONTRAST * luminance(sky))
            .then(|| {
                disc.iter().for_each(|&(texel, _)| self.texels[texel as usize] = self.texels[texel as usize].min(sky));
                Sun { towards, lux }
            })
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
