// Which object each pixel shows, and where.

#import lib::frame::view
#import lib::material::masked_alpha
#import lib::mesh::{Fragment, Vertex, position_of}
#import lib::vertex::transform_vertex

@vertex
fn vertex_main(vertex: Vertex) -> Fragment {
    var fragment = transform_vertex(vertex);
    fragment.object = vertex.object;
    return fragment;
}

// The place in the world, and the object counted from 1.
@fragment
fn identify(fragment: Fragment) -> @location(0) vec4f {
    _ = masked_alpha(fragment);
    return vec4f(view.world_eye + position_of(fragment), f32(fragment.object + 1u));
}
