// Classic forward: one pixel light a pass. The base pass also has the environment, emission and the cheap lights.
#import lib/lit_object

override BASE_PASS: bool;

// A texel for each instance: its pixel light, that light's share, its count of vertex lights, and where its cheap lights
// are. Those are the columns of three harmonic forms, and then a texel for each vertex light and its share.
@group(2) @binding(0) var object_lights: Table;

const HARMONIC_TEXELS = 12u;

fn object_texel(index: u32) -> vec4u {
    return textureLoad(object_lights, table_texel(index));
}

struct Lit {
    #fields Fragment
    #fields Lighting
}

struct Lighting {
    @location(8) irradiance: vec3f,
    // The pixel light's record.
    @location(9) @interpolate(flat) light_place: vec4f,
    @location(10) @interpolate(flat) light_color: vec4f,
    @location(11) @interpolate(flat) light_cone: vec4f,
    @location(12) @interpolate(flat) light: u32,
}

@vertex
fn forward_vertex(vertex: Vertex, instance: Instance, @builtin(instance_index) index: u32) -> Lit {
    let it = transform_vertex(vertex, instance);
    let own = object_texel(index);
    var irradiance: vec3f;
    if BASE_PASS {
        let position = relative_position(vertex.position, instance);
        irradiance = cheap_irradiance(own.w, own.z, view.world_eye + position, it.normal.xyz * facing_side(it, position));
    }
    let light = light_at(own.x);
    return Lit(
        #values Fragment it
        irradiance,
        vec4f(light.world_position, light.inverse_range_squared),
        vec4f(light.intensity * bitcast<f32>(own.y), light.cone_offset),
        vec4f(light.cone_axis, light.is_local),
        own.x,
    );
}

// A quadratic form of the normal and 1.
fn harmonic_irradiance(first: u32, normal: vec3f) -> f32 {
    let form = mat4x4f(
        bitcast<vec4f>(object_texel(first)),
        bitcast<vec4f>(object_texel(first + 1u)),
        bitcast<vec4f>(object_texel(first + 2u)),
        bitcast<vec4f>(object_texel(first + 3u)),
    );
    return max(dot(vec4f(normal, 1.0), form * vec4f(normal, 1.0)), 0.0);
}

fn cheap_irradiance(first: u32, vertex_lights: u32, world_position: vec3f, normal: vec3f) -> vec3f {
    var irradiance = vec3f(harmonic_irradiance(first, normal), harmonic_irradiance(first + 4u, normal), harmonic_irradiance(first + 8u, normal));
    for (var slot = 0u; slot < vertex_lights; slot++) {
        let chosen = object_texel(first + HARMONIC_TEXELS + slot);
        let light = light_at(chosen.x);
        let arriving = arrival(light, world_position);
        irradiance += light.intensity * (bitcast<f32>(chosen.y) * arriving.w * saturate(dot(normal, arriving.xyz)));
    }
    return irradiance;
}

@fragment
fn forward_fragment(fragment: Fragment, lighting: Lighting, coverage: Coverage) -> @location(0) vec4f {
    let position = position_at(fragment.pixel.xy, distance_at(fragment.pixel.z));
    let light = Light(lighting.light_place.xyz, lighting.light_place.w, lighting.light_color.rgb, lighting.light_color.a, lighting.light_cone.xyz, lighting.light_cone.w);
    let seen = seen_surface(fragment, coverage);
    let shading = prepare_shading(seen.surface, position, fragment.pixel.xy);

    var lobes: Lobes;
    if BASE_PASS {
        lobes.diffuse = lighting.irradiance;
    }
    if max3(lighting.light_color.rgb) > 0.0 {
        add_light(&lobes, shading, light, lighting.light);
    }
    let lit = lit_color(seen, finish_lobes(lobes, shading, seen.surface, BASE_PASS), fragment, BASE_PASS, BASE_PASS);
    // With no coverage, premultiplied blending only adds.
    return color_or_tally(vec4f(lit.rgb, select(0.0, lit.a, BASE_PASS)), lobes.counts, 1.0);
}
