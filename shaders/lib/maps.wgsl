// Group 1 of every pass that draws objects: a material's factors and textures.
#import lib/mesh

// The frame is one of many that are averaged, so it may show finer detail.
override SUPERSAMPLED: bool;

struct Material {
    base_color: vec4f,
    emission: vec3f,
    emission_strength: f32,
    specular_color: vec3f,
    specular: f32,
    sheen_color: vec3f,
    sheen_roughness: f32,
    attenuation_color: vec3f,
    attenuation_distance: f32,
    diffuse_transmission_color: vec3f,
    diffuse_transmission: f32,
    rim_color: vec3f,
    rim_power: f32,
    metallic: f32,
    roughness: f32,
    glossiness: f32,
    normal_scale: f32,
    occlusion_strength: f32,
    alpha_cutoff: f32,
    ior: f32,
    clearcoat: f32,
    clearcoat_roughness: f32,
    clearcoat_normal_scale: f32,
    anisotropy: f32,
    anisotropy_rotation: f32,
    iridescence: f32,
    iridescence_ior: f32,
    iridescence_thinnest: f32,
    iridescence_thickest: f32,
    transmission: f32,
    thickness: f32,
    dispersion: f32,
    light_map_strength: f32,
    toon_steps: f32,
    extrusion: f32,
    extrusion_pixels: f32,
    // For each slot, the rows of its transform, and then each axis's wrapping.
    placements: array<mat2x4f, 31>,
    // A mirror's: from a place on the screen to one in its picture, as a scale and an offset. Zero with no picture.
    reflection_placement: vec4f,
    parameters: array<vec4f, 16>,
}

@group(1) @binding(0) var<uniform> material: Material;
@group(1) @binding(1) var base_color_map: texture_2d<f32>;
@group(1) @binding(2) var base_color_sampler: sampler;
@group(1) @binding(3) var metallic_roughness_map: texture_2d<f32>;
@group(1) @binding(4) var metallic_roughness_sampler: sampler;
@group(1) @binding(5) var normal_map: texture_2d<f32>;
@group(1) @binding(6) var normal_sampler: sampler;
@group(1) @binding(7) var occlusion_map: texture_2d<f32>;
@group(1) @binding(8) var occlusion_sampler: sampler;
@group(1) @binding(9) var emission_map: texture_2d<f32>;
@group(1) @binding(10) var emission_sampler: sampler;
// The extensions' textures share three bindings. Any more are copied into the layers of an array.
@group(1) @binding(11) var first_extra_map: texture_2d<f32>;
@group(1) @binding(12) var first_extra_sampler: sampler;
@group(1) @binding(13) var second_extra_map: texture_2d<f32>;
@group(1) @binding(14) var second_extra_sampler: sampler;
@group(1) @binding(15) var third_extra_map: texture_2d<f32>;
@group(1) @binding(16) var third_extra_sampler: sampler;
@group(1) @binding(17) var overflow_maps: texture_2d_array<f32>;
@group(1) @binding(18) var overflow_sampler: sampler;

// A `map` is an override: 0 for no texture, or else the fields that src/render/geometry/materials.rs packs.
fn map_uv(map: u32, fragment: Fragment) -> vec2f {
    let uv = uv_of(fragment, extractBits(map, 2u, 3u));
    return select(uv, vec4f(uv, 1.0, 0.0) * material.placements[extractBits(map, 5u, 5u)], extractBits(map, 1u, 1u) == 1u);
}

// White for a texture that the material lacks, at no cost.
fn read_map(texels: texture_2d<f32>, filtering: sampler, map: u32, fragment: Fragment) -> vec4f {
    if map == 0u {
        return vec4f(1.0);
    }
    return textureSampleBias(texels, filtering, map_uv(map, fragment), -1.0); #if FINER_TEXELS
    return textureSample(texels, filtering, map_uv(map, fragment)); #if !FINER_TEXELS
}

// The alpha for a mask to test. A mean over many texels would lose every wire and leaf that is thinner than a pixel,
// so this takes one texel from under the pixel: each then passes as often as the share that it covers.
fn unfiltered_alpha(texels: texture_2d<f32>, map: u32, fragment: Fragment, filtered: f32) -> f32 {
    let uv = map_uv(map, fragment);
    let size = vec2f(textureDimensions(texels));
    let footprint = mat2x2f(dpdx(uv), dpdy(uv));
    let texels_across = max(length(footprint[0] * size), length(footprint[1] * size));
    // From the pixel's middle while edges are sharp, and from anywhere in it once a regular pattern could beat with it.
    let anywhere = vec2f(noise(fragment.pixel.xy), noise(fragment.pixel.yx * 3.0)) - 0.5;
    let place = wrapped(map, uv + footprint * anywhere * saturate(texels_across / 4.0 - 0.5), size);
    let alpha = textureLoad(texels, min(vec2u(fract(place) * size), vec2u(size) - 1u), 0).a;
    return select(filtered, alpha, texels_across > 1.0);
}

// A vertex stands for the texels all round it, so it reads the level that is 16 texels wide.
fn read_blurred_map(texels: texture_2d<f32>, filtering: sampler, map: u32, vertex: Fragment) -> vec4f {
    if map == 0u {
        return vec4f(1.0);
    }
    return textureSampleLevel(texels, filtering, map_uv(map, vertex), f32(textureNumLevels(texels)) - 5.0);
}

fn read_extra_map(map: u32, fragment: Fragment) -> vec4f {
    return read_extra(map, map_uv(map, fragment));
}

fn read_extra(map: u32, uv: vec2f) -> vec4f {
    switch select(map >> 10u, 99u, map == 0u) {
        case 99u: { return vec4f(1.0); }
        case 0u: { return textureSample(first_extra_map, first_extra_sampler, uv); }
        case 1u: { return textureSample(second_extra_map, second_extra_sampler, uv); }
        case 2u: { return textureSample(third_extra_map, third_extra_sampler, uv); }
        default: { return textureSample(overflow_maps, overflow_sampler, wrapped(map, uv, vec2f(textureDimensions(overflow_maps))), (map >> 10u) - 3u); }
    }
}

// For where there are no derivatives: at a vertex, or in the loop over lights.
fn read_extra_level(map: u32, uv: vec2f, level: f32) -> vec4f {
    switch select(map >> 10u, 99u, map == 0u) {
        case 99u: { return vec4f(1.0); }
        case 0u: { return textureSampleLevel(first_extra_map, first_extra_sampler, uv, level); }
        case 1u: { return textureSampleLevel(second_extra_map, second_extra_sampler, uv, level); }
        case 2u: { return textureSampleLevel(third_extra_map, third_extra_sampler, uv, level); }
        default: { return textureSampleLevel(overflow_maps, overflow_sampler, wrapped(map, uv, vec2f(textureDimensions(overflow_maps))), (map >> 10u) - 3u, level); }
    }
}

// For reading with a sampler that repeats, as the array's layers do, or with none. 1 mirrors and 2 clamps.
fn wrapped(map: u32, uv: vec2f, size: vec2f) -> vec2f {
    let rows = material.placements[extractBits(map, 5u, 5u)];
    let wrap = vec2f(rows[0].w, rows[1].w);
    let edge = 0.5 / size;
    let folded = select(uv, 1.0 - abs(2.0 * fract(uv * 0.5) - 1.0), wrap == vec2f(1.0));
    return select(clamp(folded, edge, 1.0 - edge), uv, wrap == vec2f(0.0));
}
