// Depth alone, of materials that have holes or move their vertices. solid_depth.wgsl draws the rest.

#import lib::base_material::clear_share
#import lib::material::masked_alpha
#import lib::math::luminance
#import lib::mesh::{Fragment, Vertex}
#import lib::vertex::transform_vertex

@vertex
fn vertex_main(vertex: Vertex) -> Fragment {
    return transform_vertex(vertex);
}

@fragment
fn alpha_test(fragment: Fragment) {
    _ = masked_alpha(fragment);
}

// A surface that lets light through fills that much less of a shadow map, in a pattern that the filter evens out.
@fragment
fn dithered_shadow(fragment: Fragment) {
    let clear = luminance(clear_share(fragment));
    let opacity = select(1.0, masked_alpha(fragment), #{BLENDED}) * (1.0 - clear);
    if opacity < bayer_threshold(vec2u(fragment.pixel.xy)) {
        discard;
    }
}

// From 0 to 1, by the 4x4 Bayer matrix.
fn bayer_threshold(texel: vec2u) -> f32 {
    let crossed = texel.x ^ texel.y;
    let rank = (crossed & 1u) * 8u + (texel.y & 1u) * 4u + (crossed & 2u) + (texel.y & 2u) / 2u;
    return (f32(rank) + 0.5) / 16.0;
}
