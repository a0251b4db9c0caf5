// Morph targets and then skinning, from one geometry's buffer into one object's copy of its vertex streams.
#import lib/math

// Places are counted in floats.
struct Job {
    // For each stream: its start, its width, and the start of its morph targets or 0.
    streams: array<vec4u, 5>,
    vertex_count: u32,
    is_flat: u32,
    influences: u32,
    influence_sets: u32,
    // In `poses`.
    weights: u32,
    weight_count: u32,
    joints: u32,
}

const POSITION = 0u;
const NORMAL = 1u;
const TANGENT = 2u;

// Each rig's weights, and three rows for each joint.
@group(0) @binding(0) var<storage> poses: array<vec4f>;
@group(1) @binding(0) var<uniform> job: Job;
@group(1) @binding(1) var<storage> source: array<f32>;
@group(1) @binding(2) var<storage, read_write> deformed: array<f32>;

fn morphed(stream: u32, vertex: u32, component: u32) -> f32 {
    let it = job.streams[stream];
    let place = vertex * it.y + component;
    var value = source[it.x + place];
    for (var index = 0u; it.z != 0u && index < job.weight_count; index++) {
        let weight = poses[job.weights + index].x;
        if weight != 0.0 {
            value += weight * source[it.z + index * job.vertex_count * it.y + place];
        }
    }
    return value;
}

fn morphed_vector(stream: u32, vertex: u32) -> vec3f {
    return vec3f(morphed(stream, vertex, 0u), morphed(stream, vertex, 1u), morphed(stream, vertex, 2u));
}

fn skin_rows(vertex: u32) -> mat3x4f {
    var rows = mat3x4f(1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0) * f32(job.influence_sets == 0u);
    for (var index = 0u; index < 4u * job.influence_sets; index++) {
        let place = job.influences + (index / 4u * job.vertex_count + vertex) * 8u + index % 4u * 2u;
        let joint = job.joints + 3u * u32(source[place]);
        rows += mat3x4f(poses[joint], poses[joint + 1u], poses[joint + 2u]) * source[place + 1u];
    }
    return rows;
}

fn deformed_position(vertex: u32) -> vec3f {
    return vec4f(morphed_vector(POSITION, vertex), 1.0) * skin_rows(vertex);
}

fn store(stream: u32, vertex: u32, value: vec3f) {
    let place = job.streams[stream].x + vertex * job.streams[stream].y;
    deformed[place] = value.x;
    deformed[place + 1u] = value.y;
    deformed[place + 2u] = value.z;
}

@compute @workgroup_size(256)
fn deform(@builtin(global_invocation_id) id: vec3u) {
    let vertex = id.x;
    if vertex >= job.vertex_count {
        return;
    }
    let rows = skin_rows(vertex);
    let linear = mat3x3f(rows[0].xyz, rows[1].xyz, rows[2].xyz);
    store(POSITION, vertex, vec4f(morphed_vector(POSITION, vertex), 1.0) * rows);
    if job.is_flat != 0u {
        let first = vertex / 3u * 3u;
        let corner = deformed_position(first);
        store(NORMAL, vertex, unit(cross(unit(deformed_position(first + 1u) - corner), unit(deformed_position(first + 2u) - corner))));
    } else if job.streams[NORMAL].y > 0u {
        store(NORMAL, vertex, unit(morphed_vector(NORMAL, vertex) * cofactors(linear)));
    }
    if job.streams[TANGENT].y > 0u {
        store(TANGENT, vertex, morphed_vector(TANGENT, vertex) * linear);
    }
    for (var stream = TANGENT; stream < 5u; stream++) {
        let it = job.streams[stream];
        for (var component = select(0u, 3u, stream == TANGENT); component < it.y; component++) {
            deformed[it.x + vertex * it.y + component] = morphed(stream, vertex, component);
        }
    }
}
