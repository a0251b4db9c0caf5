// The one lighting function, and what it needs to know of a surface.
#import lib/ambient
#import lib/light_details #if DETAILS
#import lib/lighting_models #if LIGHTING_MODEL
#import lib/sky_shadows #if SKY_SAMPLES

override HAS_ENVIRONMENT: bool;

// What all of a point's lights share.
struct Shading {
    world_position: vec3f,
    normal: vec3f,
    to_eye: vec3f,
    n_dot_v: f32,
    alpha_squared: f32,
    // Of the light that enters the surface head on, the share that does not at grazing angles.
    grazing_loss: f32,
    receives_shadows: bool,
    cascade: u32,
    screen_terms: vec4f,
}

// Light that has met the shape of each lobe, but not yet the surface's colours.
struct Lobes {
    diffuse: vec3f,
    head_on: vec3f,
    grazing: vec3f,
    // Lights evaluated, and those of them that reach the point.
    counts: vec2f,
    layers: LayerLobes, #if LAYERED
}

fn prepare_shading(surface: Surface, position: vec3f, pixel: vec2f) -> Shading {
    let to_eye = direction_to_eye(position);
    let n_dot_v = clamp(dot(surface.normal, to_eye), MIN_N_DOT_V, 1.0);
    let alpha = surface.roughness * surface.roughness;
    let grazing_loss = saturate((surface.f90 - layer_f0(surface)) / (1.0 - layer_f0(surface)));
    var shading = Shading(view.world_eye + position, surface.normal, to_eye, n_dot_v, alpha * alpha, grazing_loss, surface.receives_shadows, 0u, vec4f(1.0));
    shading.cascade = cascade_at(dot(position, view.forward), pixel); #if DETAILS
    shading.screen_terms = textureLoad(screen_terms, vec2u(pixel), 0); #if READS_SCREEN_TERMS
    return shading;
}

// The reflectance of the dielectric layer over the diffuse lobe.
fn layer_f0(surface: Surface) -> f32 {
    return min(max3(surface.f0), DIELECTRIC_F0);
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

// The GGX lobe without its Fresnel term, and how far that has risen towards grazing.
fn microfacets(normal: vec3f, to_eye: vec3f, to_light: vec3f, alpha_squared: f32, n_dot_v: f32) -> vec2f {
    let halfway = to_light + to_eye;
    let halfway_squared = max(dot(halfway, halfway), 1e-12);
    let tilt = cross(normal, halfway);
    let lobe = ggx_distribution(alpha_squared, dot(tilt, tilt) / halfway_squared)
        * smith_visibility(alpha_squared, n_dot_v, saturate(dot(normal, to_light)));
    return vec2f(lobe, schlick_weight(min(0.5 * sqrt(halfway_squared), 1.0)));
}

// `place` is the light's in the tree.
fn add_light(lobes: ptr<function, Lobes>, shading: Shading, light: Light, place: u32) {
    let arriving = arrival(light, shading.world_position);
    var intensity = light.intensity;
    let detail = detail_at(detail_of_light[place]); #if DETAILS
    intensity *= detail_gain(detail, light, shading, arriving.xyz); #if DETAILS
    lobes.counts += vec2f(1.0, f32(arriving.w > 0.0));
    lobes.layers = with_light(lobes.layers, shading, arriving.xyz, intensity * arriving.w); #if LAYERED
    if MODEL != 0u { add_stylised_light(lobes, shading, arriving.xyz, intensity * arriving.w); return; } #if LIGHTING_MODEL
    if detail.half_size.x > 0.0 { add_area_light(lobes, shading, light, detail, intensity); return; } #if AREA_LIGHTS

    var specular = microfacets(shading.normal, shading.to_eye, arriving.xyz, shading.alpha_squared, shading.n_dot_v);
    specular.x = anisotropic_microfacets(shading, arriving.xyz); #if ANISOTROPY
    let whole = arriving.w * saturate(dot(shading.normal, arriving.xyz));
    let grazing = whole * specular.y;
    lobes.diffuse += intensity * (whole - grazing * shading.grazing_loss);
    lobes.head_on += intensity * ((whole - grazing) * specular.x);
    lobes.grazing += intensity * (grazing * specular.x);
}

// One bounce returns F0 * x + F90 * y of the light. A sheen returns z.
fn reflectance(n_dot_v: f32, roughness: f32) -> vec3f {
    let size = vec2f(textureDimensions(reflectance_table));
    let uv = (vec2f(sqrt(n_dot_v), roughness) * (size - 1.0) + 0.5) / size;
    return textureSampleLevel(reflectance_table, frame_sampler, uv, 0.0).xyz;
}

// Energy compensation (Turquin 2019): what a white metal loses comes back, tinted once more.
fn lost_share(single_bounce: vec2f) -> f32 {
    return 1.0 / (single_bounce.x + single_bounce.y) - 1.0;
}

// The share of the environment's light that passes the dielectric layer.
fn passing_share(surface: Surface, single_bounce: vec2f) -> f32 {
    let f0 = layer_f0(surface);
    return 1.0 - dot(vec2f(f0, surface.f90), single_bounce) * (1.0 + f0 * lost_share(single_bounce));
}

// Scales each lobe by all but the surface's colours, and adds the environment if this pass is the one to.
fn finish_lobes(lights: Lobes, shading: Shading, surface: Surface, adds_environment: bool) -> Lobes {
    let single_bounce = reflectance(shading.n_dot_v, surface.roughness).xy;
    var lobes = lights;
    lobes.diffuse *= (1.0 - layer_f0(surface)) / PI;
    if HAS_ENVIRONMENT && adds_environment {
        var open = openness_of(surface, shading.n_dot_v, shading.screen_terms.r);
        open = openness_to_sky(surface, shading.world_position, shading.to_eye); #if SKY_SAMPLES
        var mirror_normal = surface.normal;
        mirror_normal = anisotropic_normal(shading, surface.roughness); #if ANISOTROPY
        // The split-sum approximation (Karis 2013).
        let reflection = ambient_reflection(shading.world_position, mirror_normal, shading.to_eye, surface.roughness) * open.specular + open.specular_bounce;
        let irradiance = ambient_towards(shading.world_position, surface.normal, 1.0) * open.diffuse + open.diffuse_bounce;
        lobes.diffuse += irradiance * passing_share(surface, single_bounce);
        lobes.head_on += reflection * single_bounce.x;
        lobes.grazing += reflection * single_bounce.y;
        lobes.layers = with_environment(lobes.layers, shading, open); #if LAYERED
    }
    let gain = 1.0 + surface.f0 * lost_share(single_bounce);
    lobes.diffuse = finite(lobes.diffuse);
    lobes.head_on = finite(lobes.head_on) * gain;
    lobes.grazing = finite(lobes.grazing) * gain * surface.f90;
    return lobes;
}

// An infinite sum times a black surface would be NaN.
fn finite(light: vec3f) -> vec3f {
    return min(light, vec3f(1e30));
}

// The exposed radiance towards the eye, from finished lobes.
fn reflected(lobes: Lobes, surface: Surface) -> vec3f {
    return exposed(surface.diffuse * lobes.diffuse + surface.f0 * lobes.head_on + lobes.grazing);
}
