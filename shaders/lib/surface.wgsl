// What a material gives, and lighting takes.

#import lib::math::max_component

// All that lighting knows of a material. RT0-RT3 hold it but for alpha, and with F90 as a flag.
struct Surface {
    diffuse: vec3f,
    // F0, the specular reflectance head on. naga_oil lets no shared name end in a digit.
    f0_: vec3f,
    // F90, the same at grazing angles.
    f90_: f32,
    // Perceptual, at least MIN_ROUGHNESS.
    roughness: f32,
    occlusion: f32,
    normal: vec3f,
    // Already exposed.
    emission: vec3f,
    receives_shadows: bool,
    // Only blending reads it.
    alpha: f32,
}

// A point light's highlight needs some width to be seen at all. This value is exact in RT1's eight bits.
const MIN_ROUGHNESS: f32 = 12.0 / 255.0;

// An index of refraction of 1.5.
const DIELECTRIC_REFLECTANCE: f32 = 0.04;

// A reflection that KHR_materials_specular has weakened is as much weaker at every angle.
fn f90_of(f0_: vec3f, is_weakened: bool) -> f32 {
    return select(1.0, saturate(max_component(f0_) / DIELECTRIC_REFLECTANCE), is_weakened);
}
