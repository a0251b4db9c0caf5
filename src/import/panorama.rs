use std::path::Path;

use anyhow::{Result, ensure};
use glam::{UVec2, Vec3};
use image::ColorType;

use crate::scene::panorama::Panorama;

/// Far above any real sun, and small enough to sum.
const BRIGHTEST: f32 = 1e12;

pub fn import(path: &Path) -> Result<Panorama> {
    let (bytes, budget) = (super::read_file(path)?, super::budget::Budget::default());
    budget.earn(bytes.len() as u64);
    let image = super::image::decode(&bytes, &budget)?;
    ensure!(
        matches!(image.color(), ColorType::Rgb32F | ColorType::Rgba32F),
        "it is not a high-dynamic-range image; use an .hdr or .exr panorama"
    );
    let image = image.into_rgb32f();
    let usable = |channel: f32| if channel > 0.0 { channel.min(BRIGHTEST) } else { 0.0 };
    let texels = image.pixels().map(|pixel| Vec3::from(pixel.0.map(usable))).collect();
    Ok(Panorama { size: UVec2::from(image.dimensions()), texels })
}
