// Reading a material's textures.
//
// A `map` is a number that says how one slot is read: see `MapCode` in src/render/shaders/shared.rs. It is a
// constant in each pipeline, so the choices below cost nothing when the shader runs.

#import lib::frame::interleaved_noise
#import lib::material_bindings::{
    fifth_map, fifth_sampler, first_map, first_sampler, fourth_map, fourth_sampler, material, overflow_maps,
    overflow_sampler, second_map, second_sampler, third_map, third_sampler,
}
#import lib::mesh::{Fragment, uv_of}
#import shared::{
    BOUND_MAPS, CORE_SLOTS, MAP_BINDING_SHIFT, MAP_SLOT_SHIFT, MAP_TRANSFORMED_BIT, MAP_UV_SET_SHIFT, WRAP_MIRROR,
    WRAP_REPEAT,
}

const NO_MAP = 0xffffu;

fn binding_of(map: u32) -> u32 {
    return select(map >> MAP_BINDING_SHIFT, NO_MAP, map == 0u);
}

fn slot_of(map: u32) -> u32 {
    return extractBits(map, MAP_SLOT_SHIFT, MAP_BINDING_SHIFT - MAP_SLOT_SHIFT);
}

// The rows of the slot's transform. Each `w` is that axis's wrapping.
fn uv_transform_of(map: u32) -> mat2x4f {
    return material.uv_transforms[slot_of(map)];
}

fn map_uv(map: u32, fragment: Fragment) -> vec2f {
    let uv = uv_of(fragment, extractBits(map, MAP_UV_SET_SHIFT, MAP_SLOT_SHIFT - MAP_UV_SET_SHIFT));
    return select(uv, vec4f(uv, 1.0, 0.0) * uv_transform_of(map), (map & MAP_TRANSFORMED_BIT) != 0u);
}

// White for a texture that the material lacks.
fn read_map(map: u32, fragment: Fragment) -> vec4f {
#if FINER_TEXELS == true
    if slot_of(map) < CORE_SLOTS {
        return sample_finer_map(map, map_uv(map, fragment));
    }
#endif
    return sample_map(map, map_uv(map, fragment));
}

fn sample_map(map: u32, uv: vec2f) -> vec4f {
    switch binding_of(map) {
        case NO_MAP: { return vec4f(1.0); }
        case 0u: { return textureSample(first_map, first_sampler, uv); }
        case 1u: { return textureSample(second_map, second_sampler, uv); }
        case 2u: { return textureSample(third_map, third_sampler, uv); }
        case 3u: { return textureSample(fourth_map, fourth_sampler, uv); }
        case 4u: { return textureSample(fifth_map, fifth_sampler, uv); }
        default: {
            let place = wrapped(map, uv, vec2f(textureDimensions(overflow_maps)));
            return textureSample(overflow_maps, overflow_sampler, place, binding_of(map) - BOUND_MAPS);
        }
    }
}

// One level finer, for a frame that is one of many that are averaged.
fn sample_finer_map(map: u32, uv: vec2f) -> vec4f {
    switch binding_of(map) {
        case NO_MAP: { return vec4f(1.0); }
        case 0u: { return textureSampleBias(first_map, first_sampler, uv, -1.0); }
        case 1u: { return textureSampleBias(second_map, second_sampler, uv, -1.0); }
        case 2u: { return textureSampleBias(third_map, third_sampler, uv, -1.0); }
        case 3u: { return textureSampleBias(fourth_map, fourth_sampler, uv, -1.0); }
        case 4u: { return textureSampleBias(fifth_map, fifth_sampler, uv, -1.0); }
        default: {
            let place = wrapped(map, uv, vec2f(textureDimensions(overflow_maps)));
            return textureSampleBias(overflow_maps, overflow_sampler, place, binding_of(map) - BOUND_MAPS, -1.0);
        }
    }
}

// For where there are no derivatives: at a vertex, or in the loop over lights.
fn sample_map_level(map: u32, uv: vec2f, level: f32) -> vec4f {
    switch binding_of(map) {
        case NO_MAP: { return vec4f(1.0); }
        case 0u: { return textureSampleLevel(first_map, first_sampler, uv, level); }
        case 1u: { return textureSampleLevel(second_map, second_sampler, uv, level); }
        case 2u: { return textureSampleLevel(third_map, third_sampler, uv, level); }
        case 3u: { return textureSampleLevel(fourth_map, fourth_sampler, uv, level); }
        case 4u: { return textureSampleLevel(fifth_map, fifth_sampler, uv, level); }
        default: {
            let place = wrapped(map, uv, vec2f(textureDimensions(overflow_maps)));
            return textureSampleLevel(overflow_maps, overflow_sampler, place, binding_of(map) - BOUND_MAPS, level);
        }
    }
}

// A vertex stands for the texels all round it, so it reads the level that is 16 texels wide.
fn read_blurred_map(map: u32, vertex: Fragment) -> vec4f {
    // Only the first four slots are read so, and they have no later binding.
    let level_counts = vec4u(
        textureNumLevels(first_map),
        textureNumLevels(second_map),
        textureNumLevels(third_map),
        textureNumLevels(fourth_map),
    );
    return sample_map_level(map, map_uv(map, vertex), f32(level_counts[min(binding_of(map), 3u)]) - 5.0);
}

// The alpha for a mask to test. A mean over many texels would lose every wire and leaf that is thinner than a pixel,
// so this takes one texel from under the pixel: each then passes as often as the share that it covers.
fn unfiltered_alpha(fragment: Fragment, filtered: f32) -> f32 {
    // The base colour is the first slot, so it has the first binding.
    let uv = map_uv(#{MAP_BASE_COLOR}, fragment);
    let size = vec2f(textureDimensions(first_map));
    let footprint = mat2x2f(dpdx(uv), dpdy(uv));
    let texels_across = max(length(footprint[0] * size), length(footprint[1] * size));
    // From the pixel's middle while edges are sharp, and from anywhere in it once a regular pattern could beat with it.
    let anywhere = vec2f(interleaved_noise(fragment.pixel.xy), interleaved_noise(fragment.pixel.yx * 3.0)) - 0.5;
    let place = wrapped(#{MAP_BASE_COLOR}, uv + footprint * anywhere * saturate(texels_across / 4.0 - 0.5), size);
    let alpha = textureLoad(first_map, min(vec2u(fract(place) * size), vec2u(size) - 1u), 0).a;
    return select(filtered, alpha, texels_across > 1.0);
}

// For reading with a sampler that repeats, as the array's layers do, or with none.
fn wrapped(map: u32, uv: vec2f, size: vec2f) -> vec2f {
    let rows = uv_transform_of(map);
    let wrap = vec2f(rows[0].w, rows[1].w);
    let edge = 0.5 / size;
    let folded = select(uv, 1.0 - abs(2.0 * fract(uv * 0.5) - 1.0), wrap == vec2f(WRAP_MIRROR));
    return select(clamp(folded, edge, 1.0 - edge), uv, wrap == vec2f(WRAP_REPEAT));
}
