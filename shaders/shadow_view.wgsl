// Pictures of the shadows' and the occlusion's workings.

#import lib::depth_read::{depth_at, normal_at, point_at}
#import lib::frame::{direction_to_eye, encoded_background, view}
#import lib::full_screen::FullScreenInput
#import lib::lighting_inputs::{screen_terms, shadow_atlas}
#import lib::shadows::cascade_at

fn where_covered(pixel: vec2f, color: vec3f) -> vec4f {
    return select(encoded_background(), vec4f(color, 1.0), depth_at(pixel) > 0.0);
}

@fragment
fn ao(screen: FullScreenInput) -> @location(0) vec4f {
    return where_covered(screen.pixel.xy, textureLoad(screen_terms, vec2u(screen.pixel.xy), 0).rrr);
}

@fragment
fn shadow_mask(screen: FullScreenInput) -> @location(0) vec4f {
    return where_covered(screen.pixel.xy, textureLoad(screen_terms, vec2u(screen.pixel.xy), 0).ggg);
}

// Red is the nearest, then yellow, green and blue.
@fragment
fn cascades(screen: FullScreenInput) -> @location(0) vec4f {
    const COLORS = array(vec3f(0.9, 0.35, 0.3), vec3f(0.9, 0.8, 0.3), vec3f(0.35, 0.8, 0.4), vec3f(0.35, 0.5, 0.9));
    let point = point_at(screen.pixel.xy);
    let shade = 0.5 + 0.5 * dot(normal_at(screen.pixel.xy, point), direction_to_eye(point));
    return where_covered(screen.pixel.xy, COLORS[cascade_at(dot(point, view.forward), screen.pixel.xy)] * shade);
}

// The maps' depths span many powers of ten, so they show as contours.
@fragment
fn shadow_atlas_view(screen: FullScreenInput) -> @location(0) vec4f {
    let uv = (screen.pixel.xy - 0.5 * view.size) / min(view.size.x, view.size.y) + 0.5;
    let depth = textureLoad(
        shadow_atlas,
        vec2u(clamp(uv, vec2f(0.0), vec2f(0.9999)) * vec2f(textureDimensions(shadow_atlas))),
        0,
    );
    let shade = select(0.08, 0.6 + 0.35 * sin(2.0 * log2(depth) + 24.0 * depth), depth > 0.0);
    return vec4f(vec3f(select(0.0, shade, all(uv == saturate(uv)))), 1.0);
}
