// Morph targets and then skinning, from one geometry's buffer into one object's copy of its vertex streams.
#import lib/math
#import lib/table

override INFLUENCE_SETS: u32;
override DEFORMING_STREAMS: u32;

// Places are counted in floats.
struct Job {
    // For each stream: its start, its width, and the start of its morph targets or 0.
    streams: array<vec4u, 5>,
    vertex_count: u32,
    // In `poses`.
    weights: u32,
    weight_count: u32,
    joints: u32,
}

const POSITION = 0u;
const NORMAL = 1u;
const TANGENT = 2u;

// Each rig's weights, and three rows for each joint.
@group(0) @binding(0) var poses: Table;
@group(1) @binding(0) var<uniform> job: Job;
@group(1) @binding(1) var<storage> source: array<f32>;
@group(1) @binding(2) var<storage, read_write> deformed: array<f32>;
// For each set and then each vertex, four pairs of a joint and its weight.
@group(1) @binding(3) var influences: Table;

fn pose_at(index: u32) -> vec4f {
    return bitcast<vec4f>(textureLoad(poses, table_texel(index)));
}

fn source_vector(place: u32) -> vec3f {
    return vec3f(source[place], source[place + 1u], source[place + 2u]);
}

// Three of a vertex's numbers in one stream, from `component` on.
fn morphed(stream: u32, vertex: u32, component: u32) -> vec3f {
    let it = job.streams[stream];
    let place = vertex * it.y + component;
    var value = source_vector(it.x + place);
    value += displacement(it, place); #if MORPHS
    return value;
}

fn displacement(stream: vec4u, place: u32) -> vec3f {
    var sum = vec3f(0.0);
    for (var index = 0u; stream.z != 0u && index < job.weight_count; index++) {
        let weight = pose_at(job.weights + index).x;
        if weight != 0.0 {
            sum += weight * source_vector(stream.z + index * job.vertex_count * stream.y + place);
        }
    }
    return sum;
}

fn joint_rows(joint_and_weight: vec2f) -> mat3x4f {
    let first = job.joints + 3u * u32(joint_and_weight.x);
    return mat3x4f(pose_at(first), pose_at(first + 1u), pose_at(first + 2u)) * joint_and_weight.y;
}

fn pair_rows(texel: u32) -> mat3x4f {
    let pair = bitcast<vec4f>(textureLoad(influences, table_texel(texel)));
    return joint_rows(pair.xy) + joint_rows(pair.zw);
}

fn skin_rows(vertex: u32) -> mat3x4f {
    var rows = mat3x4f(1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0);
    rows = pair_rows(2u * vertex) + pair_rows(2u * vertex + 1u); #if INFLUENCE_SETS
    if INFLUENCE_SETS > 1u {
        for (var half = 2u; half < 2u * INFLUENCE_SETS; half++) {
            rows += pair_rows(2u * (half / 2u * job.vertex_count + vertex) + half % 2u);
        }
    }
    return rows;
}

fn deformed_position(vertex: u32) -> vec3f {
    return vec4f(morphed(POSITION, vertex, 0u), 1.0) * skin_rows(vertex);
}

fn store(stream: u32, vertex: u32, value: vec3f) {
    let place = job.streams[stream].x + vertex * job.streams[stream].y;
    deformed[place] = value.x;
    deformed[place + 1u] = value.y;
    deformed[place + 2u] = value.z;
}

// A number that the skin does not change.
fn keep(stream: u32, vertex: u32, component: u32) {
    deformed[job.streams[stream].x + vertex * job.streams[stream].y + component] = morphed(stream, vertex, component).x;
}

fn flat_normal(vertex: u32) -> vec3f {
    let first = vertex / 3u * 3u;
    let corner = deformed_position(first);
    return unit(cross(unit(deformed_position(first + 1u) - corner), unit(deformed_position(first + 2u) - corner)));
}

@compute @workgroup_size(256)
fn deform(@builtin(global_invocation_id) id: vec3u) {
    let vertex = id.x;
    if vertex >= job.vertex_count {
        return;
    }
    let rows = skin_rows(vertex);
    let linear = mat3x3f(rows[0].xyz, rows[1].xyz, rows[2].xyz);
    store(POSITION, vertex, vec4f(morphed(POSITION, vertex, 0u), 1.0) * rows);
    store(NORMAL, vertex, flat_normal(vertex)); #if FLAT
    store(NORMAL, vertex, unit(morphed(NORMAL, vertex, 0u) * cofactors(linear))); #if SMOOTH
    store(TANGENT, vertex, morphed(TANGENT, vertex, 0u) * linear); #if TANGENTS
    keep(TANGENT, vertex, 3u); #if TANGENTS
    if DEFORMING_STREAMS > TANGENT + 1u {
        for (var stream = TANGENT + 1u; stream < DEFORMING_STREAMS; stream++) {
            for (var component = 0u; component < job.streams[stream].y; component++) {
                keep(stream, vertex, component);
            }
        }
    }
}
