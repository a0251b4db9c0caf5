// The vertex stage of every pass that draws objects.

#import lib::depth_offset::pulled_forward
#import lib::frame::view
#import lib::material_bindings::material
#import lib::math::{cofactors, unit}
#import lib::mesh::{Fragment, Vertex, relative_from_object}
#import lib::user_shader::with_user_movement

fn transform_vertex(given: Vertex) -> Fragment {
    var vertex = given;
#if USER_MOVES == true
    vertex = with_user_movement(given);
#endif
    let transform = relative_from_object(vertex.object);
    let position = vec4f(vertex.position, 1.0) * transform;
    let rows = mat3x3f(transform[0].xyz, transform[1].xyz, transform[2].xyz);
    let handedness = select(1.0, -1.0, determinant(rows) < 0.0);

    var fragment: Fragment;
    fragment.pixel = view.clip_from_relative * vec4f(position, 1.0);
#if HAS_NORMALS == true
    fragment.normal = vec4f(unit(vertex.normal * cofactors(rows)) * handedness, 0.0);
#endif
#if EXTRUDED == true
    fragment.pixel = extruded(position, fragment.normal.xyz);
#endif
    fragment.pixel = pulled_forward(fragment.pixel);
#if USER_SHADER == true
    fragment.world_position = view.origin + position;
#endif
#if LAYERED == true
    fragment.normal.w = length(fragment.normal.xyz * transpose(rows));
#endif
#if HAS_TANGENTS == true
    fragment.tangent = vec4f(unit(vertex.tangent.xyz * rows), vertex.tangent.w * handedness);
#endif
#if HAS_COLORS == true
    fragment.color = vertex.color;
#endif
#if HAS_UVS_A == true
    fragment.uvs_a = vertex.uvs_a;
#endif
#if HAS_UVS_B == true
    fragment.uvs_b = vertex.uvs_b;
#endif
#if HAS_UVS_C == true
    fragment.uvs_c = vertex.uvs_c;
#endif
#if HAS_UVS_D == true
    fragment.uvs_d = vertex.uvs_d;
#endif
    return fragment;
}

// An outline's hull: pushed out along the normal, in the world's units and then in pixels.
fn extruded(position: vec3f, normal: vec3f) -> vec4f {
    let clip = view.clip_from_relative * vec4f(position + normal * material.extrusion, 1.0);
    let ahead = view.clip_from_relative * vec4f(normal, 0.0);
    let outwards = unit(vec3f((ahead.xy * clip.w - clip.xy * ahead.w) * view.size, 0.0)).xy;
    return clip + vec4f(outwards * material.extrusion_pixels * 2.0 / view.size * clip.w, 0.0, 0.0);
}
