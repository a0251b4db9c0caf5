// The light grid: screen tiles, each cut into cells along its own range of distances.

#import lib::frame::view
#import shared::CELL_SLOTS

struct Grid {
    tiles: vec2u,
    tile_pixels: u32,
    most_slices: u32,
}

struct Cell {
    // The distances for which the list holds.
    near: f32,
    far: f32,
    count: u32,
    // The first light that the list does not account for. A pixel searches the tree from here.
    resume: u32,
    lights: array<u32, CELL_SLOTS>,
}

// Slices are even in the square root of distance: finer up close, where tiles are narrow.
struct Slicing {
    start: f32,
    slices_per_step: f32,
    count: f32,
}

// A cell much thinner than it is wide, or than the lights, would cost more to fill than it saves.
fn slice_range(grid: Grid, range: vec2f) -> Slicing {
    let tile_width = 2.0 * length(view.half_up) * f32(grid.tile_pixels) / view.size.y
        * mix(range.y, 1.0, view.orthographic);
    let thickness = max(tile_width, 0.5 * view.typical_light_range);
    let count = clamp(ceil((range.y - range.x) / thickness), 1.0, f32(grid.most_slices));
    let ends = sqrt(range);
    return Slicing(ends.x, count / max(ends.y - ends.x, 1e-20), count);
}

fn slices_at(slicing: Slicing, distances: vec4f) -> vec4f {
    return clamp(
        floor((sqrt(distances) - slicing.start) * slicing.slices_per_step),
        vec4f(0.0),
        vec4f(slicing.count - 1.0),
    );
}

fn tile_index(grid: Grid, tile: vec2u) -> u32 {
    return tile.y * grid.tiles.x + tile.x;
}

fn cell_index(grid: Grid, tile: vec2u, slice: u32) -> u32 {
    return slice * grid.tiles.x * grid.tiles.y + tile_index(grid, tile);
}
