// How far each moving object's surface has come since the frame before.

#import lib::material::masked_alpha
#import lib::mesh::{Fragment, Vertex, relative_position}
#import lib::previous_transforms::previous_transforms
#import lib::vertex::transform_vertex

@vertex
fn vertex_main(vertex: Vertex, @builtin(instance_index) instance: u32) -> Fragment {
    var fragment = transform_vertex(vertex);
    let previous = vec4f(vertex.position, 1.0) * previous_transforms[instance];
    fragment.motion = relative_position(vertex.position, vertex.object) - previous;
    return fragment;
}

// `w` is 1, or 2 where the mesh also changes its shape.
@fragment
fn write_motion(fragment: Fragment) -> @location(0) vec4f {
    _ = masked_alpha(fragment);
    return vec4f(fragment.motion, 1.0 + f32(#{DEFORMS}));
}
