// Group 3 of the passes that light: what they read besides the surface and the lights' own records.
#import lib/fragment_lists
#import lib/frame

// For a light that has a shadow, a cookie, a falloff curve or an area, and for a sample of the sky.
struct Detail {
    light_from_world: vec4f,
    // A sky sample's weight.
    color: vec3f,
    // From 0 for no shadow to 1.
    shadow: f32,
    first_map: u32,
    // A sun's cascades, 1 for a spot, or 6 for a cube.
    map_count: u32,
    // The screen-space mask holds its shadow.
    is_masked: u32,
    cookie_scale: f32,
    // Layers of `cookies`, or -1.
    cookie: i32,
    falloff: i32,
    half_size: vec2f,
}

// Seen along -Z. Under perspective `depth_scale` is the near plane.
struct ShadowMap {
    centre: vec3f,
    depth_scale: f32,
    // In the atlas, in texels. A map that is not drawn has no side.
    corner: vec2f,
    side: f32,
    zoom: f32,
}

struct Probe {
    centre: vec4f,
    low: vec4f,
    high: vec4f,
}

struct Probes {
    all: array<Probe, 8>,
    count: u32,
}

// By a light's place in the tree. Detail 0 changes nothing, and the sky's samples follow it.
@group(3) @binding(0) var<storage> detail_of_light: array<u32>;
// The details, and then the shadow maps, because a stage has only four tables.
@group(3) @binding(1) var details: Table;
@group(3) @binding(2) var shadow_atlas: texture_depth_2d;
@group(3) @binding(3) var shadow_sampler: sampler_comparison;
@group(3) @binding(4) var cookies: texture_2d_array<f32>;
// Ambient occlusion, and the main light's shadow. Those do not apply to the late pass, which gets the
// opaque frame's distances here, because a stage has only 16 textures.
@group(3) @binding(5) var screen_terms: texture_2d<f32>;
@group(3) @binding(6) var backdrop: texture_2d<f32>;
@group(3) @binding(7) var<uniform> probes: Probes;
@group(3) @binding(8) var probe_maps: texture_cube_array<f32>;
@group(3) @binding(9) var surroundings_sampler: sampler;
@group(3) @binding(10) var<uniform> list_layout: ListLayout;
@group(3) @binding(11) var<storage> fragment_lists: array<FragmentList>;

fn detail_at(index: u32) -> Detail {
    let a = bitcast<vec4f>(textureLoad(details, table_texel(4u * index)));
    let b = bitcast<vec4f>(textureLoad(details, table_texel(4u * index + 1u)));
    let c = textureLoad(details, table_texel(4u * index + 2u));
    let d = textureLoad(details, table_texel(4u * index + 3u));
    return Detail(a, b.xyz, b.w, c.x, c.y, c.z, bitcast<f32>(c.w), i32(d.x), i32(d.y), bitcast<vec2f>(d.zw));
}

fn shadow_map_at(index: u32) -> ShadowMap {
    let a = bitcast<vec4f>(textureLoad(details, table_texel(2u * index)));
    let b = bitcast<vec4f>(textureLoad(details, table_texel(2u * index + 1u)));
    return ShadowMap(a.xyz, a.w, b.xy, b.z, b.w);
}
