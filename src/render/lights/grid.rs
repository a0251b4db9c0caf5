//! Cuts a view into cells and has the GPU list each cell's lights.

use anyhow::Result;
use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec2};
use wgpu::BufferUsages;

use crate::{
    gpu::{Gpu, GrowingBuffer, Recorder},
    render::{geometry::Draw, view::Frame},
};

const CELL_BYTES: u64 = 256;
/// Tiles grow with the picture, so that a tile covers the same part of the scene at any size.
const SURFACE_TILES: f32 = 4000.0;
const TILE_PIXELS: (u32, u32) = (8, 64);
const WORKGROUP_SIDE: u32 = 8;

/// Where the pixels that will use a grid lie.
#[derive(Clone, Copy)]
pub enum Seen<'a> {
    /// On the surfaces in the depth buffer, which allows the tightest cells.
    DepthBuffer,
    /// Anywhere within the bounds of these draws.
    Objects(&'a [&'a [Draw]]),
}

/// The memory of a view's two grids.
pub struct LightGrids {
    surfaces: [GrowingBuffer; 2],
    volume: [GrowingBuffer; 2],
}

#[derive(Clone)]
pub struct Grid {
    pub uniform: wgpu::Buffer,
    pub tile_ranges: wgpu::Buffer,
    pub cells: wgpu::Buffer,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct GridUniform {
    tiles: UVec2,
    tile_pixels: u32,
    most_slices: u32,
}

impl Default for LightGrids {
    fn default() -> Self {
        let buffers = || {
            ["the light grid's tiles", "the light grid"].map(|label| GrowingBuffer::new(label, BufferUsages::STORAGE))
        };
        Self { surfaces: buffers(), volume: buffers() }
    }
}

impl LightGrids {
    pub(super) fn cull(&mut self, recorder: &mut Recorder, frame: &Frame, seen: Seen) -> Result<Grid> {
        let (gpu, size) = (frame.gpu, frame.projection.size);
        let fine_tile =
            ((size.as_vec2().element_product() / SURFACE_TILES).sqrt() as u32).clamp(TILE_PIXELS.0, TILE_PIXELS.1);
        let ([tile_ranges, cells], entry, tile_pixels, most_slices) = match seen {
            Seen::DepthBuffer => (&mut self.surfaces, "cull_for_surfaces", fine_tile, 4),
            Seen::Objects(_) => (&mut self.volume, "cull_for_volume", 3 * fine_tile, 32),
        };
        let layout = GridUniform { tiles: size.map(|side| side.div_ceil(tile_pixels)), tile_pixels, most_slices };
        let tile_count = u64::from(layout.tiles.element_product());
        let (tile_ranges, layers) = match seen {
            Seen::DepthBuffer => (tile_ranges.reserve(gpu, tile_count * size_of::<Vec2>() as u64)?, 1),
            Seen::Objects(draws) => (tile_ranges.write(gpu, &ranges_of_objects(frame, &layout, draws))?, most_slices),
        };
        let cells = cells.reserve(gpu, tile_count * u64::from(most_slices) * CELL_BYTES)?;
        let grid = Grid { uniform: gpu.uniform(&layout), tile_ranges, cells };

        let group = gpu.bind(
            "light_culling",
            &[
                ("grid", &grid.uniform),
                ("tile_ranges", &grid.tile_ranges),
                ("cells", &grid.cells),
                ("depth_buffer", &frame.resolved.depth),
            ],
        );
        let workgroups = layout.tiles.map(|side| side.div_ceil(WORKGROUP_SIDE)).extend(layers);
        let record = recorder.dispatch(
            "light-culling",
            ("light_culling", entry),
            &Vec::new(),
            &[([&frame.group, &group], workgroups.into())],
        );
        record.bytes_read = size_of_val(frame.stage.lights.tree.nodes()) as u64;
        record.bytes_read += if let Seen::DepthBuffer = seen { frame.resolved.depth.bytes() } else { 0 };
        record.bytes_written = tile_count * CELL_BYTES;
        Ok(grid)
    }

    pub fn bytes(&self) -> u64 {
        self.surfaces.iter().chain(&self.volume).map(GrowingBuffer::bytes).sum()
    }
}

impl Grid {
    /// To fill the bindings of a pass that loops over every light.
    pub fn unused(gpu: &Gpu) -> Result<Self> {
        let empty = gpu.buffer("no light grid", BufferUsages::STORAGE, CELL_BYTES)?;
        Ok(Self { uniform: gpu.uniform(&GridUniform::zeroed()), tile_ranges: empty.clone(), cells: empty })
    }
}

/// For each tile, the least and greatest distance of the objects over it. Zeros where there are none.
fn ranges_of_objects(frame: &Frame, layout: &GridUniform, draws: &[&[Draw]]) -> Vec<Vec2> {
    let mut ranges = vec![Vec2::new(f32::MAX, 0.0); layout.tiles.element_product() as usize];
    for &object in draws.iter().copied().flatten().flat_map(|draw| frame.draws.objects(draw)) {
        let bounds = &frame.stage.pose.object_bounds()[object];
        let range = frame.projection.distance_range(bounds);
        let [first, last] = frame.projection.pixel_rectangle(bounds).map(|pixel| pixel / layout.tile_pixels);
        for row in (first.y..=last.y).map(|y| y * layout.tiles.x) {
            for tile in &mut ranges[(row + first.x) as usize..=(row + last.x) as usize] {
                *tile = Vec2::new(tile.x.min(range.x), tile.y.max(range.y));
            }
        }
    }
    ranges.into_iter().map(|range| range.with_x(range.x.min(range.y))).collect()
}

#[test]
fn the_grid_matches_the_shader() {
    crate::gpu::assert_layout!("light_culling", "Grid", GridUniform { tiles, tile_pixels, most_slices });
    assert_eq!(Gpu::struct_layout("light_culling", "Cell").1 as u64, CELL_BYTES);
}
