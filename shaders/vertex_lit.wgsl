// All lighting at the vertices. A pixel only multiplies by the material's colours.
#import lib/lighting
#import lib/lit_object

struct Lit {
    #fields Fragment
    #fields Lighting
}

struct Lighting {
    @location(8) diffuse: vec3f,
    @location(9) head_on: vec3f,
    @location(10) grazing: vec3f,
    @location(11) coat: vec3f, #if LAYERED
    @location(12) sheen: vec3f, #if LAYERED
    @location(13) behind: vec3f, #if LAYERED
    @location(14) through: vec3f, #if LAYERED
}

@vertex
fn light_vertex(vertex: Vertex, instance: Instance) -> Lit {
    let it = transform_vertex(vertex, instance);
    let position = relative_position(vertex.position, instance);
    let surface = vertex_surface(it, facing_side(it, position));
    let shading = prepare_shading(surface, position, vec2f(0.0));
    var lobes: Lobes;
    add_lights(&lobes, shading, 0u, 0u, batch.first);
    lobes = finish_lobes(lobes, shading, surface, batch.first == 0u);
    return Lit(
        #values Fragment it
        lobes.diffuse, lobes.head_on, lobes.grazing,
        lobes.layers.coat, lobes.layers.sheen, lobes.layers.behind, lobes.layers.through, #if LAYERED
    );
}

@fragment
fn color_fragment(fragment: Fragment, lighting: Lighting, coverage: Coverage) -> @location(0) vec4f {
    let seen = seen_surface(fragment, coverage);
    let lobes = Lobes(
        lighting.diffuse, lighting.head_on, lighting.grazing, vec2f(0.0),
        LayerLobes(lighting.coat, lighting.sheen, lighting.behind, lighting.through), #if LAYERED
    );
    let is_first = batch.first == 0u;
    return color_or_tally(lit_color(seen, lobes, fragment, is_first, true), lobes.counts, f32(is_first));
}
