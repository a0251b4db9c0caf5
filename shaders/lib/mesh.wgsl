// A vertex, and what it hands to its fragments. They carry only the streams that the material reads.

#import lib::frame::{distance_at, objects, position_at, view}

struct Vertex {
    // In the object's own space.
    @location(0) position: vec3f,
#if HAS_NORMALS == true
    @location(1) normal: vec3f,
#endif
#if HAS_TANGENTS == true
    @location(2) tangent: vec4f,
#endif
#if HAS_COLORS == true
    @location(3) color: vec4f,
#endif
    // Two coordinate sets in each.
#if HAS_UVS_A == true
    @location(4) uvs_a: vec4f,
#endif
#if HAS_UVS_B == true
    @location(5) uvs_b: vec4f,
#endif
#if HAS_UVS_C == true
    @location(6) uvs_c: vec4f,
#endif
#if HAS_UVS_D == true
    @location(7) uvs_d: vec4f,
#endif
    // One for each instance: its row in `objects`.
    @location(8) object: u32,
}

struct Fragment {
    // In clip space as the vertex stage gives it, and in pixels and depth as a fragment gets it.
    // Invariant, so that a pass can test against the depth of a prepass.
    @builtin(position) @invariant pixel: vec4f,
    // In the world. `w` is the object's scale along it.
    @location(0) normal: vec4f,
#if HAS_TANGENTS == true
    @location(1) tangent: vec4f,
#endif
#if HAS_COLORS == true
    @location(2) color: vec4f,
#endif
#if HAS_UVS_A == true
    @location(3) uvs_a: vec4f,
#endif
#if HAS_UVS_B == true
    @location(4) uvs_b: vec4f,
#endif
#if HAS_UVS_C == true
    @location(5) uvs_c: vec4f,
#endif
#if HAS_UVS_D == true
    @location(6) uvs_d: vec4f,
#endif
#if USER_SHADER == true
    @location(7) world_position: vec3f,
#endif

    // A vertex stage's result cannot nest, so what single passes add is here too.
#if VARYINGS_OBJECT == true
    @location(8) @interpolate(flat) object: u32,
#else if VARYINGS_MOTION == true
    // In the world, since the frame before.
    @location(8) motion: vec3f,
#else if VARYINGS_PIXEL_LIGHT == true
    // From the lights that are not per pixel.
    @location(8) irradiance: vec3f,
    // The pixel light's record, and its place in the tree.
    @location(9) @interpolate(flat) light_position: vec4f,
    @location(10) @interpolate(flat) light_color: vec4f,
    @location(11) @interpolate(flat) light_cone: vec4f,
    @location(12) @interpolate(flat) light_place: u32,
#else if VARYINGS_LOBES == true
    @location(8) diffuse: vec3f,
    @location(9) head_on: vec3f,
    @location(10) grazing: vec3f,
#if LAYERED == true
    @location(11) coat: vec3f,
    @location(12) sheen: vec3f,
    @location(13) behind: vec3f,
    @location(14) through: vec3f,
#endif
#endif
}

// The rows of an object's transform, with `view.origin` as zero.
fn relative_from_object(object: u32) -> mat3x4f {
    var rows = objects[object];
    rows[0].w -= view.origin.x;
    rows[1].w -= view.origin.y;
    rows[2].w -= view.origin.z;
    return rows;
}

fn relative_position(position: vec3f, object: u32) -> vec3f {
    return vec4f(position, 1.0) * relative_from_object(object);
}

// Relative to the eye.
fn position_of(fragment: Fragment) -> vec3f {
    return position_at(fragment.pixel.xy, distance_at(fragment.pixel.z));
}

// Tangent, bitangent and normal. As MikkTSpace bakes them, they are not normalised after interpolation.
fn tangent_frame(fragment: Fragment) -> mat3x3f {
    var tangent = vec4f(0.0);
#if HAS_TANGENTS == true
    tangent = fragment.tangent;
#endif
    return mat3x3f(tangent.xyz, cross(fragment.normal.xyz, tangent.xyz) * tangent.w, fragment.normal.xyz);
}

fn vertex_color(fragment: Fragment) -> vec4f {
    var color = vec4f(1.0);
#if HAS_COLORS == true
    color = saturate(fragment.color);
#endif
    return color;
}

fn uv_of(fragment: Fragment, uv_set: u32) -> vec2f {
    var pair = vec4f(0.0);
#if HAS_UVS_A == true
    pair = select(pair, fragment.uvs_a, uv_set / 2u == 0u);
#endif
#if HAS_UVS_B == true
    pair = select(pair, fragment.uvs_b, uv_set / 2u == 1u);
#endif
#if HAS_UVS_C == true
    pair = select(pair, fragment.uvs_c, uv_set / 2u == 2u);
#endif
#if HAS_UVS_D == true
    pair = select(pair, fragment.uvs_d, uv_set / 2u == 3u);
#endif
    return select(pair.xy, pair.zw, uv_set % 2u == 1u);
}
