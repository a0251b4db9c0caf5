// Group 3 of the passes that light: what they read besides the surface and the lights' own records.

#import lib::fragment_lists::{FragmentList, ListLayout}
#import lib::table::table_texel
#import shared::MOST_PROBES

// For a light that has a shadow, a cookie, a falloff curve or an area, and for a sample of the sky.
struct LightFeatures {
    // A quaternion.
    light_from_world: vec4f,
    // A sky sample's weight.
    sky_weight: vec3f,
    // From 0 for no shadow to 1.
    shadow_strength: f32,
    first_map: u32,
    // A sun's cascades, 1 for a spot, or 6 for a cube.
    map_count: u32,
    // The screen-space mask holds its shadow.
    uses_shadow_mask: u32,
    // From the light's frame into the cookie. 0 for a point light's panorama.
    cookie_scale: f32,
    // Layers of `cookies`, or -1.
    cookie: i32,
    falloff: i32,
    // An area light's, or 0.
    half_size: vec2f,
}

// Seen along -Z. Under perspective `depth_scale` is the near plane.
struct ShadowMap {
    centre: vec3f,
    depth_scale: f32,
    // In the atlas, in texels. A map that is not drawn has no side.
    corner: vec2f,
    side: f32,
    // From the map's frame to -1..1 across it.
    projection_scale: f32,
}

// A reflection probe. All is in the world.
struct Probe {
    centre: vec3f,
    // Its texels times this are radiance.
    scale: f32,
    low: vec3f,
    // How far outside its box it reaches in full, and then again as it fades.
    margin: f32,
    high: vec3f,
}

struct LightingConstants {
    probes: array<Probe, MOST_PROBES>,
    // Where the first three cascades end, along the view.
    cascade_ends: vec3f,
    probe_count: u32,
}

// By a light's place in the tree. Record 0 changes nothing, and the sky's samples follow it.
@group(3) @binding(0) var<storage> features_of_light: array<u32>;
// The LightFeatures, and then the ShadowMaps.
@group(3) @binding(1) var feature_table: texture_storage_2d<rgba32uint, read>;
@group(3) @binding(2) var shadow_atlas: texture_depth_2d;
@group(3) @binding(3) var shadow_sampler: sampler_comparison;
@group(3) @binding(4) var cookies: texture_2d_array<f32>;
// Ambient occlusion, and the main light's shadow. Those do not apply to transparent objects, which get the
// opaque frame's distances here.
@group(3) @binding(5) var screen_terms: texture_2d<f32>;
@group(3) @binding(6) var backdrop: texture_2d<f32>;
@group(3) @binding(7) var<uniform> constants: LightingConstants;
@group(3) @binding(8) var probe_maps: texture_cube_array<f32>;
@group(3) @binding(9) var lighting_sampler: sampler;
@group(3) @binding(10) var<uniform> list_layout: ListLayout;
@group(3) @binding(11) var<storage> fragment_lists: array<FragmentList>;

fn features_at(index: u32) -> LightFeatures {
    let a = bitcast<vec4f>(textureLoad(feature_table, table_texel(4u * index)));
    let b = bitcast<vec4f>(textureLoad(feature_table, table_texel(4u * index + 1u)));
    let c = textureLoad(feature_table, table_texel(4u * index + 2u));
    let d = textureLoad(feature_table, table_texel(4u * index + 3u));
    return LightFeatures(a, b.xyz, b.w, c.x, c.y, c.z, bitcast<f32>(c.w), i32(d.x), i32(d.y), bitcast<vec2f>(d.zw));
}

fn shadow_map_at(index: u32) -> ShadowMap {
    let a = bitcast<vec4f>(textureLoad(feature_table, table_texel(2u * index)));
    let b = bitcast<vec4f>(textureLoad(feature_table, table_texel(2u * index + 1u)));
    return ShadowMap(a.xyz, a.w, b.xy, b.z, b.w);
}
