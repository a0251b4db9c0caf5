//! A picture that is too large for one target is drawn in tiles, which overlap so that no seam shows.

use std::ops::Range;

use anyhow::{Result, ensure};
use glam::{UVec2, Vec2};

use crate::{
    gpu::Gpu,
    render::{Stage, View, ViewTarget, draw_still},
    scene::{
        camera::{Camera, Crop},
        settings::{AntiAliasing, Settings},
    },
};

const LONGEST_SIDE: u32 = 65_536;
const MOST_PIXELS: u64 = 1 << 30;
/// The targets of more pixels than this take gigabytes, so they are tiled whatever the adapter's limit.
const MOST_AT_ONCE: u64 = 1 << 25;
const TILE_SIDE: u32 = 4096;
/// Of the picture's height, as far as the ambient occlusion looks.
const OVERLAP: f32 = 0.125;
/// In pixels.
const LEAST_OVERLAP: u32 = 16;

pub fn ensure_drawable(size: UVec2) -> Result<()> {
    ensure!(
        size.max_element() <= LONGEST_SIDE && size.as_u64vec2().element_product() <= MOST_PIXELS,
        "a {}x{} picture is past the limit of {LONGEST_SIDE} a side and {} megapixels",
        size.x,
        size.y,
        MOST_PIXELS / 1_000_000
    );
    Ok(())
}

/// The whole picture, row by row from the top. `read` takes the pixels from each tile once it is drawn.
pub fn draw_in_tiles<T: Copy + Default>(
    gpu: &Gpu,
    stage: &Stage,
    camera: Camera,
    settings: &Settings,
    new_target: fn(&Gpu, UVec2) -> Result<ViewTarget>,
    read: impl Fn(&ViewTarget) -> Result<Vec<T>>,
) -> Result<Vec<T>> {
    let size = settings.size;
    ensure_drawable(size)?;
    let supersampling = if settings.aa == AntiAliasing::Ssaa { 2 } else { 1 };
    let limit = gpu.device.limits().max_texture_dimension_2d / supersampling;
    // These may read any pixel of the picture, so no overlap would hide their seams.
    let needs_whole_picture = settings.bloom > 0.0 || !stage.scene.effects.is_empty();
    let fits_in_memory = size.as_u64vec2().element_product() <= MOST_AT_ONCE;
    if size.max_element() <= limit && (fits_in_memory || needs_whole_picture) {
        let mut target = new_target(gpu, size)?;
        draw_still(gpu, stage, View { camera, settings, target: &mut target })?;
        return read(&target);
    }
    ensure!(!needs_whole_picture, "with bloom or a full-screen pass, the adapter's limit is {limit} pixels a side");

    let tile_side = limit.min(TILE_SIDE);
    // A quarter on each side still leaves half of the tile to keep.
    let most_overlap = tile_side / 4;
    let overlap = ((size.y as f32 * OVERLAP) as u32).clamp(LEAST_OVERLAP.min(most_overlap), most_overlap);
    let tile_size = size.min(UVec2::splat(tile_side));
    let mut pixels = vec![T::default(); size.x as usize * size.y as usize];
    let mut target = new_target(gpu, tile_size)?;
    for rows in spans(size.y, tile_size.y, overlap) {
        for columns in spans(size.x, tile_size.x, overlap) {
            let corner = UVec2::new(columns.tile_start, rows.tile_start);
            let camera = Camera { crop: Some(crop_to_tile(corner, tile_size, size)), ..camera };
            draw_still(gpu, stage, View { camera, settings, target: &mut target })?;
            let tile = read(&target)?;
            let width = columns.kept.len();
            for row in rows.kept.clone() {
                let from = ((row - corner.y) * tile_size.x + columns.kept.start - corner.x) as usize;
                let to = row as usize * size.x as usize + columns.kept.start as usize;
                pixels[to..to + width].copy_from_slice(&tile[from..from + width]);
            }
        }
    }
    Ok(pixels)
}

/// `corner` is the tile's top left, in the picture's pixels.
fn crop_to_tile(corner: UVec2, tile_size: UVec2, picture_size: UVec2) -> Crop {
    // The picture is 2 across in a crop's units, so the tile's share of it is its half size.
    let half_size = tile_size.as_vec2() / picture_size.as_vec2();
    let centre = 2.0 * corner.as_vec2() / picture_size.as_vec2() + half_size - Vec2::ONE;
    Crop { centre, half_size }
}

/// A tile's place along one axis, in the picture's pixels.
struct Span {
    tile_start: u32,
    /// The part that goes into the picture. The rest is overlap.
    kept: Range<u32>,
}

/// The kept parts cover `0..whole` once, and no tile reaches past it.
fn spans(whole: u32, tile: u32, overlap: u32) -> Vec<Span> {
    let mut spans = Vec::new();
    let mut kept_start: u32 = 0;
    loop {
        let tile_start = kept_start.saturating_sub(overlap).min(whole - tile);
        let tile_end = tile_start + tile;
        if tile_end == whole {
            spans.push(Span { tile_start, kept: kept_start..whole });
            return spans;
        }
        let kept_end = tile_end - overlap;
        spans.push(Span { tile_start, kept: kept_start..kept_end });
        kept_start = kept_end;
    }
}
