// Group 1 of every pass that draws objects: a glTF material turns a Fragment into a Surface.
#import lib/mesh
#import lib/surface

// For each texture, the coordinate set that it reads.
const NO_TEXTURE = 0u;
const FIRST_UV = 1u;
const SECOND_UV = 2u;
override BASE_COLOR_MAP: u32;
override METALLIC_ROUGHNESS_MAP: u32;
override NORMAL_MAP: u32;
override OCCLUSION_MAP: u32;
override EMISSION_MAP: u32;

override MASKED: bool;
override DOUBLE_SIDED: bool;

struct Material {
    base_color: vec4f,
    emission: vec3f,
    metallic: f32,
    roughness: f32,
    normal_scale: f32,
    occlusion_strength: f32,
    alpha_cutoff: f32,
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

// White for a texture that the material lacks, at no cost: `uv_set` is known when the pipeline compiles.
fn read_map(map: texture_2d<f32>, filtering: sampler, uv_set: u32, fragment: Fragment) -> vec4f {
    if uv_set == NO_TEXTURE {
        return vec4f(1.0);
    }
    return textureSample(map, filtering, uv_of(fragment, uv_set));
}

// A vertex stands for the texels all round it, so it reads the level that is 16 texels wide.
fn read_blurred_map(map: texture_2d<f32>, filtering: sampler, uv_set: u32, vertex: Fragment) -> vec4f {
    if uv_set == NO_TEXTURE {
        return vec4f(1.0);
    }
    return textureSampleLevel(map, filtering, uv_of(vertex, uv_set), f32(textureNumLevels(map)) - 5.0);
}

fn uv_of(fragment: Fragment, uv_set: u32) -> vec2f {
    return select(fragment.uv_sets.zw, fragment.uv_sets.xy, uv_set == FIRST_UV);
}

fn base_color(fragment: Fragment) -> vec4f {
    return tinted(read_map(base_color_map, base_color_sampler, BASE_COLOR_MAP, fragment), fragment);
}

fn tinted(texel: vec4f, fragment: Fragment) -> vec4f {
    return material.base_color * select(texel, texel * saturate(fragment.color), HAS_COLORS);
}

// Call it last: on some drivers a discarded pixel spoils its neighbours' derivatives.
fn apply_mask(alpha: f32) {
    if MASKED && alpha < material.alpha_cutoff {
        discard;
    }
}

fn material_surface(fragment: Fragment, base_color: vec3f, front_facing: bool) -> Surface {
    var surface = surface_of_texels(
        base_color,
        read_map(metallic_roughness_map, metallic_roughness_sampler, METALLIC_ROUGHNESS_MAP, fragment),
        read_map(occlusion_map, occlusion_sampler, OCCLUSION_MAP, fragment),
        mapped_normal(fragment) * select(1.0, -1.0, DOUBLE_SIDED && !front_facing),
    );
    surface.roughness = antialiased_roughness(surface.roughness, unit(fragment.normal));
    surface.emission = exposed(material.emission * read_map(emission_map, emission_sampler, EMISSION_MAP, fragment).rgb);
    return surface;
}

// What lighting at a vertex needs of the material.
fn vertex_surface(vertex: Fragment, normal: vec3f) -> Surface {
    var surface = surface_of_texels(
        tinted(read_blurred_map(base_color_map, base_color_sampler, BASE_COLOR_MAP, vertex), vertex).rgb,
        read_blurred_map(metallic_roughness_map, metallic_roughness_sampler, METALLIC_ROUGHNESS_MAP, vertex),
        read_blurred_map(occlusion_map, occlusion_sampler, OCCLUSION_MAP, vertex),
        normal,
    );
    surface.roughness = max(surface.roughness, MIN_ROUGHNESS);
    return surface;
}

fn surface_of_texels(base_color: vec3f, metallic_roughness: vec4f, occlusion: vec4f, normal: vec3f) -> Surface {
    let metallic = material.metallic * metallic_roughness.b;
    return Surface(
        base_color * (1.0 - metallic),
        mix(vec3f(DIELECTRIC_F0), base_color, metallic),
        material.roughness * metallic_roughness.g,
        mix(1.0, occlusion.r, material.occlusion_strength),
        normal,
        vec3f(0.0),
    );
}

// As MikkTSpace bakes it: the interpolated vectors are not normalised first.
fn mapped_normal(fragment: Fragment) -> vec3f {
    if NORMAL_MAP == NO_TEXTURE || !HAS_TANGENTS {
        return unit(fragment.normal);
    }
    let mapped = read_map(normal_map, normal_sampler, NORMAL_MAP, fragment).xyz * 2.0 - 1.0;
    let bitangent = cross(fragment.normal, fragment.tangent.xyz) * fragment.tangent.w;
    let across = (fragment.tangent.xyz * mapped.x + bitangent * mapped.y) * material.normal_scale;
    return unit(across + fragment.normal * mapped.z);
}

// Widens the lobe by the spread of normals within the pixel (Tokuyoshi and Kaplanyan 2019, with their constants).
fn antialiased_roughness(roughness: f32, normal: vec3f) -> f32 {
    const PIXEL_VARIANCE = 1.0 / (2.0 * PI);
    const MOST_WIDENING = 0.18;
    let across = dpdx(normal);
    let down = dpdy(normal);
    let widening = min(PIXEL_VARIANCE * (dot(across, across) + dot(down, down)), MOST_WIDENING);
    let alpha = roughness * roughness;
    return clamp(sqrt(sqrt(alpha * alpha + widening)), MIN_ROUGHNESS, 1.0);
}
