// Group 2, and all the light on a surface: every path ends in `shade`.
#import lib/light_grid
#import lib/light_tree
#import lib/shading

// False loops over every light.
override CULL_LIGHTS: bool;
override HAS_ENVIRONMENT: bool;

// The lights that this pass adds. The batch that starts at 0 also adds everything that is not a light.
struct Batch {
    first: u32,
    end: u32,
}

@group(2) @binding(0) var<uniform> batch: Batch;
@group(2) @binding(1) var<uniform> grid: Grid;
@group(2) @binding(2) var<storage> tile_ranges: array<vec2f>;
@group(2) @binding(3) var<storage> cells: array<Cell>;

// The exposed radiance towards the eye.
fn shade(surface: Surface, pixel: vec2f, depth: f32) -> vec3f {
    let distance = distance_at(depth);
    let shading = prepare_shading(surface, position_at(pixel, distance), -ray_at(pixel));
    var radiance: vec3f;
    if CULL_LIGHTS {
        radiance = nearby_lights(shading, pixel, distance);
    } else {
        radiance = every_light(shading);
    }
    if HAS_ENVIRONMENT && batch.first == 0u {
        radiance += environment_light(shading, surface);
    }
    return exposed(radiance) + select(vec3f(0.0), surface.emission, batch.first == 0u);
}

fn every_light(shading: Shading) -> vec3f {
    var radiance = vec3f(0.0);
    for (var light = batch.first; light < batch.end; light++) {
        radiance += light_surface(shading, lights[light]);
    }
    return radiance;
}

// The cell's list is only a head start: whatever it does not cover is found in the tree.
fn nearby_lights(shading: Shading, pixel: vec2f, distance: f32) -> vec3f {
    let tile = vec2u(pixel / f32(grid.tile_pixels));
    let slicing = slice_range(grid, tile_ranges[tile_index(grid, tile)]);
    let cell = cell_index(grid, tile, u32(slices_at(slicing, vec4f(distance)).x));
    let listed = distance >= cells[cell].near && distance <= cells[cell].far;

    var radiance = vec3f(0.0);
    let count = select(0u, cells[cell].count, listed && batch.first == 0u);
    for (var slot = 0u; slot < count; slot++) {
        radiance += light_surface(shading, lights[cells[cell].lights[slot]]);
    }
    var next = max(select(0u, cells[cell].resume, listed), batch.first);
    while next < batch.end {
        next = next_light_at(shading.world_position, next);
        if next < batch.end {
            radiance += light_surface(shading, lights[next]);
        }
        next++;
    }
    return radiance;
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
