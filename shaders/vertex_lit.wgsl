// All lighting at the vertices. A pixel only multiplies by the material's colours.

#import lib::counters::color_or_counters
#import lib::light_lists::batch
#import lib::lighting::add_lights
#import lib::lit_object::{Coverage, facing_side, lit_color, seen_surface}
#import lib::lobes::{LayerLobes, Lobes, prepare_shading}
#import lib::material::vertex_surface
#import lib::mesh::{Fragment, Vertex, relative_position}
#import lib::shading::finish_lobes
#import lib::vertex::transform_vertex

@vertex
fn vertex_main(vertex: Vertex) -> Fragment {
    var fragment = transform_vertex(vertex);
    let position = relative_position(vertex.position, vertex.object);
    let surface = vertex_surface(fragment, facing_side(fragment, position));
    let shading = prepare_shading(surface, position, vec2f(0.0));
    var lobes: Lobes;
    add_lights(&lobes, shading, 0u, 0u, batch.first);
    lobes = finish_lobes(lobes, shading, surface, batch.first == 0u);
    fragment.diffuse = lobes.diffuse;
    fragment.head_on = lobes.head_on;
    fragment.grazing = lobes.grazing;
#if LAYERED == true
    fragment.coat = lobes.layered.coat;
    fragment.sheen = lobes.layered.sheen;
    fragment.behind = lobes.layered.behind;
    fragment.through = lobes.layered.through;
#endif
    return fragment;
}

@fragment
fn light_fragment(fragment: Fragment, coverage: Coverage) -> @location(0) vec4f {
    let seen = seen_surface(fragment, coverage);
    var lobes: Lobes;
    lobes.diffuse = fragment.diffuse;
    lobes.head_on = fragment.head_on;
    lobes.grazing = fragment.grazing;
#if LAYERED == true
    lobes.layered = LayerLobes(fragment.coat, fragment.sheen, fragment.behind, fragment.through);
#endif
    let is_first = batch.first == 0u;
    return color_or_counters(lit_color(seen, lobes, fragment, is_first, true), lobes.counts, f32(is_first));
}
