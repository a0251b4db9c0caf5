// What lighting knows of a point, and the terms that every kind of light and layer shares.

#import lib::brdf::{MIN_N_DOT_V, ggx_distribution, schlick_weight, smith_visibility}
#import lib::frame::{direction_to_eye, frame_sampler, reflectance_table, view}
#import lib::lighting_inputs::screen_terms
#import lib::math::max_component
#import lib::shadows::cascade_at
#import lib::surface::{DIELECTRIC_REFLECTANCE, Surface}

// What all of a point's lights share.
struct ShadingPoint {
    world_position: vec3f,
    normal: vec3f,
    to_eye: vec3f,
    n_dot_v: f32,
    alpha_squared: f32,
    // Of the light that enters the surface head on, the share that does not at grazing angles.
    grazing_loss: f32,
    receives_shadows: bool,
    cascade: u32,
    // From the screen terms, or 1.
    ssao: f32,
    shadow_mask: f32,
}

// Light that has met the shape of each lobe, but not yet the surface's colours.
struct Lobes {
    diffuse: vec3f,
    // The specular lobe, in the parts that F0 and F90 multiply.
    head_on: vec3f,
    grazing: vec3f,
    // Lights evaluated, and those of them that reach the point.
    counts: vec2f,
#if LAYERED == true
    layered: LayerLobes,
#endif
}

// The same for the layers over and under the base surface.
struct LayerLobes {
    coat: vec3f,
    sheen: vec3f,
    behind: vec3f,
    through: vec3f,
}

fn prepare_shading(surface: Surface, position: vec3f, pixel: vec2f) -> ShadingPoint {
    let to_eye = direction_to_eye(position);
    let n_dot_v = clamp(dot(surface.normal, to_eye), MIN_N_DOT_V, 1.0);
    let alpha = surface.roughness * surface.roughness;
    let f0 = dielectric_reflectance(surface);
    let grazing_loss = saturate((surface.f90_ - f0) / (1.0 - f0));
    var shading = ShadingPoint(
        view.world_eye + position,
        surface.normal,
        to_eye,
        n_dot_v,
        alpha * alpha,
        grazing_loss,
        surface.receives_shadows,
        0u,
        1.0,
        1.0,
    );
#if LIGHT_FEATURES == true
    shading.cascade = cascade_at(dot(position, view.forward), pixel);
#endif
#if READS_SCREEN_TERMS == true
    let terms = textureLoad(screen_terms, vec2u(pixel), 0);
    shading.ssao = terms.r;
    shading.shadow_mask = terms.g;
#endif
    return shading;
}

// The reflectance of the dielectric layer over the diffuse lobe.
fn dielectric_reflectance(surface: Surface) -> f32 {
    return min(max_component(surface.f0_), DIELECTRIC_REFLECTANCE);
}

struct Microfacets {
    // GGX, without its Fresnel term.
    lobe: f32,
    // How far that term has risen from F0 towards F90.
    fresnel_weight: f32,
}

fn microfacets(normal: vec3f, to_eye: vec3f, to_light: vec3f, alpha_squared: f32, n_dot_v: f32) -> Microfacets {
    let halfway = to_light + to_eye;
    let halfway_squared = max(dot(halfway, halfway), 1e-12);
    let tilt = cross(normal, halfway);
    let lobe = ggx_distribution(alpha_squared, dot(tilt, tilt) / halfway_squared)
        * smith_visibility(alpha_squared, n_dot_v, saturate(dot(normal, to_light)));
    return Microfacets(lobe, schlick_weight(min(0.5 * sqrt(halfway_squared), 1.0)));
}

// One bounce returns F0 * x + F90 * y of the light. A sheen returns z.
fn dfg_terms(n_dot_v: f32, roughness: f32) -> vec3f {
    let size = vec2f(textureDimensions(reflectance_table));
    let uv = (vec2f(sqrt(n_dot_v), roughness) * (size - 1.0) + 0.5) / size;
    return textureSampleLevel(reflectance_table, frame_sampler, uv, 0.0).xyz;
}

// Energy compensation (Turquin 2019): what a white metal loses comes back, tinted once more.
fn lost_share(single_bounce: vec2f) -> f32 {
    return 1.0 / (single_bounce.x + single_bounce.y) - 1.0;
}

// The share of the environment's light that passes the dielectric layer.
fn passing_share(surface: Surface, single_bounce: vec2f) -> f32 {
    let f0_ = dielectric_reflectance(surface);
    return 1.0 - dot(vec2f(f0_, surface.f90_), single_bounce) * (1.0 + f0_ * lost_share(single_bounce));
}

// An infinite sum times a black surface would be NaN.
fn finite(light: vec3f) -> vec3f {
    return min(light, vec3f(1e30));
}
