// Thin-film interference (Belcour and Barla 2017), with the constants of KHR_materials_iridescence.

#import lib::brdf::{f0_of_ior, schlick_weight}
#import lib::math::PI

// The reflectance head on that, by Schlick's formula, gives the filmed surface's at this angle.
fn filmed_reflectance(base_f0: vec3f, film_ior: f32, nanometres: f32, cosine: f32) -> vec3f {
    let cosine_inside = sqrt(1.0 - (1.0 - cosine * cosine) / (film_ior * film_ior));
    let upper = mix(f0_of_ior(film_ior), 1.0, schlick_weight(cosine));
    let root = sqrt(clamp(base_f0, vec3f(0.0), vec3f(0.9999)));
    let base_ior = (1.0 + root) / (1.0 - root);
    let contrast = (base_ior - film_ior) / (base_ior + film_ior);
    let lower = mix(contrast * contrast, vec3f(1.0), schlick_weight(cosine_inside));
    let path = 2.0 * film_ior * nanometres * cosine_inside;
    let shift = PI + select(vec3f(0.0), vec3f(PI), base_ior < vec3f(film_ior));

    let round_trip = clamp(upper * lower, vec3f(1e-5), vec3f(0.9999));
    let inner = (1.0 - upper) * (1.0 - upper) * lower / (1.0 - round_trip);
    let fringe = 2.0 * (inner - (1.0 - upper));
    let fresnel = upper + inner + fringe * (sqrt(round_trip) * fringe_color(path, shift) + round_trip * fringe_color(
        2.0 * path,
        2.0 * shift,
    ));
    let weight = min(schlick_weight(cosine), 0.9999);
    return saturate((fresnel - weight) / (1.0 - weight));
}

// The Fourier transform of the eye's sensitivity, as Gaussians, in linear Rec. 709.
fn fringe_color(nanometres: f32, shift: vec3f) -> vec3f {
    const HEIGHTS = vec4f(5.4856e-13, 4.4201e-13, 5.2481e-13, 9.7470e-14);
    const PEAKS = vec4f(1.6810e6, 1.7953e6, 2.2084e6, 2.2399e6);
    const VARIANCES = vec4f(4.3278e9, 9.3046e9, 6.6121e9, 4.5282e9);
    const RGB_FROM_XYZ = mat3x3f(3.2405, -0.9693, 0.0556, -1.5371, 1.8760, -0.2040, -0.4985, 0.0416, 1.0572);
    let phase = 2.0 * PI * nanometres * 1e-9;
    let lobes = HEIGHTS * sqrt(2.0 * PI * VARIANCES) * cos(PEAKS * phase + shift.xyzx)
        * exp(-phase * phase * VARIANCES);
    return RGB_FROM_XYZ * (vec3f(lobes.x + lobes.w, lobes.yz) / 1.0685e-7);
}
