// One field of the G-buffer as a picture of any size.

#import lib::display::{display, display_background, display_color, display_direction, display_number}
#import lib::frame::{distance_at, view}
#import lib::full_screen::FullScreenInput
#import lib::gbuffer_read::{depth_buffer, load_surface}
#import lib::surface::Surface

@group(2) @binding(0) var rt3: texture_2d<f32>;

fn texel_at(screen: FullScreenInput) -> vec2u {
    return vec2u(screen.uv * view.size);
}

fn surface_at(screen: FullScreenInput) -> Surface {
    return load_surface(texel_at(screen), textureLoad(rt3, texel_at(screen), 0));
}

fn if_covered(screen: FullScreenInput, pixel: vec4f) -> vec4f {
    return select(display_background(), pixel, textureLoad(rt3, texel_at(screen), 0).a > 0.0);
}

@fragment
fn albedo(screen: FullScreenInput) -> @location(0) vec4f {
    return if_covered(screen, display_color(surface_at(screen).diffuse));
}

@fragment
fn occlusion(screen: FullScreenInput) -> @location(0) vec4f {
    return if_covered(screen, display_number(surface_at(screen).occlusion));
}

@fragment
fn specular(screen: FullScreenInput) -> @location(0) vec4f {
    return if_covered(screen, display_color(surface_at(screen).f0_));
}

@fragment
fn gloss(screen: FullScreenInput) -> @location(0) vec4f {
    return if_covered(screen, display_number(1.0 - surface_at(screen).roughness));
}

@fragment
fn normal(screen: FullScreenInput) -> @location(0) vec4f {
    return if_covered(screen, display_direction(surface_at(screen).normal));
}

@fragment
fn emission(screen: FullScreenInput) -> @location(0) vec4f {
    return if_covered(screen, display_color(surface_at(screen).emission));
}

// White at the nearest part of the scene's bounds, black at the farthest.
@fragment
fn depth(screen: FullScreenInput) -> @location(0) vec4f {
    let distance = distance_at(textureLoad(depth_buffer, texel_at(screen), 0));
    let range = view.distance_range;
    return if_covered(
        screen,
        display(vec3f(distance), vec3f(1.0 - sqrt(saturate((distance - range.x) / max(range.y - range.x, 1e-20))))),
    );
}
