// What the forward paths share.
#import lib/material
#import lib/shading
#import lib/tally

override BLENDED: bool;
// In the order of src/scene/state.rs, and then explicit factors.
override BLEND_MODE: u32;

// What each mode's factors, in src/render/geometry/state.rs, need of the shader.
fn blend_source(color: vec3f, alpha: f32) -> vec4f {
    switch BLEND_MODE {
        case 0u: { return vec4f(color * alpha, alpha); }
        case 2u, 8u: { return vec4f(color * alpha, saturate(max3(color * alpha))); }
        case 3u, 4u: { return saturate(vec4f(color, max3(color)) * alpha); }
        case 5u: { return vec4f(mix(vec3f(1.0), color, alpha), 0.0); }
        case 6u: { return vec4f(mix(vec3f(1.0), 2.0 * color, alpha), 0.0); }
        case 7u: { return vec4f(min(color / max(alpha, 1e-9), vec3f(BRIGHTEST)) + select(0.0, BRIGHTEST, alpha == 0.0), 0.0); }
        default: { return vec4f(color, alpha); }
    }
}

// A vertex cannot know which side of its triangles will show, so it takes the side that faces the eye.
fn facing_side(vertex: Fragment, position: vec3f) -> f32 {
    return select(1.0, -1.0, DOUBLE_SIDED && dot(vertex.normal.xyz, direction_to_eye(position)) < 0.0);
}

// Premultiplied by coverage. Emission is added once in all, and what lies behind once for each batch of lights.
fn lit_color(surface: Surface, lobes: Lobes, fragment: Fragment, adds_emission: bool, adds_backdrop: bool) -> vec4f {
    var radiance = reflected(lobes, surface) + select(vec3f(0.0), surface.emission, adds_emission);
    radiance = layered_radiance(radiance, surface, lobes.layers, fragment.pixel, adds_emission, adds_backdrop); #if LAYERED
    radiance = fogged(radiance, position_at(fragment.pixel.xy, distance_at(fragment.pixel.z)), adds_emission); #if FOG
    return select(vec4f(radiance, 1.0), blend_source(radiance, surface.alpha), BLENDED);
}
