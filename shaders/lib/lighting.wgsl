// Finding a point's lights: in its cell of the grid, in the tree, or by a loop over all.

#import lib::frame::{distance_at, light_at, position_at}
#import lib::light_grid::{cell_index, slice_range, slices_at, tile_index}
#import lib::light_lists::{batch, cells, grid, tile_ranges}
#import lib::light_tree::{walk_from, walk_on, walk_sphere}
#import lib::lobes::{Lobes, ShadingPoint, prepare_shading}
#import lib::shading::{add_light, finish_lobes}
#import lib::surface::Surface
#import shared::CELL_SLOTS

fn light_at_pixel(surface: Surface, pixel: vec2f, depth: f32) -> Lobes {
    let distance = distance_at(depth);
    let shading = prepare_shading(surface, position_at(pixel, distance), pixel);
    var lobes: Lobes;
    if #{CULL_LIGHTS} {
        add_lights_of_cell(&lobes, shading, pixel, distance);
    } else {
        for (var light = batch.first; light < batch.end; light++) {
            add_light(&lobes, shading, light_at(light), light);
        }
    }
    return finish_lobes(lobes, shading, surface, batch.first == 0u);
}

// The cell's list is only a head start: whatever it does not cover is found in the tree.
fn add_lights_of_cell(lobes: ptr<function, Lobes>, shading: ShadingPoint, pixel: vec2f, distance: f32) {
    let tile = vec2u(pixel / f32(grid.tile_pixels));
    let slicing = slice_range(grid, tile_ranges[tile_index(grid, tile)]);
    let cell = cell_index(grid, tile, u32(slices_at(slicing, vec4f(distance)).x));
    let listed = distance >= cells[cell].near && distance <= cells[cell].far;

    let count = select(0u, cells[cell].count, listed && batch.first == 0u);
    add_lights(lobes, shading, cell, count, max(select(0u, cells[cell].resume, listed), batch.first));
}

// The first `count` lights of a cell, and then those of the tree from `resume` on.
// It is one loop, tested at its end, because lavapipe runs a body once more after `break`, and even when no pixel
// enters it.
fn add_lights(lobes: ptr<function, Lobes>, shading: ShadingPoint, cell: u32, count: u32, resume: u32) {
    var unlisted = resume;
    var slot = 0u;
    loop {
        var place = 0u;
#if CULL_LIGHTS == true
        place = cells[cell].lights[min(slot, CELL_SLOTS - 1u)];
#endif
        if slot >= count {
            place = next_light_at(shading.world_position, unlisted);
            unlisted = place + 1u;
        }
        if slot < count || place < batch.end {
            add_light(lobes, shading, light_at(place), place);
        }
        continuing {
            slot++;
            break if slot >= count && unlisted >= batch.end;
        }
    }
}

// The first light from `first` on whose sphere holds the point, or one past the batch.
fn next_light_at(world_position: vec3f, first: u32) -> u32 {
    var walk = walk_from(first);
    while walk.light < batch.end {
        let sphere = walk_sphere(walk);
        let offset = sphere.xyz - world_position;
        let hit = dot(offset, offset) <= sphere.w * sphere.w;
        if hit && walk.level == 0u {
            break;
        }
        walk = walk_on(walk, hit);
    }
    return walk.light;
}
