// The triangles' edges, premultiplied.

#import lib::mesh::{Fragment, Vertex}
#import lib::vertex::transform_vertex

@vertex
fn vertex_main(vertex: Vertex) -> Fragment {
    return transform_vertex(vertex);
}

@fragment
fn wire() -> @location(0) vec4f {
    return vec4f(0.02, 0.05, 0.08, 0.7);
}
