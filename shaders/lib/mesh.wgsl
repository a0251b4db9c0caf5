// The vertex stage of every pass that draws objects.
#import lib/frame

// A stream that the geometry lacks holds rubbish, and these say which are real.
override HAS_TANGENTS: bool;
override HAS_COLORS: bool;

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) tangent: vec4f,
    @location(3) first_uv: vec2f,
    @location(4) second_uv: vec2f,
    @location(5) color: vec4f,
}

// The rows of the object's transform, with the eye as the origin.
struct Instance {
    @location(6) x: vec4f,
    @location(7) y: vec4f,
    @location(8) z: vec4f,
}

struct Fragment {
    // Invariant, so that a pass can test against the depth of a prepass.
    @builtin(position) @invariant pixel: vec4f,
    @location(0) normal: vec3f,
    @location(1) tangent: vec4f,
    @location(2) uv_sets: vec4f,
    @location(3) color: vec4f,
}

fn relative_position(position: vec3f, instance: Instance) -> vec3f {
    return vec4f(position, 1.0) * mat3x4f(instance.x, instance.y, instance.z);
}

@vertex
fn depth_vertex(@location(0) position: vec3f, instance: Instance) -> @builtin(position) @invariant vec4f {
    return view.clip_from_relative * vec4f(relative_position(position, instance), 1.0);
}

@vertex
fn mesh_vertex(vertex: Vertex, instance: Instance) -> Fragment {
    return transform_vertex(vertex, instance);
}

fn transform_vertex(vertex: Vertex, instance: Instance) -> Fragment {
    let rows = mat3x3f(instance.x.xyz, instance.y.xyz, instance.z.xyz);
    // Cofactors are the inverse transpose times the determinant, and exist even for a flattened object.
    let cofactors = mat3x3f(cross(rows[1], rows[2]), cross(rows[2], rows[0]), cross(rows[0], rows[1]));
    let handedness = select(1.0, -1.0, dot(rows[0], cofactors[0]) < 0.0);

    var fragment: Fragment;
    fragment.pixel = view.clip_from_relative * vec4f(relative_position(vertex.position, instance), 1.0);
    fragment.normal = unit(vertex.normal * cofactors) * handedness;
    fragment.uv_sets = vec4f(vertex.first_uv, vertex.second_uv);
    if HAS_TANGENTS {
        fragment.tangent = vec4f(unit(vertex.tangent.xyz * rows), vertex.tangent.w * handedness);
    }
    if HAS_COLORS {
        fragment.color = vertex.color;
    }
    return fragment;
}
