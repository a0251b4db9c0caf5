// The one lighting function: `add_light` for each light, `finish_lobes`, and then `reflected`.

#import lib::ambient::{ambient_reflection, ambient_towards, visibility_from_occlusion}
#import lib::frame::{Light, arrival, exposed}
#import lib::layers::{anisotropic_microfacets, anisotropic_normal, with_environment, with_light}
#import lib::light_features::{add_area_light, feature_gain}
#import lib::lighting_inputs::{features_at, features_of_light}
#import lib::lighting_models::add_stylised_light
#import lib::lobes::{
    Lobes, ShadingPoint, dfg_terms, dielectric_reflectance, finite, lost_share, microfacets, passing_share,
}
#import lib::math::PI
#import lib::sky_visibility::shadowed_sky_visibility
#import lib::surface::Surface

// `place` is the light's in the tree.
fn add_light(lobes: ptr<function, Lobes>, shading: ShadingPoint, light: Light, place: u32) {
    let arriving = arrival(light, shading.world_position);
    var intensity = light.intensity;
#if LIGHT_FEATURES == true
    let features = features_at(features_of_light[place]);
    intensity *= feature_gain(features, light, shading, arriving.to_light);
#endif
    lobes.counts += vec2f(1.0, f32(arriving.attenuation > 0.0));
#if LAYERED == true
    lobes.layered = with_light(lobes.layered, shading, arriving.to_light, intensity * arriving.attenuation);
#endif
#if LAYER_LIGHTING_MODEL == true
    add_stylised_light(lobes, shading, arriving.to_light, intensity * arriving.attenuation);
#else
#if AREA_LIGHTS == true
    if features.half_size.x > 0.0 {
        add_area_light(lobes, shading, light, features, intensity);
        return;
    }
#endif
    add_punctual_light(lobes, shading, arriving.to_light, arriving.attenuation, intensity);
#endif
}

fn add_punctual_light(
    lobes: ptr<function, Lobes>,
    shading: ShadingPoint,
    to_light: vec3f,
    falloff: f32,
    intensity: vec3f,
) {
    var specular = microfacets(shading.normal, shading.to_eye, to_light, shading.alpha_squared, shading.n_dot_v);
#if LAYER_ANISOTROPY == true
    specular.lobe = anisotropic_microfacets(shading, to_light);
#endif
    let whole = falloff * saturate(dot(shading.normal, to_light));
    let grazing = whole * specular.fresnel_weight;
    lobes.diffuse += intensity * (whole - grazing * shading.grazing_loss);
    lobes.head_on += intensity * ((whole - grazing) * specular.lobe);
    lobes.grazing += intensity * (grazing * specular.lobe);
}

// Scales each lobe by all but the surface's colours, and adds the environment if this pass is the one to.
fn finish_lobes(direct: Lobes, shading: ShadingPoint, surface: Surface, adds_environment: bool) -> Lobes {
    let single_bounce = dfg_terms(shading.n_dot_v, surface.roughness).xy;
    var lobes = direct;
    lobes.diffuse *= (1.0 - dielectric_reflectance(surface)) / PI;
    if #{HAS_ENVIRONMENT} && adds_environment {
        var visible = visibility_from_occlusion(surface, shading.n_dot_v, shading.ssao);
#if SKY_SAMPLES != 0
        visible = shadowed_sky_visibility(surface, shading.world_position, shading.to_eye);
#endif
        var mirror_normal = surface.normal;
#if LAYER_ANISOTROPY == true
        mirror_normal = anisotropic_normal(shading, surface.roughness);
#endif
        // The split-sum approximation (Karis 2013).
        let mirrored = ambient_reflection(shading.world_position, mirror_normal, shading.to_eye, surface.roughness);
        let reflection = mirrored * visible.specular + visible.specular_bounce;
        let around = ambient_towards(shading.world_position, surface.normal, 1.0);
        let irradiance = around * visible.diffuse + visible.diffuse_bounce;
        lobes.diffuse += irradiance * passing_share(surface, single_bounce);
        lobes.head_on += reflection * single_bounce.x;
        lobes.grazing += reflection * single_bounce.y;
#if LAYERED == true
        lobes.layered = with_environment(lobes.layered, shading, visible);
#endif
    }
    let gain = 1.0 + surface.f0_ * lost_share(single_bounce);
    lobes.diffuse = finite(lobes.diffuse);
    lobes.head_on = finite(lobes.head_on) * gain;
    lobes.grazing = finite(lobes.grazing) * gain * surface.f90_;
    return lobes;
}

// The exposed radiance towards the eye, from finished lobes.
fn reflected(lobes: Lobes, surface: Surface) -> vec3f {
    return exposed(surface.diffuse * lobes.diffuse + surface.f0_ * lobes.head_on + lobes.grazing);
}
