// Classic forward: one pixel light a pass. The base pass also has the environment, emission and the cheap lights.
#import lib/lit_object

override BASE_PASS: bool;

struct LightShare {
    light: u32,
    share: f32,
}

// Four, and the pixel light that is fading out.
const VERTEX_SLOTS = 5u;

struct CheapLights {
    // For red, green and blue: irradiance is this quadratic form of the normal and 1.
    harmonics: array<mat4x4f, 3>,
    vertex_lights: array<LightShare, VERTEX_SLOTS>,
    vertex_light_count: u32,
}

// Both by instance.
@group(2) @binding(0) var<storage> pixel_lights: array<LightShare>;
@group(2) @binding(1) var<storage> cheap_lights: array<CheapLights>;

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
    var irradiance: vec3f;
    if BASE_PASS {
        let position = relative_position(vertex.position, instance);
        irradiance = cheap_irradiance(index, view.world_eye + position, it.normal.xyz * facing_side(it, position));
    }
    let light = light_at(pixel_lights[index].light);
    return Lit(
        #values Fragment it
        irradiance,
        vec4f(light.world_position, light.inverse_range_squared),
        vec4f(light.intensity * pixel_lights[index].share, light.cone_offset),
        vec4f(light.cone_axis, light.is_local),
        pixel_lights[index].light,
    );
}

fn cheap_irradiance(index: u32, world_position: vec3f, normal: vec3f) -> vec3f {
    let forms = cheap_lights[index].harmonics;
    let point = vec4f(normal, 1.0);
    var irradiance = max(point * mat3x4f(forms[0] * point, forms[1] * point, forms[2] * point), vec3f(0.0));
    for (var slot = 0u; slot < cheap_lights[index].vertex_light_count; slot++) {
        let chosen = cheap_lights[index].vertex_lights[slot];
        let light = light_at(chosen.light);
        let arriving = arrival(light, world_position);
        irradiance += light.intensity * (chosen.share * arriving.w * saturate(dot(normal, arriving.xyz)));
    }
    return irradiance;
}

@fragment
fn forward_fragment(fragment: Fragment, lighting: Lighting, @builtin(front_facing) front_facing: bool) -> @location(0) vec4f {
    let surface = material_surface(fragment, front_facing);
    let shading = prepare_shading(surface, position_at(fragment.pixel.xy, distance_at(fragment.pixel.z)), fragment.pixel.xy);

    var lobes: Lobes;
    if BASE_PASS {
        lobes.diffuse = lighting.irradiance;
    }
    if max3(lighting.light_color.rgb) > 0.0 {
        let place = lighting.light_place;
        let cone = lighting.light_cone;
        add_light(&lobes, shading, Light(place.xyz, place.w, lighting.light_color.rgb, lighting.light_color.a, cone.xyz, cone.w), lighting.light);
    }
    let lit = lit_color(surface, finish_lobes(lobes, shading, surface, BASE_PASS), fragment, BASE_PASS, BASE_PASS);
    // With no coverage, premultiplied blending only adds.
    return color_or_tally(vec4f(lit.rgb, select(0.0, lit.a, BASE_PASS)), lobes.counts, 1.0);
}
