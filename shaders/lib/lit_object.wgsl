// What the forward paths share.

#import lib::frame::{direction_to_eye, fogged}
#import lib::layers::layered_radiance
#import lib::lighting_inputs::backdrop
#import lib::lobes::Lobes
#import lib::material::material_surface
#import lib::math::{BRIGHTEST, max_component}
#import lib::mesh::{Fragment, position_of}
#import lib::shading::reflected
#import lib::surface::Surface
#import lib::transmittance::transmittance_to

struct Coverage {
    @builtin(front_facing) is_front: bool,
#if LISTED == true
    @builtin(sample_index) sample: u32,
#endif
}

// A surface, and the share of its light that reaches the eye through those in front.
struct SeenSurface {
    surface: Surface,
    transmittance: f32,
}

// Discards the fragment if it is masked out or hidden.
fn seen_surface(fragment: Fragment, coverage: Coverage) -> SeenSurface {
    var seen = SeenSurface(material_surface(fragment, coverage.is_front), 1.0);
#if LISTED == true
    seen.transmittance = transmittance_to(fragment.pixel, coverage.sample);
#endif
    return seen;
}

// What each mode's factors, in src/render/draws/state.rs, need of the shader.
fn blend_source(color: vec3f, alpha: f32) -> vec4f {
    if #{BLEND_ALPHA} {
        return vec4f(color * alpha, alpha);
    } else if #{BLEND_ADDITIVE} || #{BLEND_LIGHTEN} {
        return vec4f(color * alpha, saturate(max_component(color * alpha)));
    } else if #{BLEND_SOFT_ADDITIVE} || #{BLEND_SCREEN} {
        return saturate(vec4f(color, max_component(color)) * alpha);
    } else if #{BLEND_MULTIPLY} {
        return vec4f(mix(vec3f(1.0), color, alpha), 0.0);
    } else if #{BLEND_DOUBLE_MULTIPLY} {
        return vec4f(mix(vec3f(1.0), 2.0 * color, alpha), 0.0);
    } else if #{BLEND_DARKEN} {
        return vec4f(min(color / max(alpha, 1e-9), vec3f(BRIGHTEST)) + select(0.0, BRIGHTEST, alpha == 0.0), 0.0);
    }
    // Premultiplied, or with explicit factors.
    return vec4f(color, alpha);
}

// A vertex cannot know which side of its triangles will show, so it takes the side that faces the eye.
fn facing_side(vertex: Fragment, position: vec3f) -> f32 {
    return select(1.0, -1.0, #{DOUBLE_SIDED} && dot(vertex.normal.xyz, direction_to_eye(position)) < 0.0);
}

// Premultiplied by coverage. Emission is added once in all, and what lies behind once for each batch of lights.
fn lit_color(seen: SeenSurface, lobes: Lobes, fragment: Fragment, adds_emission: bool, adds_backdrop: bool) -> vec4f {
    let surface = seen.surface;
    var radiance = reflected(lobes, surface) + select(vec3f(0.0), surface.emission, adds_emission);
#if LAYERED == true
    radiance = layered_radiance(
        radiance,
        surface,
        lobes.layered,
        fragment.pixel,
        adds_emission,
        adds_backdrop && !#{LISTED},
    );
#endif
#if FOG == true
    radiance = fogged(radiance, position_of(fragment), adds_emission);
#endif
    var source = select(vec4f(radiance, 1.0), blend_source(radiance, surface.alpha), #{BLENDED});
#if OVER_BACKDROP == true
    source += textureLoad(backdrop, vec2u(fragment.pixel.xy), 0) * (1.0 - source.a);
#endif
    // A listed fragment darkened the frame behind it as it was listed, and now only adds.
    return select(source, vec4f(source.rgb, source.a * f32(#{BLEND_ADDITIVE})) * seen.transmittance, #{LISTED});
}
