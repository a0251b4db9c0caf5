// Group 1 of the passes that read depth alone, as every path has it.

#import lib::frame::{distance_at, position_at, view}
#import lib::math::unit

@group(1) @binding(0) var depth_buffer: texture_depth_2d;

fn depth_at(pixel: vec2f) -> f32 {
    return textureLoad(depth_buffer, vec2u(clamp(pixel, vec2f(0.0), view.size - 1.0)), 0);
}

fn point_at(pixel: vec2f) -> vec3f {
    return position_at(floor(pixel) + 0.5, distance_at(depth_at(pixel)));
}

// On each axis, from the neighbour that is more likely to lie on the same surface.
fn normal_at(pixel: vec2f, point: vec3f) -> vec3f {
    return unit(cross(nearer_step(pixel, point, vec2f(0.0, 1.0)), nearer_step(pixel, point, vec2f(1.0, 0.0))));
}

fn nearer_step(pixel: vec2f, point: vec3f, step: vec2f) -> vec3f {
    let ahead = point_at(pixel + step) - point;
    let behind = point - point_at(pixel - step);
    let is_at_end = any(pixel + step >= view.size);
    return select(behind, ahead, !is_at_end && (any(pixel < step) || dot(ahead, ahead) < dot(behind, behind)));
}
