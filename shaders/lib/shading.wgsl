// The one lighting function, and what it needs to know of a surface.
#import lib/brdf
#import lib/frame

override HAS_ENVIRONMENT: bool;

// What all of a point's lights share.
struct Shading {
    world_position: vec3f,
    normal: vec3f,
    to_eye: vec3f,
    n_dot_v: f32,
    alpha_squared: f32,
}

// Light that has met the shape of each lobe, but not yet the surface's colours.
struct Lobes {
    diffuse: vec3f,
    head_on: vec3f,
    grazing: vec3f,
    // Lights evaluated, and those of them that reach the point.
    counts: vec2f,
}

fn prepare_shading(surface: Surface, position: vec3f) -> Shading {
    let to_eye = direction_to_eye(position);
    let n_dot_v = clamp(dot(surface.normal, to_eye), MIN_N_DOT_V, 1.0);
    let alpha = surface.roughness * surface.roughness;
    return Shading(view.world_eye + position, surface.normal, to_eye, n_dot_v, alpha * alpha);
}

// The direction to a light, and the share of its intensity that arrives, by KHR_lights_punctual.
fn arrival(light: Light, world_position: vec3f) -> vec4f {
    let offset = light.world_position - world_position * light.is_local;
    // The floor keeps a light that lies on the surface finite.
    let distance_squared = max(dot(offset, offset), 1e-14);
    let inverse_distance = inverseSqrt(distance_squared);
    let to_light = offset * inverse_distance;
    let reach = distance_squared * light.inverse_range_squared;
    let window = saturate(1.0 - reach * reach) * saturate(dot(light.cone_axis, to_light) + light.cone_offset);
    let falloff = window * inverse_distance;
    return vec4f(to_light, falloff * falloff);
}

fn add_light(lobes: ptr<function, Lobes>, shading: Shading, light: Light) {
    let arriving = arrival(light, shading.world_position);
    let n_dot_l = saturate(dot(shading.normal, arriving.xyz));
    let halfway = arriving.xyz + shading.to_eye;
    let halfway_squared = max(dot(halfway, halfway), 1e-12);
    let tilt = cross(shading.normal, halfway);
    let specular = ggx_distribution(shading.alpha_squared, dot(tilt, tilt) / halfway_squared)
        * smith_visibility(shading.alpha_squared, shading.n_dot_v, n_dot_l);

    let whole = arriving.w * n_dot_l;
    let grazing = whole * schlick_weight(min(0.5 * sqrt(halfway_squared), 1.0));
    lobes.diffuse += light.intensity * (whole - grazing);
    lobes.head_on += light.intensity * ((whole - grazing) * specular);
    lobes.grazing += light.intensity * (grazing * specular);
    lobes.counts += vec2f(1.0, f32(arriving.w > 0.0));
}

// Scales each lobe by all but the surface's colours, and adds the environment if this pass is the one to.
fn finish_lobes(lights: Lobes, shading: Shading, surface: Surface, adds_environment: bool) -> Lobes {
    // No real material reflects under 2%, so less than that means no reflection (Lagarde and de Rousiers 2014).
    let f90 = saturate(50.0 * max3(surface.f0));
    let layer_f0 = min(max3(surface.f0), DIELECTRIC_F0);
    let table_size = vec2f(textureDimensions(reflectance_table));
    let table_uv = (vec2f(sqrt(shading.n_dot_v), surface.roughness) * (table_size - 1.0) + 0.5) / table_size;
    let single_bounce = textureSampleLevel(reflectance_table, frame_sampler, table_uv, 0.0).xy;
    // Energy compensation (Turquin 2019): what a white metal loses comes back, tinted once more.
    let lost = 1.0 / (single_bounce.x + single_bounce.y) - 1.0;

    var lobes = lights;
    lobes.diffuse *= (1.0 - layer_f0) / PI;
    if HAS_ENVIRONMENT && adds_environment {
        // The split-sum approximation (Karis 2013).
        let scale = surface.occlusion * view.environment_scale;
        let layer_albedo = dot(vec2f(layer_f0, f90), single_bounce) * (1.0 + layer_f0 * lost);
        let reflection = environment_reflection(surface.normal, shading.to_eye, surface.roughness) * scale;
        lobes.diffuse += environment_irradiance(surface.normal) * ((1.0 - layer_albedo) * scale);
        lobes.head_on += reflection * single_bounce.x;
        lobes.grazing += reflection * single_bounce.y;
    }
    // An infinite sum times a black surface would be NaN.
    const FINITE = vec3f(1e30);
    let gain = 1.0 + surface.f0 * lost;
    return Lobes(min(lobes.diffuse, FINITE), min(lobes.head_on, FINITE) * gain, min(lobes.grazing, FINITE) * gain * f90, lobes.counts);
}

// The exposed radiance towards the eye, from finished lobes.
fn reflected(lobes: Lobes, surface: Surface) -> vec3f {
    return exposed(surface.diffuse * lobes.diffuse + surface.f0 * lobes.head_on + lobes.grazing);
}

// Over π. The roughest level is the cosine-weighted mean.
fn environment_irradiance(normal: vec3f) -> vec3f {
    return textureSampleLevel(environment, frame_sampler, normal, view.environment_levels - 1.0).rgb;
}

fn environment_reflection(normal: vec3f, to_eye: vec3f, roughness: f32) -> vec3f {
    // A rough lobe leans towards the normal (Lagarde and de Rousiers 2014, section 4.9.3).
    let alpha = roughness * roughness;
    let lobe = mix(normal, reflect(-to_eye, normal), (1.0 - alpha) * (sqrt(1.0 - alpha) + alpha));
    let level = (view.environment_levels - 1.0) * level_share_of_roughness(roughness);
    return textureSampleLevel(environment, frame_sampler, lobe, level).rgb;
}
