// The deferred path's first pass: each opaque surface into RT0-RT3.

#import lib::counters::color_or_counters
#import lib::frame::fogged
#import lib::gbuffer::{GBuffer, pack_surface}
#import lib::material::material_surface
#import lib::mesh::{Fragment, Vertex, position_of}
#import lib::vertex::transform_vertex

@vertex
fn vertex_main(vertex: Vertex) -> Fragment {
    return transform_vertex(vertex);
}

@fragment
fn fill_gbuffer(fragment: Fragment, @builtin(front_facing) front_facing: bool) -> GBuffer {
    var surface = material_surface(fragment, front_facing);
#if FOG == true
    surface.emission = fogged(surface.emission, position_of(fragment), true);
#endif
    var texels = pack_surface(surface);
    texels.emission_coverage = color_or_counters(texels.emission_coverage, vec2f(0.0), 1.0);
    return texels;
}
