// Every light, per pixel, in one pass: forward-plus, reference, and the deferred path's fallback.

#import lib::counters::color_or_counters
#import lib::light_lists::batch
#import lib::lighting::light_at_pixel
#import lib::lit_object::{Coverage, lit_color, seen_surface}
#import lib::mesh::{Fragment, Vertex}
#import lib::vertex::transform_vertex

@vertex
fn vertex_main(vertex: Vertex) -> Fragment {
    return transform_vertex(vertex);
}

@fragment
fn light_fragment(fragment: Fragment, coverage: Coverage) -> @location(0) vec4f {
    let seen = seen_surface(fragment, coverage);
    let lobes = light_at_pixel(seen.surface, fragment.pixel.xy, fragment.pixel.z);
    let is_first = batch.first == 0u;
    return color_or_counters(lit_color(seen, lobes, fragment, is_first, true), lobes.counts, f32(is_first));
}
