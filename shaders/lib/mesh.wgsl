// The vertex stage of every pass that draws objects. It carries only the streams that the material reads.
#import lib/frame

// How many surfaces it lies on, in their own planes.
override DECAL_LEVEL: u32;
// For lines and points: how many pixels' worth of distance they are pulled forward.
override LINE_PULL: u32;

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f, #if HAS_NORMALS
    @location(2) tangent: vec4f, #if HAS_TANGENTS
    @location(3) color: vec4f, #if HAS_COLORS
    // Two coordinate sets in each.
    @location(4) uvs_0: vec4f, #if HAS_UVS_0
    @location(5) uvs_1: vec4f, #if HAS_UVS_1
    @location(6) uvs_2: vec4f, #if HAS_UVS_2
    @location(7) uvs_3: vec4f, #if HAS_UVS_3
}

// The rows of the object's transform, with the eye as the origin.
struct Instance {
    @location(8) x: vec4f,
    @location(9) y: vec4f,
    @location(10) z: vec4f,
}

struct Fragment {
    // Invariant, so that a pass can test against the depth of a prepass.
    @builtin(position) @invariant pixel: vec4f,
    // With the object's scale.
    @location(0) normal: vec4f,
    @location(1) tangent: vec4f, #if HAS_TANGENTS
    @location(2) color: vec4f, #if HAS_COLORS
    @location(3) uvs_0: vec4f, #if HAS_UVS_0
    @location(4) uvs_1: vec4f, #if HAS_UVS_1
    @location(5) uvs_2: vec4f, #if HAS_UVS_2
    @location(6) uvs_3: vec4f, #if HAS_UVS_3
    @location(7) world_position: vec3f, #if USER_SHADER
}

fn relative_position(position: vec3f, instance: Instance) -> vec3f {
    return vec4f(position, 1.0) * mat3x4f(instance.x, instance.y, instance.z);
}

// Changes only the depth, so that what lies on a surface wins against it.
fn pulled_forward(clip: vec4f) -> vec4f {
    if DECAL_LEVEL == 0u && LINE_PULL == 0u {
        return clip;
    }
    let for_line = f32(LINE_PULL) * 2.0 * length(view.up) / view.size.y;
    // Just past the rounding errors of a position. The pipeline adds what the surface's slope needs.
    let for_decal = f32(DECAL_LEVEL) * exp2(-16.0);
    let terms = view.distance_from_depth;
    if view.orthographic > 0.0 {
        return clip + vec4f(0.0, 0.0, for_decal / 32.0 - for_line / terms.y, 0.0);
    }
    return clip + vec4f(0.0, 0.0, (for_decal + for_line) * terms.x / terms.w, 0.0);
}

@vertex
fn depth_vertex(@location(0) position: vec3f, instance: Instance) -> @builtin(position) @invariant vec4f {
    return pulled_forward(view.clip_from_relative * vec4f(relative_position(position, instance), 1.0));
}

@vertex
fn mesh_vertex(vertex: Vertex, instance: Instance) -> Fragment {
    return transform_vertex(vertex, instance);
}

fn transform_vertex(given: Vertex, instance: Instance) -> Fragment {
    var vertex = given;
    vertex = with_user_movement(given, instance); #if USER_MOVES
    let rows = mat3x3f(instance.x.xyz, instance.y.xyz, instance.z.xyz);
    let handedness = select(1.0, -1.0, determinant(rows) < 0.0);

    var fragment: Fragment;
    fragment.pixel = view.clip_from_relative * vec4f(relative_position(vertex.position, instance), 1.0);
    fragment.normal = vec4f(unit(vertex.normal * cofactors(rows)) * handedness, 0.0); #if HAS_NORMALS
    fragment.pixel = extruded(relative_position(vertex.position, instance), fragment.normal.xyz); #if EXTRUDED
    fragment.pixel = pulled_forward(fragment.pixel);
    fragment.world_position = view.origin + relative_position(vertex.position, instance); #if USER_SHADER
    fragment.normal.w = length(fragment.normal.xyz * transpose(rows)); #if LAYERED
    fragment.tangent = vec4f(unit(vertex.tangent.xyz * rows), vertex.tangent.w * handedness); #if HAS_TANGENTS
    fragment.color = vertex.color; #if HAS_COLORS
    fragment.uvs_0 = vertex.uvs_0; #if HAS_UVS_0
    fragment.uvs_1 = vertex.uvs_1; #if HAS_UVS_1
    fragment.uvs_2 = vertex.uvs_2; #if HAS_UVS_2
    fragment.uvs_3 = vertex.uvs_3; #if HAS_UVS_3
    return fragment;
}

// Tangent, bitangent and normal. As MikkTSpace bakes them, they are not normalised after interpolation.
fn tangent_frame(fragment: Fragment) -> mat3x3f {
    var tangent = vec4f(0.0);
    tangent = fragment.tangent; #if HAS_TANGENTS
    return mat3x3f(tangent.xyz, cross(fragment.normal.xyz, tangent.xyz) * tangent.w, fragment.normal.xyz);
}

fn vertex_color(fragment: Fragment) -> vec4f {
    var color = vec4f(1.0);
    color = saturate(fragment.color); #if HAS_COLORS
    return color;
}

fn uv_of(fragment: Fragment, uv_set: u32) -> vec2f {
    var pair = vec4f(0.0);
    pair = select(pair, fragment.uvs_0, uv_set / 2u == 0u); #if HAS_UVS_0
    pair = select(pair, fragment.uvs_1, uv_set / 2u == 1u); #if HAS_UVS_1
    pair = select(pair, fragment.uvs_2, uv_set / 2u == 2u); #if HAS_UVS_2
    pair = select(pair, fragment.uvs_3, uv_set / 2u == 3u); #if HAS_UVS_3
    return select(pair.xy, pair.zw, uv_set % 2u == 1u);
}
