//! How far two pictures are apart.

use anyhow::Result;
use glam::UVec2;
use nv_flip::{FlipImageRgb8, FlipPool};

use crate::{gpu::Gpu, render::ViewTarget};

/// A picture read back from a target.
#[derive(Clone)]
pub struct Snapshot {
    pub size: UVec2,
    /// Eight-bit sRGB with straight alpha, row by row from the top.
    pub pixels: Vec<[u8; 4]>,
    /// Whether an opaque object covers each pixel.
    covered: Vec<bool>,
}

impl Snapshot {
    pub fn of(gpu: &Gpu, target: &ViewTarget) -> Result<Self> {
        // Depth is reversed, so the background is at 0.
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
    /// In dB, and infinite for equal pictures.
    pub psnr: f64,
    /// The mean of FLIP (Andersson et al. 2020), from 0 for no visible difference to 1.
    pub flip: f64,
    /// FLIP at each pixel, in its usual colours, as RGB.
    pub heat_map: Vec<u8>,
}

impl Difference {
    /// The pictures must be of one size.
    pub fn between(a: &Snapshot, b: &Snapshot) -> Self {
        let for_flip =
            |snapshot: &Snapshot| FlipImageRgb8::with_data(snapshot.size.x, snapshot.size.y, &snapshot.rgb());
        let errors = nv_flip::flip(for_flip(a), for_flip(b), nv_flip::DEFAULT_PIXELS_PER_DEGREE);
        Self {
            psnr: foreground_psnr(a, b),
            flip: FlipPool::from_image(&errors).mean().into(),
            heat_map: errors.apply_color_lut(&nv_flip::magma_lut()).to_vec(),
        }
    }
}

/// Leaves out the background that the pictures agree on, which would flatter them.
fn foreground_psnr(a: &Snapshot, b: &Snapshot) -> f64 {
    if a.pixels == b.pixels {
        return f64::INFINITY;
    }
    let mut foreground_a = Vec::new();
    let mut foreground_b = Vec::new();
    for ((&pixel_a, &pixel_b), &is_covered) in a.pixels.iter().zip(&b.pixels).zip(&a.covered) {
        if is_covered || pixel_a != pixel_b {
            foreground_a.push(pixel_a);
            foreground_b.push(pixel_b);
        }
    }
    psnr(&foreground_a, &foreground_b)
}

/// PSNR in dB over the colour of the pixels that either picture covers. Infinite for equal pictures, and NaN,
/// which passes no threshold, if both are empty.
pub fn psnr(a: &[[u8; 4]], b: &[[u8; 4]]) -> f64 {
    let squared_error = |a: u8, b: u8| u64::from(a.abs_diff(b)).pow(2);
    let mut samples: u64 = 0;
    let mut total_error: u64 = 0;
    for (&[red_a, green_a, blue_a, alpha_a], &[red_b, green_b, blue_b, alpha_b]) in a.iter().zip(b) {
        if alpha_a > 0 || alpha_b > 0 {
            samples += 3;
            total_error +=
                squared_error(red_a, red_b) + squared_error(green_a, green_b) + squared_error(blue_a, blue_b);
        }
    }
    10.0 * (255.0 * 255.0 * samples as f64 / total_error as f64).log10()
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
