// Lines over a picture, in premultiplied display colours.

#import lib::depth_read::depth_at
#import lib::frame::{distance_at, position_at, view}
#import lib::math::PI

struct Style {
    // Where the renderer's zero is in the file's world, less whole squares.
    origin: vec4f,
    step: f32,
    reach: f32,
    line_width: f32,
}

@group(2) @binding(0) var<uniform> style: Style;
@group(2) @binding(1) var numbers: texture_2d<f32>;

// Lines fade out before they crowd together.
fn lines(cells: vec2f) -> f32 {
    let per_pixel = fwidth(cells);
    let near = saturate(0.5 + 0.5 * style.line_width - abs(fract(cells + 0.5) - 0.5) / per_pixel)
        * saturate(1.0 - 4.0 * per_pixel);
    return max(near.x, near.y);
}

// On the plane y = 0.
@fragment
fn grid(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let start = position_at(pixel.xy, 0.0);
    let ray = position_at(pixel.xy, 1.0) - start;
    let distance = -(style.origin.y + view.world_eye.y + start.y) / ray.y;
    let offset = start + ray * distance;
    let cells = (style.origin.xz + view.world_eye.xz + offset.xz) / style.step;
    let fading = saturate(2.0 - length(offset.xz) / (style.reach + 2.0 * abs(offset.y)));
    let alpha = max(0.3 * lines(cells), 0.65 * lines(cells / 10.0)) * fading;
    let is_seen = distance > 0.0 && distance < 1.001 * distance_at(depth_at(pixel.xy));
    return select(vec4f(0.0), vec4f(0.8, 0.82, 0.86, 1.0) * alpha, is_seen);
}

fn is_selected(pixel: vec2f) -> bool {
    return textureLoad(numbers, vec2u(clamp(pixel, vec2f(0.0), view.size - 1.0)), 0).w > 0.0;
}

@fragment
fn outline(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    var hits = 0.0;
    for (var tap = 0; tap < 12; tap++) {
        let angle = f32(tap) * PI / 6.0;
        hits += f32(is_selected(pixel.xy + vec2f(
            cos(angle),
            sin(angle),
        ) * style.line_width * (2.0 - f32(tap & 1) * 0.8)));
    }
    return vec4f(1.0, 0.62, 0.15, 1.0) * select(saturate(hits / 2.0), 0.0, is_selected(pixel.xy));
}
