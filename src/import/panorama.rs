//! An environment from a panorama, a cross, a strip, a KTX2 cube map or a folder of six faces.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use glam::{UVec2, Vec3};
use image::{ColorType, Rgb};

use super::budget::Budget;
use crate::scene::{color::linear_from_srgb, panorama::Panorama};

/// Far above any real sun, and small enough to sum.
const BRIGHTEST: f32 = 1e12;
/// A face's file name ends in one of these. Faces are always in the order +X, -X, +Y, -Y, +Z, -Z.
const FACE_NAMES: [[&str; 3]; 6] = [
    ["px", "posx", "right"],
    ["nx", "negx", "left"],
    ["py", "posy", "top"],
    ["ny", "negy", "bottom"],
    ["pz", "posz", "front"],
    ["nz", "negz", "back"],
];

/// How one image holds a cube's faces, in a grid of square cells.
struct CubeLayout {
    /// Columns and rows.
    grid: [u32; 2],
    /// The column and row of each face.
    cells: [[u32; 2]; 6],
    /// The face that is turned by 180°, as the foot of an upright cross is.
    upside_down: Option<usize>,
}

/// A cross on its side, an upright cross, a row and a column.
const LAYOUTS: [CubeLayout; 4] = [
    CubeLayout { grid: [4, 3], cells: [[2, 1], [0, 1], [1, 0], [1, 2], [1, 1], [3, 1]], upside_down: None },
    CubeLayout { grid: [3, 4], cells: [[2, 1], [0, 1], [1, 0], [1, 2], [1, 1], [1, 3]], upside_down: Some(5) },
    CubeLayout { grid: [6, 1], cells: [[0, 0], [1, 0], [2, 0], [3, 0], [4, 0], [5, 0]], upside_down: None },
    CubeLayout { grid: [1, 6], cells: [[0, 0], [0, 1], [0, 2], [0, 3], [0, 4], [0, 5]], upside_down: None },
];

/// An image with the proportions of no cube layout is taken to be equirectangular.
pub fn import(path: &Path) -> Result<Panorama> {
    let image = if path.is_dir() { strip_of_faces(path)? } else { linear_image(path)? };
    for layout in &LAYOUTS {
        let grid = UVec2::from(layout.grid);
        let side = image.size.x / grid.x;
        if image.size == grid * side {
            return Ok(equirectangular_from_cube(&image, layout, side));
        }
    }
    Ok(image)
}

/// `side` is a face's width in texels.
fn equirectangular_from_cube(image: &Panorama, layout: &CubeLayout, side: u32) -> Panorama {
    Panorama::from_cube(side, |face, on_face| {
        let in_cell = if layout.upside_down == Some(face) { side - 1 - on_face } else { on_face };
        let texel = in_cell + UVec2::from(layout.cells[face]) * side;
        image.texels[texel.y as usize * image.size.x as usize + texel.x as usize]
    })
}

/// The file's texels in linear light, in whatever layout it has.
fn linear_image(path: &Path) -> Result<Panorama> {
    let bytes = super::read_file(path)?;
    let budget = Budget::default();
    budget.earn(bytes.len() as u64);
    let image = super::image::decode(&bytes, &budget)?;
    budget.spend(u64::from(image.width()) * u64::from(image.height()), size_of::<Vec3>())?;
    let is_linear = matches!(image.color(), ColorType::Rgb32F | ColorType::Rgba32F);
    let radiance = |channel: f32| if is_linear { clamp_radiance(channel) } else { linear_from_srgb(channel) };
    let image = image.into_rgb32f();
    Ok(Panorama {
        size: image.dimensions().into(),
        texels: image.pixels().map(|&Rgb(channels)| Vec3::from(channels.map(radiance))).collect(),
    })
}

/// Unlike `f32::clamp`, it turns NaN into 0.
fn clamp_radiance(channel: f32) -> f32 {
    if channel > 0.0 { channel.min(BRIGHTEST) } else { 0.0 }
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
