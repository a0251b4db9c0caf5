// The light of the environment and of the probes, and how much of it gets through.

#import lib::brdf::level_share_of_roughness
#import lib::frame::{environment, frame_sampler, in_environment, view}
#import lib::lighting_inputs::{constants, lighting_sampler, probe_maps}
#import lib::math::{max_component, min_component, unit}
#import lib::surface::Surface

// A rough lobe leans towards the normal (Lagarde and de Rousiers 2014, section 4.9.3).
fn reflection_direction(normal: vec3f, to_eye: vec3f, alpha: f32) -> vec3f {
    return mix(normal, reflect(-to_eye, normal), (1.0 - alpha) * (sqrt(1.0 - alpha) + alpha));
}

// At roughness 1 this is the irradiance over π.
fn ambient_towards(world_position: vec3f, direction: vec3f, roughness: f32) -> vec3f {
    let share = level_share_of_roughness(roughness);
    let level = (view.environment_levels - 1.0) * share;
    var light = textureSampleLevel(environment, frame_sampler, in_environment(direction), level).rgb;
    light *= view.environment_scale;
    // The largest box comes first. Each fades in over a margin outside it, so that its own walls are wholly in.
#if PROBES == true
    for (var index = 0u; index < constants.probe_count; index++) {
        let probe = constants.probes[index];
        let outside = max_component(max(probe.low - world_position, world_position - probe.high));
        // Parallax correction: it looks up the point where the ray leaves the box.
        let to_walls = select(probe.low, probe.high, direction >= vec3f(0.0)) - world_position;
        let exits = to_walls / select(direction, vec3f(1e-9), direction == vec3f(0.0));
        let on_box = world_position + direction * max(min_component(exits), 0.0) - probe.centre;
        let corrected = mix(unit(on_box), unit(direction), roughness);
        let probe_level = f32(textureNumLevels(probe_maps) - 1u) * share;
        let captured = textureSampleLevel(probe_maps, lighting_sampler, corrected, index, probe_level).rgb;
        light = mix(light, captured * probe.scale, saturate(2.0 - outside / probe.margin));
    }
#endif
    return light;
}

fn ambient_reflection(world_position: vec3f, normal: vec3f, to_eye: vec3f, roughness: f32) -> vec3f {
    return ambient_towards(world_position, reflection_direction(normal, to_eye, roughness * roughness), roughness);
}

// For each lobe, the share of the ambient light that arrives, and the light that comes from neighbours instead.
struct SkyVisibility {
    diffuse: vec3f,
    specular: vec3f,
    diffuse_bounce: vec3f,
    specular_bounce: vec3f,
}

// Neighbours are taken to be of the surface's own colour, and as much in the shade as it is.
// The shares of them that are lit are rough estimates, from no paper.
fn bounce_gain(albedo: vec3f, visible: f32) -> vec3f {
    let lit = 0.5 + 0.25 * visible;
    return albedo * lit / (1.0 - albedo * (1.0 - lit) * 0.6);
}

// From one number, with Lagarde and de Rousiers' (2014) fit for the reflection.
fn visibility_from_occlusion(surface: Surface, n_dot_v: f32, on_screen: f32) -> SkyVisibility {
    let visible = min(surface.occlusion, on_screen);
    let specular = saturate(pow(
        n_dot_v + visible,
        exp2(-16.0 * surface.roughness * surface.roughness - 1.0),
    ) - 1.0 + visible);
    let bounce = bounce_gain(surface.diffuse + surface.f0_, visible) * (surface.occlusion - visible);
    return SkyVisibility(visible + bounce, specular + bounce, vec3f(0.0), vec3f(0.0));
}
