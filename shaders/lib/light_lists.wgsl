// Group 2 of the passes that find their own lights.

#import lib::light_grid::{Cell, Grid}

// The lights that this pass adds. The batch that starts at 0 also adds everything that is not a light.
struct Batch {
    first: u32,
    end: u32,
}

@group(2) @binding(0) var<uniform> batch: Batch;
@group(2) @binding(1) var<uniform> grid: Grid;
@group(2) @binding(2) var<storage> tile_ranges: array<vec2f>;
@group(2) @binding(3) var<storage> cells: array<Cell>;
