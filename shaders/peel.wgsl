// Depth peeling (Everitt 2001): each pass leaves the next surface after the one in `peeled`.

#import lib::material::masked_alpha
#import lib::mesh::{Fragment, Vertex}
#import lib::vertex::transform_vertex

@group(2) @binding(0) var peeled: texture_depth_2d;

@vertex
fn vertex_main(vertex: Vertex) -> Fragment {
    return transform_vertex(vertex);
}

// With a reversed depth test.
@fragment
fn peel_from_back(fragment: Fragment) {
    _ = masked_alpha(fragment);
    if fragment.pixel.z <= textureLoad(peeled, vec2u(fragment.pixel.xy), 0) {
        discard;
    }
}

@fragment
fn peel_from_front(fragment: Fragment) {
    _ = masked_alpha(fragment);
    if fragment.pixel.z >= textureLoad(peeled, vec2u(fragment.pixel.xy), 0) {
        discard;
    }
}
