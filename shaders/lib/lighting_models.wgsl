// The lighting models beside the physical one. They change how lights shade; ambient light stays as it is.

// In the order of `Model` in src/scene/material.rs.
override MODEL: u32;
const HALF_LAMBERT = 4u;
const BLINN_PHONG = 5u;
const RAMP = 6u;
const TOON = 7u;

override RAMP_MAP: u32;

fn add_stylised_light(lobes: ptr<function, Lobes>, shading: Shading, to_light: vec3f, illuminance: vec3f) {
    let n_dot_l = dot(shading.normal, to_light);
    let wrapped = 0.5 + 0.5 * n_dot_l;
    // Walter et al. (2007) give the exponent that matches a roughness.
    let exponent = max(2.0 / shading.alpha_squared - 2.0, 1e-3);
    let highlight = pow(clamp(dot(shading.normal, unit(to_light + shading.to_eye)), 1e-9, 1.0), exponent);
    var diffuse = vec3f(saturate(n_dot_l));
    var specular = 0.0;
    switch MODEL {
        case HALF_LAMBERT: { diffuse = vec3f(wrapped * wrapped); }
        case BLINN_PHONG: { specular = (exponent + 8.0) / (8.0 * PI) * highlight * saturate(n_dot_l); }
        case RAMP: { diffuse = read_extra_level(RAMP_MAP, vec2f(clamp(wrapped, 0.01, 0.99), 0.5), 0.0).rgb; }
        default: {
            let steps = saturate(n_dot_l) * material.toon_steps;
            diffuse = vec3f((floor(steps) + smoothstep(0.0, 0.04, fract(steps))) / material.toon_steps);
            specular = smoothstep(0.45, 0.5, highlight) * saturate(10.0 * n_dot_l) / (PI * DIELECTRIC_F0);
        }
    }
    lobes.diffuse += illuminance * diffuse;
    lobes.head_on += illuminance * specular;
}
