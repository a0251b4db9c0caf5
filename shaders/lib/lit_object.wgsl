// What the forward paths share.
#import lib/material
#import lib/shading
#import lib/tally
#import lib/transmittance #if LISTED

override BLENDED: bool;
// In the order of src/scene/state.rs, and then explicit factors.
override BLEND_MODE: u32;
override ADDITIVE: bool;
override LISTED: bool;
// Blended glass, which replaces the frame with a blend of itself and its backdrop.
override OVER_BACKDROP: bool;

struct Coverage {
    @builtin(front_facing) is_front: bool,
    @builtin(sample_mask) samples: u32, #if LISTED
}

// A surface, and the share of its light that reaches the eye through those in front.
struct SeenSurface {
    surface: Surface,
    transmittance: f32,
}

// Discards the fragment if it is masked out or hidden.
fn seen_surface(fragment: Fragment, coverage: Coverage) -> SeenSurface {
    var seen = SeenSurface(material_surface(fragment, coverage.is_front), 1.0);
    seen.transmittance = transmittance_to(fragment.pixel, coverage.samples); #if LISTED
    return seen;
}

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
fn lit_color(seen: SeenSurface, lobes: Lobes, fragment: Fragment, adds_emission: bool, adds_backdrop: bool) -> vec4f {
    let surface = seen.surface;
    var radiance = reflected(lobes, surface) + select(vec3f(0.0), surface.emission, adds_emission);
    radiance = layered_radiance(radiance, surface, lobes.layers, fragment.pixel, adds_emission, adds_backdrop && !LISTED); #if LAYERED
    radiance = fogged(radiance, position_at(fragment.pixel.xy, distance_at(fragment.pixel.z)), adds_emission); #if FOG
    var source = select(vec4f(radiance, 1.0), blend_source(radiance, surface.alpha), BLENDED);
    source += textureLoad(backdrop, vec2u(fragment.pixel.xy), 0) * (1.0 - source.a); #if OVER_BACKDROP
    // A listed fragment darkened the frame behind it as it was listed, and now only adds.
    return select(source, vec4f(source.rgb, source.a * f32(ADDITIVE)) * seen.transmittance, LISTED);
}
