//! An environment as an equirectangular image, and the sun that can be taken out of it.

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
    /// From the scene to the sun, of length 1.
    pub towards: Vec3,
    /// Linear colour times illuminance, on a surface that faces it.
    pub lux: Vec3,
}

/// The texels around the brightest one.
struct Neighbourhood {
    /// Within [`SUN_RADIANS`] of it.
    disc: Vec<u32>,
    /// Outside the disc, and within twice that angle.
    ring: Vec<u32>,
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
    let longitude = (uv.x - 0.5) * TAU;
    let colatitude = uv.y * PI;
    vec3(colatitude.sin() * longitude.cos(), colatitude.cos(), colatitude.sin() * longitude.sin())
}

impl Panorama {
    pub fn from_fn(height: u32, radiance: impl Fn(Vec3) -> Vec3 + Sync) -> Self {
        let empty = Self { size: UVec2::new(2 * height, height), texels: Vec::new() };
        let texels =
            (0..2 * height * height).into_par_iter().map(|texel| radiance(empty.centre_direction(texel))).collect();
        Self { texels, ..empty }
    }

    /// `texel` gives the one at a place on one of the [`CUBE_FACES`].
    pub fn from_cube(side: u32, texel: impl Fn(usize, UVec2) -> Vec3 + Sync) -> Self {
        Self::from_fn(2 * side, |direction| {
            let axis = direction.abs().max_position();
            let face = 2 * axis + usize::from(direction[axis] < 0.0);
            let [ahead, right, down] = CUBE_FACES[face].map(|face_axis| face_axis.dot(direction));
            let place = ((vec2(right, down) / ahead + 1.0) / 2.0 * side as f32 - 0.5).max(Vec2::ZERO);
            let at = |x, y| texel(face, (place.as_uvec2() + UVec2::new(x, y)).min(UVec2::splat(side - 1)));
            let upper = at(0, 0).lerp(at(1, 0), place.x.fract());
            let lower = at(0, 1).lerp(at(1, 1), place.x.fract());
            upper.lerp(lower, place.y.fract())
        })
    }

    /// `within` runs from 0 to 1 across the texel.
    pub fn direction(&self, texel: u32, within: Vec2) -> Vec3 {
        direction_at((UVec2::new(texel % self.size.x, texel / self.size.x).as_vec2() + within) / self.size.as_vec2())
    }

    fn centre_direction(&self, texel: u32) -> Vec3 {
        self.direction(texel, Vec2::splat(0.5))
    }

    pub fn solid_angle(&self, texel: u32) -> f32 {
        let height = |row: u32| (row as f32 / self.size.y as f32 * PI).cos();
        (height(texel / self.size.x) - height(texel / self.size.x + 1)) * TAU / self.size.x as f32
    }

    /// Takes a sun out, if there is one, and leaves the sky that is around it.
    pub fn take_sun(&mut self) -> Option<Sun> {
        let (peak, _) =
            self.texels.iter().enumerate().max_by(|(_, a), (_, b)| luminance(**a).total_cmp(&luminance(**b)))?;
        let Neighbourhood { disc, ring } = self.neighbourhood(peak as u32);
        let sky = ring.iter().map(|&texel| self.texels[texel as usize]).reduce(Vec3::max)?;

        // The sun is what the disc has above the sky. Its direction is the mean, weighted by luminance.
        let mut lux = Vec3::ZERO;
        let mut towards = Vec3::ZERO;
        for &texel in &disc {
            let excess = (self.texels[texel as usize] - sky).max(Vec3::ZERO) * self.solid_angle(texel);
            lux += excess;
            towards += self.centre_direction(texel) * luminance(excess);
        }
        let towards = towards.try_normalize()?;

        let is_strong = luminance(lux) > SUN_SHARE * self.total_luminance();
        let stands_out = luminance(self.texels[peak]) > SUN_CONTRAST * luminance(sky);
        if !(is_strong && stands_out) {
            return None;
        }
        for texel in disc {
            self.texels[texel as usize] = self.texels[texel as usize].min(sky);
        }
        Some(Sun { towards, lux })
    }

    /// Luminance, integrated over the sphere.
    fn total_luminance(&self) -> f32 {
        let mut total = 0.0;
        for (y, row) in self.texels.chunks(self.size.x as usize).enumerate() {
            total += luminance(row.iter().sum()) * self.solid_angle(y as u32 * self.size.x);
        }
        total
    }

    fn neighbourhood(&self, peak: u32) -> Neighbourhood {
        // Only the rows that the ring can reach are searched.
        let rows = (2.0 * SUN_RADIANS / PI * self.size.y as f32) as u32 + 1;
        let reach = rows * self.size.x;
        let band = peak.saturating_sub(reach)..(peak + reach).min(self.texels.len() as u32);

        let towards_peak = self.centre_direction(peak);
        let mut near = Neighbourhood { disc: Vec::new(), ring: Vec::new() };
        for texel in band {
            let angle = self.centre_direction(texel).angle_between(towards_peak);
            if angle < SUN_RADIANS {
                near.disc.push(texel);
            } else if angle < 2.0 * SUN_RADIANS {
                near.ring.push(texel);
            }
        }
        near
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
