// Group 0: what every pass of one view shares. Positions are relative to the eye unless named `world`.

#import lib::math::{BRIGHTEST, srgb_from_linear, unit}
#import lib::table::table_texel

struct View {
    clip_from_relative: mat4x4f,
    world_eye: vec3f,
    exposure: f32,
    // To the picture's right and top edges from its centre, one unit ahead.
    half_right: vec3f,
    // 1 or 0.
    orthographic: f32,
    half_up: vec3f,
    // Texels of the environment times this are radiance.
    environment_scale: f32,
    forward: vec3f,
    environment_levels: f32,
    // The distance along `forward` is (x + y * depth) / (z + w * depth).
    distance_from_depth: vec4f,
    // Premultiplied, and already in display colour.
    background: vec4f,
    // In pixels.
    size: vec2f,
    // The nearest and farthest distances in the scene's bounds.
    distance_range: vec2f,
    light_count: u32,
    light_tree_height: u32,
    typical_light_range: f32,
    // Unlit colours follow an exposure that the user sets, but not the automatic one.
    unlit_scale: f32,
    // Its density at the eye is in `w`.
    fog: vec4f,
    // In pixels: how far the picture is shifted in this frame.
    jitter: vec2f,
    // Its cosine and sine.
    environment_cos_sin: vec2f,
    // In seconds.
    time: f32,
    background_blur: f32,
    bloom: f32,
    // Changes the noise from one sample of a still view to the next.
    noise_phase: f32,
    // A mirror's, relative to the eye.
    clip_plane: vec4f,
    // What objects are placed from: the eye, or for a shadow map zero.
    origin: vec3f,
    // If this is a tile of a larger picture: that picture's height, and the part of `jitter` that places the tile.
    whole_height: f32,
    crop_shift: vec2f,
    // How many more reflections deep its mirrors may go.
    mirror_depth: u32,
    // The rate at which the fog thins with height.
    fog_thinning: f32,
}

struct Light {
    // For a directional light, the direction to it.
    world_position: vec3f,
    inverse_range_squared: f32,
    // Candela, or lux for a directional light.
    intensity: vec3f,
    // Added to the product with `cone_axis`, it gives the share that a spot lets out.
    cone_offset: f32,
    // Towards the light along a spot's axis, scaled so that the cone's edge is a ramp from 0 to 1.
    cone_axis: vec3f,
    // 0 for a directional light, else 1.
    is_local: f32,
}

@group(0) @binding(0) var<uniform> view: View;
// Three texels for each light, and then one for each node of their tree.
@group(0) @binding(1) var lights: texture_storage_2d<rgba32uint, read>;
// For each object, the rows of its transform into the world.
@group(0) @binding(2) var<storage> objects: array<mat3x4f>;
@group(0) @binding(3) var reflectance_table: texture_2d<f32>;
@group(0) @binding(4) var environment: texture_cube<f32>;
@group(0) @binding(5) var frame_sampler: sampler;

fn light_at(place: u32) -> Light {
    let a = bitcast<vec4f>(textureLoad(lights, table_texel(3u * place)));
    let b = bitcast<vec4f>(textureLoad(lights, table_texel(3u * place + 1u)));
    let c = bitcast<vec4f>(textureLoad(lights, table_texel(3u * place + 2u)));
    return Light(a.xyz, a.w, b.xyz, b.w, c.xyz, c.w);
}

struct Arrival {
    to_light: vec3f,
    // The share of its intensity that arrives.
    attenuation: f32,
}

// By KHR_lights_punctual.
fn arrival(light: Light, world_position: vec3f) -> Arrival {
    let offset = light.world_position - world_position * light.is_local;
    // The floor keeps a light that lies on the surface finite.
    let distance_squared = max(dot(offset, offset), 1e-14);
    let inverse_distance = inverseSqrt(distance_squared);
    let to_light = offset * inverse_distance;
    let range_ratio_squared = distance_squared * light.inverse_range_squared;
    let window = saturate(1.0 - range_ratio_squared * range_ratio_squared)
        * saturate(dot(light.cone_axis, to_light) + light.cone_offset);
    let falloff = window * inverse_distance;
    return Arrival(to_light, falloff * falloff);
}

fn distance_at(depth: f32) -> f32 {
    let terms = view.distance_from_depth;
    // With multisampling, a pixel's centre may lie beyond a triangle's horizon.
    return (terms.x + terms.y * depth) / max(terms.z + terms.w * depth, 1e-12);
}

fn position_at(pixel: vec2f, distance: f32) -> vec3f {
    let across = (pixel - view.jitter) / view.size * 2.0 - 1.0;
    let spread = mix(distance, 1.0, view.orthographic);
    return (view.half_right * across.x - view.half_up * across.y) * spread + view.forward * distance;
}

fn direction_to_eye(position: vec3f) -> vec3f {
    return -unit(select(position, view.forward, view.orthographic > 0.0));
}

// From the eye through a pixel.
fn ray_at(pixel: vec2f) -> vec3f {
    return -direction_to_eye(position_at(pixel, 1.0));
}

// Radiance as half-float targets store it.
fn exposed(radiance: vec3f) -> vec3f {
    return min(radiance * view.exposure, vec3f(BRIGHTEST));
}

fn encoded_background() -> vec4f {
    return vec4f(srgb_from_linear(view.background.rgb), view.background.a);
}

// A direction in the world as one in the environment's pictures.
fn in_environment(direction: vec3f) -> vec3f {
    let turn = view.environment_cos_sin;
    return vec3f(direction.x * turn.x - direction.z * turn.y, direction.y, direction.x * turn.y + direction.z * turn.x);
}

// The share of light that crosses the fog from a point, whose density falls exponentially with height.
fn fog_transmittance(position: vec3f) -> f32 {
    let rise = max(position.y * view.fog_thinning, -60.0);
    return exp(-view.fog.w * length(position) * select((1.0 - exp(-rise)) / rise, 1.0, abs(rise) < 1e-3));
}

// Only one of the passes over a surface adds the fog's own light.
fn fogged(radiance: vec3f, position: vec3f, adds_fog: bool) -> vec3f {
    return mix(view.fog.rgb * f32(adds_fog), radiance, fog_transmittance(position));
}

// From 0 to 1, evenly spread over any few pixels (Jimenez 2014).
fn interleaved_noise(pixel: vec2f) -> f32 {
    return fract(52.9829189 * fract(dot(floor(pixel), vec2f(0.06711056, 0.00583715))) + view.noise_phase);
}
