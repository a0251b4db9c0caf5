//! How far two pictures are apart.

use anyhow::Result;
use glam::UVec2;
use nv_flip::{FlipImageRgb8, FlipPool};

use crate::{gpu::Gpu, render::ViewTarget};

/// A picture read back from a target.
#[derive(Clone)]
pub struct Snapshot {
    pub size: UVec2,
    pub pixels: Vec<[u8; 4]>,
    /// Whether an opaque object covers each pixel.
    covered: Vec<bool>,
}

impl Snapshot {
    pub fn of(gpu: &Gpu, target: &ViewTarget) -> Result<Self> {
        let covered = target.read_depth(gpu)?.into_iter().map(|depth| depth > 0.0).collect();
        Ok(Self { size: target.size(), pixels: target.read_picture(gpu)?, covered })
    }

    /// Over black.
    pub fn rgb(&self) -> Vec<u8> {
        let over_black = |&[r, g, b, a]: &[u8; 4]| [r, g, b].map(|code| (u16::from(code) * u16::from(a) / 255) as u8);
        self.pixels.iter().flat_map(over_black).collect()
    }
}

pub struct Difference {
    pub psnr: f64,
    /// The mean of FLIP (Andersson et al. 2020), from 0 for no visible difference to 1.
    pub flip: f64,
    /// FLIP at each pixel, in its usual colours, as RGB.
    pub heat_map: Vec<u8>,
}

impl Difference {
    /// The pictures must be of one size.
    pub fn between(a: &Snapshot, b: &Snapshot) -> Self {
        let [for_a, for_b] = [a, b].map(|it| FlipImageRgb8::with_data(it.size.x, it.size.y, &it.rgb()));
        let errors = nv_flip::flip(for_a, for_b, nv_flip::DEFAULT_PIXELS_PER_DEGREE);
        // Background that the pictures agree on would flatter them.
        let pairs = a.pixels.iter().zip(&b.pixels).zip(&a.covered).filter(|&((a, b), &covered)| covered || a != b);
        let (shown_a, shown_b): (Vec<[u8; 4]>, Vec<[u8; 4]>) = pairs.map(|((a, b), _)| (*a, *b)).unzip();
        Self {
            psnr: if a.pixels == b.pixels { f64::INFINITY } else { psnr(&shown_a, &shown_b) },
            flip: FlipPool::from_image(&errors).mean().into(),
            heat_map: errors.apply_color_lut(&nv_flip::magma_lut()).to_vec(),
        }
    }
}

/// PSNR in dB over the colour of the pixels that either picture covers. Infinite for equal pictures, and NaN,
/// which passes no threshold, if both are empty.
pub fn psnr(a: &[[u8; 4]], b: &[[u8; 4]]) -> f64 {
    let covered = a.iter().zip(b).filter(|(a, b)| a[3] > 0 || b[3] > 0);
    let errors = covered.flat_map(|(a, b)| (0..3).map(|channel| u64::from(a[channel].abs_diff(b[channel])).pow(2)));
    let (count, sum) = errors.fold((0u64, 0), |(count, sum), error| (count + 1, sum + error));
    10.0 * (255.0 * 255.0 * count as f64 / sum as f64).log10()
}

#[test]
fn an_error_of_one_code_is_48_db_whatever_the_background() {
    let decibels = psnr(&[[9, 9, 9, 255], [0, 0, 0, 0]], &[[10, 8, 10, 255], [99, 0, 0, 0]]);
    assert!((decibels - 48.13).abs() < 0.01);
}

#[test]
fn two_empty_pictures_do_not_count_as_agreeing() {
    assert!(psnr(&[[0; 4]; 4], &[[0; 4]; 4]).is_nan());
}
