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
}

@vertex
fn light_vertex(vertex: Vertex, instance: Instance) -> Lit {
    let it = transform_vertex(vertex, instance);
    let position = relative_position(vertex.position, instance);
    let surface = vertex_surface(it, vertex_normal(it, position));
    let shading = prepare_shading(surface, position);
    var lobes: Lobes;
    add_lights_of_tree(&lobes, shading, batch.first);
    lobes = finish_lobes(lobes, shading, surface, batch.first == 0u);
    return Lit(it.pixel, it.normal, it.tangent, it.uv_sets, it.color, lobes.diffuse, lobes.head_on, lobes.grazing);
}

@fragment
fn color_fragment(fragment: Fragment, lighting: Lighting) -> @location(0) vec4f {
    let color = base_color(fragment);
    let surface = material_surface(fragment, color.rgb, true);
    apply_mask(color.a);
    let lobes = Lobes(lighting.diffuse, lighting.head_on, lighting.grazing, vec2f(0.0));
    let is_first = batch.first == 0u;
    return color_or_tally(lit_color(surface, lobes, color.a, is_first), lobes.counts, f32(is_first));
}
