// 1 where a surface shows a colour of its own and 0 where it is lit, blended as the surfaces are.

#import lib::frame::fog_transmittance
#import lib::material::masked_alpha
#import lib::mesh::{Fragment, Vertex, position_of}
#import lib::vertex::transform_vertex

@vertex
fn vertex_main(vertex: Vertex) -> Fragment {
    return transform_vertex(vertex);
}

@fragment
fn unlit_share(fragment: Fragment) -> @location(0) vec4f {
    let alpha = masked_alpha(fragment);
    var share = f32(#{SHOWS_OWN_COLOR});
#if FOG == true
    share *= fog_transmittance(position_of(fragment));
#endif
    return vec4f(share, 0.0, 0.0, 1.0) * select(1.0, alpha, #{BLENDED});
}
