//! A picture that is too large for one target is drawn in tiles, which overlap so that no seam shows.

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
    let limit = gpu.device.limits().max_texture_dimension_2d / if settings.aa == AntiAliasing::Ssaa { 2 } else { 1 };
    let reads_all_of_itself = settings.bloom > 0.0 || !stage.scene.effects.is_empty();
    if size.max_element() <= limit && (size.as_u64vec2().element_product() <= MOST_AT_ONCE || reads_all_of_itself) {
        let target = &mut new_target(gpu, size)?;
        return draw_still(gpu, stage, View { camera, settings, target }).and_then(|()| read(target));
    }
    ensure!(!reads_all_of_itself, "with bloom or a full-screen pass, the adapter's limit is {limit} pixels a side");

    let side = limit.min(TILE_SIDE);
    let overlap = ((size.y as f32 * OVERLAP) as u32).clamp(16.min(side / 4), side / 4);
    let (tile, mut pixels) = (size.min(UVec2::splat(side)), vec![T::default(); size.x as usize * size.y as usize]);
    let target = &mut new_target(gpu, tile)?;
    for (top, rows) in spans(size.y, tile.y, overlap) {
        for (left, columns) in spans(size.x, tile.x, overlap) {
            let half_size = tile.as_vec2() / size.as_vec2();
            let centre = 2.0 * UVec2::new(left, top).as_vec2() / size.as_vec2() + half_size - Vec2::ONE;
            let camera = Camera { crop: Some(Crop { centre, half_size }), ..camera };
            draw_still(gpu, stage, View { camera, settings, target })?;
            let drawn = read(target)?;
            for row in rows.clone() {
                let from = &drawn[((row - top) * tile.x + columns.start - left) as usize..][..columns.len()];
                pixels[row as usize * size.x as usize + columns.start as usize..][..columns.len()]
                    .copy_from_slice(from);
            }
        }
    }
    Ok(pixels)
}

/// Along one axis: where each tile starts, and the pixels that are taken from it.
fn spans(whole: u32, tile: u32, overlap: u32) -> impl Iterator<Item = (u32, std::ops::Range<u32>)> {
    let span_from = move |first: u32| {
        let start = first.saturating_sub(overlap).min(whole - tile);
        (start, first..if start + tile == whole { whole } else { start + tile - overlap })
    };
    std::iter::successors(Some(span_from(0)), move |(_, taken)| (taken.end < whole).then(|| span_from(taken.end)))
}
