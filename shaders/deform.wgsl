// Morph targets and then skinning, from a geometry's rest pose into one object's vertices.

#import lib::math::{cofactors, unit}
#import lib::table::table_texel
#import shared::{DEFORM_WORKGROUP_SIZE, NORMAL_STREAM, POSITION_STREAM, STREAM_COUNT, TANGENT_STREAM}

// One vertex stream. Places are counted in floats.
struct Stream {
    // In `source`.
    start: u32,
    // Of one vertex.
    width: u32,
    // Where its morph targets start in `source`, or 0.
    targets: u32,
    // In `deformed`.
    destination: u32,
}

struct Job {
    streams: array<Stream, STREAM_COUNT>,
    vertex_count: u32,
    // In `poses`.
    first_weight: u32,
    weight_count: u32,
    first_joint: u32,
    // In `influences`.
    first_influence: u32,
}

// A texel for each rig's weights, and three rows for each joint.
@group(0) @binding(0) var poses: texture_storage_2d<rgba32uint, read>;
// For each geometry, each set and then each vertex: two texels, with four pairs of a joint and its weight.
@group(0) @binding(1) var influences: texture_storage_2d<rgba32uint, read>;
@group(1) @binding(0) var<uniform> job: Job;
@group(1) @binding(1) var<storage> source: array<f32>;
@group(1) @binding(2) var<storage, read_write> deformed: array<f32>;

fn pose_at(index: u32) -> vec4f {
    return bitcast<vec4f>(textureLoad(poses, table_texel(index)));
}

fn source_vector(place: u32) -> vec3f {
    return vec3f(source[place], source[place + 1u], source[place + 2u]);
}

// Three of a vertex's numbers in one stream, from `component` on.
fn morphed(stream: u32, vertex: u32, component: u32) -> vec3f {
    let place = vertex * job.streams[stream].width + component;
    var value = source_vector(job.streams[stream].start + place);
#if MORPHS == true
    value += displacement(job.streams[stream], place);
#endif
    return value;
}

fn displacement(stream: Stream, place: u32) -> vec3f {
    var sum = vec3f(0.0);
    for (var index = 0u; stream.targets != 0u && index < job.weight_count; index++) {
        let weight = pose_at(job.first_weight + index).x;
        if weight != 0.0 {
            sum += weight * source_vector(stream.targets + index * job.vertex_count * stream.width + place);
        }
    }
    return sum;
}

fn joint_rows(joint_and_weight: vec2f) -> mat3x4f {
    let first = job.first_joint + 3u * u32(joint_and_weight.x);
    return mat3x4f(pose_at(first), pose_at(first + 1u), pose_at(first + 2u)) * joint_and_weight.y;
}

fn pair_rows(texel: u32) -> mat3x4f {
    let pair = bitcast<vec4f>(textureLoad(influences, table_texel(job.first_influence + texel)));
    return joint_rows(pair.xy) + joint_rows(pair.zw);
}

fn skin_rows(vertex: u32) -> mat3x4f {
    var rows = mat3x4f(1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0);
#if INFLUENCE_SETS != 0
    rows = pair_rows(2u * vertex) + pair_rows(2u * vertex + 1u);
#endif
    if #{INFLUENCE_SETS} > 1u {
        for (var half = 2u; half < 2u * #{INFLUENCE_SETS}; half++) {
            rows += pair_rows(2u * (half / 2u * job.vertex_count + vertex) + half % 2u);
        }
    }
    return rows;
}

fn deformed_position(vertex: u32) -> vec3f {
    return vec4f(morphed(POSITION_STREAM, vertex, 0u), 1.0) * skin_rows(vertex);
}

fn store(stream: u32, vertex: u32, value: vec3f) {
    let place = job.streams[stream].destination + vertex * job.streams[stream].width;
    deformed[place] = value.x;
    deformed[place + 1u] = value.y;
    deformed[place + 2u] = value.z;
}

// A number that the skin does not change.
fn keep(stream: u32, vertex: u32, component: u32) {
    let place = job.streams[stream].destination + vertex * job.streams[stream].width;
    deformed[place + component] = morphed(stream, vertex, component).x;
}

fn flat_normal(vertex: u32) -> vec3f {
    let first = vertex / 3u * 3u;
    let corner = deformed_position(first);
    return unit(cross(unit(deformed_position(first + 1u) - corner), unit(deformed_position(first + 2u) - corner)));
}

@compute @workgroup_size(DEFORM_WORKGROUP_SIZE)
fn deform(@builtin(global_invocation_id) id: vec3u) {
    let vertex = id.x;
    if vertex >= job.vertex_count {
        return;
    }
    let rows = skin_rows(vertex);
    let linear = mat3x3f(rows[0].xyz, rows[1].xyz, rows[2].xyz);
    store(POSITION_STREAM, vertex, vec4f(morphed(POSITION_STREAM, vertex, 0u), 1.0) * rows);
#if FLAT == true
    store(NORMAL_STREAM, vertex, flat_normal(vertex));
#endif
#if SMOOTH == true
    store(NORMAL_STREAM, vertex, unit(morphed(NORMAL_STREAM, vertex, 0u) * cofactors(linear)));
#endif
#if TANGENTS == true
    store(TANGENT_STREAM, vertex, morphed(TANGENT_STREAM, vertex, 0u) * linear);
    keep(TANGENT_STREAM, vertex, 3u);
#endif
    if #{MORPHS_COLORS_OR_UVS} {
        for (var stream = TANGENT_STREAM + 1u; stream < STREAM_COUNT; stream++) {
            for (var component = 0u; component < job.streams[stream].width; component++) {
                keep(stream, vertex, component);
            }
        }
    }
}
