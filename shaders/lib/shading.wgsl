// The one lighting function, and what it needs to know of a surface.
#import lib/brdf
#import lib/frame

// What all of a pixel's lights share.
struct Shading {
    world_position: vec3f,
    normal: vec3f,
    to_eye: vec3f,
    n_dot_v: f32,
    alpha_squared: f32,
    // Over π, less what the dielectric layer above reflects head on.
    diffuse: vec3f,
    // These two include the light that bounces more than once between microfacets.
    head_on: vec3f,
    grazing: vec3f,
    // The shares of light from all round that each lobe returns.
    diffuse_albedo: vec3f,
    specular_albedo: vec3f,
}

fn prepare_shading(surface: Surface, position: vec3f, to_eye: vec3f) -> Shading {
    let n_dot_v = clamp(dot(surface.normal, to_eye), MIN_N_DOT_V, 1.0);
    let alpha = surface.roughness * surface.roughness;
    // No real material reflects under 2%, so less than that means no reflection (Lagarde and de Rousiers 2014).
    let f90 = saturate(50.0 * max3(surface.f0));
    let layer_f0 = min(max3(surface.f0), DIELECTRIC_F0);

    let table_size = vec2f(textureDimensions(reflectance_table));
    let table_uv = (vec2f(sqrt(n_dot_v), surface.roughness) * (table_size - 1.0) + 0.5) / table_size;
    let single_bounce = textureSampleLevel(reflectance_table, frame_sampler, table_uv, 0.0).xy;
    // Energy compensation (Turquin 2019): what a white metal loses comes back, tinted once more.
    let lost = 1.0 / (single_bounce.x + single_bounce.y) - 1.0;
    let gain = 1.0 + surface.f0 * lost;
    let layer_albedo = dot(vec2f(layer_f0, f90), single_bounce) * (1.0 + layer_f0 * lost);

    return Shading(
        view.world_eye + position,
        surface.normal,
        to_eye,
        n_dot_v,
        alpha * alpha,
        surface.diffuse * (1.0 - layer_f0) / PI,
        surface.f0 * gain,
        f90 * gain,
        surface.diffuse * (1.0 - layer_albedo),
        (surface.f0 * single_bounce.x + f90 * single_bounce.y) * gain,
    );
}

// The radiance that one light sends to the eye. Falloff and cone follow KHR_lights_punctual.
fn light_surface(shading: Shading, light: Light) -> vec3f {
    let offset = light.world_position - shading.world_position * light.is_local;
    // The floor keeps a light that lies on the surface finite.
    let distance_squared = max(dot(offset, offset), 1e-14);
    let inverse_distance = inverseSqrt(distance_squared);
    let to_light = offset * inverse_distance;
    let n_dot_l = saturate(dot(shading.normal, to_light));

    let reach = distance_squared * light.inverse_range_squared;
    let window = saturate(1.0 - reach * reach) * saturate(dot(light.cone_axis, to_light) + light.cone_offset);
    let falloff = window * inverse_distance;

    let halfway = to_light + shading.to_eye;
    let halfway_squared = max(dot(halfway, halfway), 1e-12);
    let tilt = cross(shading.normal, halfway);
    let fresnel = schlick_weight(min(0.5 * sqrt(halfway_squared), 1.0));
    let lobe = ggx_distribution(shading.alpha_squared, dot(tilt, tilt) / halfway_squared)
        * smith_visibility(shading.alpha_squared, shading.n_dot_v, n_dot_l);

    let brdf = mix(shading.diffuse + shading.head_on * lobe, shading.grazing * lobe, fresnel);
    return brdf * (falloff * falloff * n_dot_l) * light.intensity;
}

// The split-sum approximation (Karis 2013). The roughest level is the cosine-weighted mean, so it lights the diffuse.
fn environment_light(shading: Shading, surface: Surface) -> vec3f {
    let last_level = view.environment_levels - 1.0;
    // A rough lobe leans towards the normal (Lagarde and de Rousiers 2014, section 4.9.3).
    let alpha = surface.roughness * surface.roughness;
    let mirror = reflect(-shading.to_eye, surface.normal);
    let lobe = mix(surface.normal, mirror, (1.0 - alpha) * (sqrt(1.0 - alpha) + alpha));
    let level = last_level * level_share_of_roughness(surface.roughness);
    let specular = textureSampleLevel(environment, frame_sampler, lobe, level).rgb;
    let diffuse = textureSampleLevel(environment, frame_sampler, surface.normal, last_level).rgb;
    return (diffuse * shading.diffuse_albedo + specular * shading.specular_albedo) * (surface.occlusion * view.environment_scale);
}
