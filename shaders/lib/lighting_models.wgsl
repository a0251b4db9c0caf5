// The lighting models beside the physical one. They change how lights shade; ambient light stays as it is.

#import lib::lobes::{Lobes, ShadingPoint}
#import lib::maps::sample_map_level
#import lib::material_bindings::material
#import lib::math::{PI, unit}
#import lib::surface::DIELECTRIC_REFLECTANCE

fn add_stylised_light(lobes: ptr<function, Lobes>, shading: ShadingPoint, to_light: vec3f, illuminance: vec3f) {
    let n_dot_l = dot(shading.normal, to_light);
    let wrapped = 0.5 + 0.5 * n_dot_l;
    // Walter et al. (2007) give the exponent that matches a roughness.
    let exponent = max(2.0 / shading.alpha_squared - 2.0, 1e-3);
    let highlight = pow(clamp(dot(shading.normal, unit(to_light + shading.to_eye)), 1e-9, 1.0), exponent);
    var diffuse = vec3f(saturate(n_dot_l));
    var specular = 0.0;
#if MODEL_HALF_LAMBERT == true
    diffuse = vec3f(wrapped * wrapped);
#else if MODEL_BLINN_PHONG == true
    specular = (exponent + 8.0) / (8.0 * PI) * highlight * saturate(n_dot_l);
#else if MODEL_RAMP == true
    diffuse = sample_map_level(#{MAP_RAMP}, vec2f(clamp(wrapped, 0.01, 0.99), 0.5), 0.0).rgb;
#else if MODEL_TOON == true
    let steps = saturate(n_dot_l) * material.toon_steps;
    diffuse = vec3f((floor(steps) + smoothstep(0.0, 0.04, fract(steps))) / material.toon_steps);
    specular = smoothstep(0.45, 0.5, highlight) * saturate(10.0 * n_dot_l) / (PI * DIELECTRIC_REFLECTANCE);
#endif
    lobes.diffuse += illuminance * diffuse;
    lobes.head_on += illuminance * specular;
}
