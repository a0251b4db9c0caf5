// Lists the lights that can reach each cell of a light grid.

#import lib::frame::{distance_at, position_at, ray_at, view}
#import lib::light_grid::{Cell, Grid, cell_index, slice_range, slices_at, tile_index}
#import lib::light_tree::{walk_from, walk_on, walk_sphere}
#import shared::{CELL_SLOTS, CULLING_WORKGROUP_SIDE}

@group(1) @binding(0) var<uniform> grid: Grid;
@group(1) @binding(1) var<storage, read_write> tile_ranges: array<vec2f>;
@group(1) @binding(2) var<storage, read_write> cells: array<Cell>;
@group(1) @binding(3) var depth_buffer: texture_depth_2d;

// Four cells' worth stays well under lavapipe's 65,535 loop iterations. Pixels take up a search cut short.
const MOST_STEPS = 8192u;
const FAR_AWAY: f32 = 3e38;

// For what the depth buffer holds: up to four cells a tile, each drawn tight around its own pixels.
@compute @workgroup_size(CULLING_WORKGROUP_SIDE, CULLING_WORKGROUP_SIDE)
fn cull_for_surfaces(@builtin(global_invocation_id) id: vec3u) {
    let tile = id.xy;
    if any(tile >= grid.tiles) {
        return;
    }
    let first = tile * grid.tile_pixels;
    let end = min(first + grid.tile_pixels, vec2u(view.size));

    // The nearest and the farthest, without the background. Depth is reversed.
    var depths = vec2f(0.0, 1.0);
    for (var y = first.y; y < end.y; y++) {
        for (var x = first.x; x < end.x; x++) {
            let depth = textureLoad(depth_buffer, vec2u(x, y), 0);
            depths = vec2f(max(depths.x, depth), min(depths.y, select(1.0, depth, depth > 0.0)));
        }
    }
    let range = select(vec2f(0.0), vec2f(distance_at(depths.x), distance_at(depths.y)), depths.x > 0.0);
    tile_ranges[tile_index(grid, tile)] = range;
    let slicing = slice_range(grid, range);

    var near = vec4f(FAR_AWAY);
    var far = vec4f(-1.0);
    if slicing.count > 1.0 {
        for (var y = first.y; y < end.y; y++) {
            for (var x = first.x; x < end.x; x++) {
                let depth = textureLoad(depth_buffer, vec2u(x, y), 0);
                let distance = vec4f(distance_at(max(depth, depths.y)));
                let inside = slices_at(slicing, distance) == vec4f(0.0, 1.0, 2.0, 3.0);
                near = select(near, min(near, distance), inside);
                far = select(far, max(far, distance), inside);
            }
        }
    } else if depths.x > 0.0 {
        near.x = range.x;
        far.x = range.y;
    }
    for (var slice = 0u; slice < 4u; slice++) {
        fill_cell(tile, slice, near[slice], far[slice]);
    }
}

// For what the depth buffer does not hold: `tile_ranges` comes filled, from the objects' bounds.
@compute @workgroup_size(CULLING_WORKGROUP_SIDE, CULLING_WORKGROUP_SIDE)
fn cull_for_volume(@builtin(global_invocation_id) id: vec3u) {
    let tile = id.xy;
    if any(tile >= grid.tiles) {
        return;
    }
    let range = tile_ranges[tile_index(grid, tile)];
    let slicing = slice_range(grid, range);
    let ends = slicing.start + vec2f(f32(id.z), f32(id.z + 1u)) / slicing.slices_per_step;
    let used = range.y > 0.0 && f32(id.z) < slicing.count;
    fill_cell(tile, id.z, ends.x * ends.x, select(-1.0, ends.y * ends.y, used));
}

// `far` is negative for a cell that no pixel is expected in.
fn fill_cell(tile: vec2u, slice: u32, tight_near: f32, tight_far: f32) {
    // Another shader may round a pixel's distance differently.
    let near = tight_near * 0.9999;
    let far = tight_far * 1.0001;
    let cell = cell_index(grid, tile, slice);
    let cylinder = cylinder_around(tile, near, far);
    var count = 0u;
    var walk = walk_from(0u);
    let most_steps = select(0u, MOST_STEPS, far >= 0.0);
    for (var step = 0u; step < most_steps && walk.light < view.light_count && count < CELL_SLOTS; step++) {
        let hit = touches(cylinder, walk_sphere(walk));
        if hit && walk.level == 0u {
            cells[cell].lights[count] = walk.light;
            count++;
        }
        walk = walk_on(walk, hit);
    }
    cells[cell].near = near;
    cells[cell].far = far;
    cells[cell].count = count;
    cells[cell].resume = walk.light;
}

// Along the tile's central ray, so it stays tight at the edges of the picture, where a box would not.
struct Cylinder {
    world_centre: vec3f,
    axis: vec3f,
    half_length: f32,
    radius: f32,
}

fn cylinder_around(tile: vec2u, near: f32, far: f32) -> Cylinder {
    let size = f32(grid.tile_pixels);
    let middle = (vec2f(tile) + 0.5) * size;
    let axis = ray_at(middle);
    let front = position_at(middle, near);
    let back = position_at(middle, far);
    // The cell is widest at the back, where it reaches this far to each side of the axis.
    let right = position_at(middle + vec2f(0.5 * size, 0.0), far) - back;
    let down = position_at(middle + vec2f(0.0, 0.5 * size), far) - back;
    let overhang = abs(dot(right, axis)) + abs(dot(down, axis));
    let radius = max(length(cross(right + down, axis)), length(cross(right - down, axis)));
    return Cylinder(view.world_eye + 0.5 * (front + back), axis, 0.5 * length(back - front) + overhang, radius);
}

fn touches(cylinder: Cylinder, sphere: vec4f) -> bool {
    let offset = sphere.xyz - cylinder.world_centre;
    let along = dot(offset, cylinder.axis);
    let across = length(offset - cylinder.axis * along);
    let gap = max(vec2f(abs(along) - cylinder.half_length, across - cylinder.radius), vec2f(0.0));
    return dot(gap, gap) <= sphere.w * sphere.w;
}
