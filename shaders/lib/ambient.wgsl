// The light of the environment and of the probes, and how much of it gets through.
#import lib/brdf
#import lib/shadows #if SKY_SAMPLES
#import lib/surroundings

override PROBES: bool;
override SKY_SAMPLES: u32;

// A rough lobe leans towards the normal (Lagarde and de Rousiers 2014, section 4.9.3).
fn reflection_direction(normal: vec3f, to_eye: vec3f, alpha: f32) -> vec3f {
    return mix(normal, reflect(-to_eye, normal), (1.0 - alpha) * (sqrt(1.0 - alpha) + alpha));
}

// At roughness 1 this is the irradiance over π.
fn ambient_towards(world_position: vec3f, direction: vec3f, roughness: f32) -> vec3f {
    let share = level_share_of_roughness(roughness);
    var light = textureSampleLevel(environment, frame_sampler, in_environment(direction), (view.environment_levels - 1.0) * share).rgb;
    light *= view.environment_scale;
    // The largest box comes first. Each fades in over a margin outside it, so that its own walls are wholly in.
    for (var index = 0u; PROBES && index < probes.count; index++) {
        let probe = probes.all[index];
        let outside = max3(max(probe.low.xyz - world_position, world_position - probe.high.xyz));
        let exits = (select(probe.low.xyz, probe.high.xyz, direction >= vec3f(0.0)) - world_position) / select(direction, vec3f(1e-9), direction == vec3f(0.0));
        let on_box = world_position + direction * max(-max3(-exits), 0.0) - probe.centre.xyz;
        let level = f32(textureNumLevels(probe_maps) - 1u) * share;
        let captured = textureSampleLevel(probe_maps, surroundings_sampler, mix(unit(on_box), unit(direction), roughness), index, level).rgb;
        light = mix(light, captured * probe.centre.w, saturate(2.0 - outside / probe.low.w));
    }
    return light;
}

fn ambient_reflection(world_position: vec3f, normal: vec3f, to_eye: vec3f, roughness: f32) -> vec3f {
    return ambient_towards(world_position, reflection_direction(normal, to_eye, roughness * roughness), roughness);
}

// For each lobe, the share of the ambient light that arrives, and the light that comes from neighbours instead.
struct Openness {
    diffuse: vec3f,
    specular: vec3f,
    diffuse_bounce: vec3f,
    specular_bounce: vec3f,
}

// Neighbours are taken to be of the surface's own colour, and as much in the shade as it is.
fn bounce_gain(albedo: vec3f, open: f32) -> vec3f {
    let lit = 0.5 + 0.25 * open;
    return albedo * lit / (1.0 - albedo * (1.0 - lit) * 0.6);
}

// From one number, with Lagarde and de Rousiers' (2014) fit for the reflection.
fn openness_of(surface: Surface, n_dot_v: f32, on_screen: f32) -> Openness {
    let open = min(surface.occlusion, on_screen);
    let specular = saturate(pow(n_dot_v + open, exp2(-16.0 * surface.roughness * surface.roughness - 1.0)) - 1.0 + open);
    let bounce = bounce_gain(surface.diffuse + surface.f0, open) * (surface.occlusion - open);
    return Openness(open + bounce, specular + bounce, vec3f(0.0), vec3f(0.0));
}
