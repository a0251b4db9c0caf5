//! An environment from a panorama, a cross, a strip, a KTX2 cube map or a folder of six faces.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use glam::{UVec2, Vec3};
use image::ColorType;

use super::budget::Budget;
use crate::scene::{color::linear_from_srgb, panorama::Panorama};

/// Far above any real sun, and small enough to sum.
const BRIGHTEST: f32 = 1e12;
/// A face's file name ends in one of these.
const FACE_NAMES: [[&str; 3]; 6] = [
    ["px", "posx", "right"],
    ["nx", "negx", "left"],
    ["py", "posy", "top"],
    ["ny", "negy", "bottom"],
    ["pz", "posz", "front"],
    ["nz", "negz", "back"],
];
/// The columns and rows of each layout, and where its faces are.
const LAYOUTS: [([u32; 2], [[u32; 2]; 6]); 4] = [
    ([4, 3], [[2, 1], [0, 1], [1, 0], [1, 2], [1, 1], [3, 1]]),
    ([3, 4], [[2, 1], [0, 1], [1, 0], [1, 2], [1, 1], [1, 3]]),
    ([6, 1], [[0, 0], [1, 0], [2, 0], [3, 0], [4, 0], [5, 0]]),
    ([1, 6], [[0, 0], [0, 1], [0, 2], [0, 3], [0, 4], [0, 5]]),
];

pub fn import(path: &Path) -> Result<Panorama> {
    let image = if path.is_dir() { strip_of_faces(path)? } else { linear_image(path)? };
    let is_cube = |&(cells, _): &([u32; 2], _)| image.size == UVec2::from(cells) * (image.size.x / cells[0]);
    let Some((cells, places)) = LAYOUTS.into_iter().find(is_cube) else { return Ok(image) };
    let side = image.size.x / cells[0];
    Ok(Panorama::from_cube(side, |face, place| {
        // The foot of an upright cross is upside down.
        let place =
            if cells == [3, 4] && face == 5 { side - 1 - place } else { place } + UVec2::from(places[face]) * side;
        image.texels[place.y as usize * image.size.x as usize + place.x as usize]
    }))
}

fn linear_image(path: &Path) -> Result<Panorama> {
    let (bytes, budget) = (super::read_file(path)?, Budget::default());
    budget.earn(bytes.len() as u64);
    let image = super::image::decode(&bytes, &budget)?;
    budget.spend(u64::from(image.width()) * u64::from(image.height()), size_of::<Vec3>())?;
    let is_linear = matches!(image.color(), ColorType::Rgb32F | ColorType::Rgba32F);
    let usable = |channel: f32| {
        if is_linear { if channel > 0.0 { channel.min(BRIGHTEST) } else { 0.0 } } else { linear_from_srgb(channel) }
    };
    let image = image.into_rgb32f();
    Ok(Panorama {
        size: image.dimensions().into(),
        texels: image.pixels().map(|pixel| Vec3::from(pixel.0.map(usable))).collect(),
    })
}

/// In the order of the faces.
pub fn face_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files: Vec<_> = std::fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<_>>()?;
    files.sort();
    let stem = |file: &Path| file.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    let face = |names: &[&str; 3]| {
        let file = files.iter().find(|file| names.iter().any(|name| stem(file).ends_with(name)));
        file.cloned().with_context(|| format!("no file's name ends in {}", names.join(" or ")))
    };
    FACE_NAMES.iter().map(face).collect()
}

fn strip_of_faces(folder: &Path) -> Result<Panorama> {
    let face = |file: &PathBuf| linear_image(file).with_context(|| file.display().to_string());
    let faces: Vec<_> = face_files(folder)?.iter().map(face).collect::<Result<_>>()?;
    let side = faces[0].size.x;
    ensure!(faces.iter().all(|face| face.size == UVec2::splat(side)), "its six faces are not squares of one size");
    Ok(Panorama { size: UVec2::new(side, 6 * side), texels: faces.into_iter().flat_map(|face| face.texels).collect() })
}
