//! Cuts a view into cells and has the GPU list each cell's lights.

use anyhow::Result;
use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec2};
use wgpu::BufferUsages;

use crate::{
    gpu::{Buffer, Dispatch, Recorder, Scratch, Shader, Texture, Uniform},
    render::{
        draws::list::{Draw, DrawList},
        projection::DistanceRange,
        shaders::{
            shader,
            shared::{CELL_SLOTS, CULLING_WORKGROUP_SIDE},
        },
        view::Frame,
    },
};

const LIGHT_CULLING: Shader = shader("light_culling");
const SURFACE_RANGES: Scratch = Scratch { label: "the light grid's tiles", most_bytes: u64::MAX };
const SURFACE_CELLS: Scratch = Scratch { label: "the light grid", most_bytes: u64::MAX };
const VOLUME_CELLS: Scratch = Scratch { label: "the fallback's light grid", most_bytes: u64::MAX };

/// Its list, after four words of its own.
const CELL_BYTES: u64 = 4 * (4 + CELL_SLOTS as u64);
/// Tiles grow with the picture, so that a tile covers the same part of the scene at any size.
const SURFACE_TILES: f32 = 4000.0;
const LEAST_TILE_PIXELS: u32 = 8;
const MOST_TILE_PIXELS: u32 = 64;

#[derive(Clone)]
pub struct Grid {
    pub layout: Uniform,
    /// For each tile, the least and greatest distance that its cells span.
    pub tile_ranges: Buffer,
    pub cells: Buffer,
}

/// `Grid` in lib/light_grid.wgsl.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct GridLayout {
    tiles: UVec2,
    /// Along a tile's side.
    tile_pixels: u32,
    /// Cells in one tile.
    most_slices: u32,
}

impl GridLayout {
    /// With tiles that are `widening` times as wide as the finest.
    fn new(size: UVec2, widening: u32, most_slices: u32) -> Self {
        let finest = (size.as_vec2().element_product() / SURFACE_TILES).sqrt() as u32;
        let tile_pixels = widening * finest.clamp(LEAST_TILE_PIXELS, MOST_TILE_PIXELS);
        Self { tiles: size.map(|side| side.div_ceil(tile_pixels)), tile_pixels, most_slices }
    }

    fn tile_count(self) -> u64 {
        self.tiles.element_product().into()
    }

    fn cell_bytes(self) -> u64 {
        self.tile_count() * u64::from(self.most_slices) * CELL_BYTES
    }

    fn workgroups(self, layers: u32) -> [u32; 3] {
        self.tiles.map(|side| side.div_ceil(CULLING_WORKGROUP_SIDE)).extend(layers).into()
    }
}

impl Grid {
    /// For the surfaces in the depth buffer, which allow the tightest cells.
    pub fn for_surfaces(recorder: &mut Recorder, frame: &Frame, depth: &Texture) -> Result<Self> {
        let layout = GridLayout::new(frame.projection.size, 1, 4);
        let grid = Self {
            layout: recorder.uniform(&layout),
            tile_ranges: recorder.scratch(SURFACE_RANGES, layout.tile_count() * size_of::<Vec2>() as u64)?,
            cells: recorder.scratch(SURFACE_CELLS, layout.cell_bytes())?,
        };
        grid.fill(recorder, frame, layout, Some(depth));
        Ok(grid)
    }

    /// For pixels that may be anywhere within the bounds of these draws.
    pub fn for_volume(recorder: &mut Recorder, frame: &Frame, list: &DrawList, queues: &[&[Draw]]) -> Result<Self> {
        let layout = GridLayout::new(frame.projection.size, 3, 32);
        let ranges = ranges_of_objects(frame, layout, list, queues);
        let grid = Self {
            layout: recorder.uniform(&layout),
            tile_ranges: recorder.upload("the fallback's tiles", BufferUsages::STORAGE, &ranges)?,
            cells: recorder.scratch(VOLUME_CELLS, layout.cell_bytes())?,
        };
        grid.fill(recorder, frame, layout, None);
        Ok(grid)
    }

    /// To fill the bindings of a pass that reads no grid.
    pub fn unused(recorder: &mut Recorder, frame: &Frame) -> Self {
        let empty = &frame.stage.resident.placeholders.storage;
        Self { layout: recorder.uniform(&GridLayout::zeroed()), tile_ranges: empty.clone(), cells: empty.clone() }
    }

    fn fill(&self, recorder: &mut Recorder, frame: &Frame, layout: GridLayout, depth: Option<&Texture>) {
        let inputs = frame.gpu.bind(
            LIGHT_CULLING,
            &[
                ("grid", &self.layout),
                ("tile_ranges", &self.tile_ranges),
                ("cells", &self.cells),
                ("depth_buffer", depth.unwrap_or(&frame.stage.resident.placeholders.depth)),
            ],
        );
        // A thread takes a whole tile of surfaces, or one cell of a volume.
        let (entry, layers) =
            if depth.is_some() { ("cull_for_surfaces", 1) } else { ("cull_for_volume", layout.most_slices) };
        let dispatch = Dispatch { groups: [&frame.group, &inputs], workgroups: layout.workgroups(layers) };
        let record = recorder.compute_pass("light-culling", &LIGHT_CULLING.variant(&()), entry, &[dispatch]);
        record.bytes_read = size_of_val(frame.stage.lights.table.tree.nodes()) as u64 + depth.map_or(0, Texture::bytes);
        record.bytes_written = layout.tile_count() * CELL_BYTES;
    }
}

/// For each tile, the least and greatest distance of the objects over it. Zeros where there are none.
fn ranges_of_objects(frame: &Frame, layout: GridLayout, list: &DrawList, queues: &[&[Draw]]) -> Vec<Vec2> {
    let mut ranges = vec![DistanceRange::EMPTY; layout.tile_count() as usize];
    for &object in queues.iter().copied().flatten().flat_map(|draw| list.objects(draw)) {
        let bounds = &frame.stage.pose.object_bounds()[object];
        let range = frame.projection.distance_range(bounds);
        let pixels = frame.projection.pixel_rectangle(bounds);
        let (first, last) = (pixels.first / layout.tile_pixels, pixels.last / layout.tile_pixels);
        for row in (first.y..=last.y).map(|y| y * layout.tiles.x) {
            for tile in &mut ranges[(row + first.x) as usize..=(row + last.x) as usize] {
                *tile = tile.union(range);
            }
        }
    }
    ranges.into_iter().map(|range| Vec2::new(range.near.min(range.far), range.far)).collect()
}

#[test]
fn the_grid_matches_the_shader() {
    crate::gpu::assert_layout!(LIGHT_CULLING, "Grid", GridLayout { tiles, tile_pixels, most_slices });
    let (_, cell_bytes) = crate::gpu::struct_layout(LIGHT_CULLING, "Cell");
    assert_eq!(cell_bytes as u64, CELL_BYTES);
}
