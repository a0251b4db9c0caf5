// One field of the G-buffer as a picture of any size.
#import lib/full_screen
#import lib/gbuffer_read
#import lib/shown

@group(2) @binding(0) var rt3: texture_2d<f32>;

fn texel_at(screen: Screen) -> vec2u {
    return vec2u(screen.uv * view.size);
}

fn surface_at(screen: Screen) -> Surface {
    return load_surface(texel_at(screen), textureLoad(rt3, texel_at(screen), 0));
}

fn if_covered(screen: Screen, pixel: vec4f) -> vec4f {
    return select(shown_background(), pixel, textureLoad(rt3, texel_at(screen), 0).a > 0.0);
}

@fragment
fn albedo(screen: Screen) -> @location(0) vec4f {
    return if_covered(screen, shown_color(surface_at(screen).diffuse));
}

@fragment
fn occlusion(screen: Screen) -> @location(0) vec4f {
    return if_covered(screen, shown_number(surface_at(screen).occlusion));
}

@fragment
fn specular(screen: Screen) -> @location(0) vec4f {
    return if_covered(screen, shown_color(surface_at(screen).f0));
}

@fragment
fn gloss(screen: Screen) -> @location(0) vec4f {
    return if_covered(screen, shown_number(1.0 - surface_at(screen).roughness));
}

@fragment
fn normal(screen: Screen) -> @location(0) vec4f {
    return if_covered(screen, shown_direction(surface_at(screen).normal));
}

@fragment
fn emission(screen: Screen) -> @location(0) vec4f {
    return if_covered(screen, shown_color(surface_at(screen).emission));
}

// White at the nearest part of the scene's bounds, black at the farthest.
@fragment
fn depth(screen: Screen) -> @location(0) vec4f {
    let distance = distance_at(textureLoad(depth_buffer, texel_at(screen), 0));
    let range = view.distance_range;
    return if_covered(screen, shown(vec3f(distance), vec3f(1.0 - sqrt(saturate((distance - range.x) / max(range.y - range.x, 1e-20))))));
}
