#import lib/math

// All that lighting knows of a material. RT0-RT3 hold exactly this.
struct Surface {
    diffuse: vec3f,
    // Specular reflectance, head on.
    f0: vec3f,
    // And at grazing angles.
    f90: f32,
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
const MIN_ROUGHNESS = 12.0 / 255.0;

// An index of refraction of 1.5.
const DIELECTRIC_F0 = 0.04;

// A reflection that KHR_materials_specular has weakened is as much weaker at every angle.
fn f90_of(f0: vec3f, is_weakened: bool) -> f32 {
    return select(1.0, saturate(max3(f0) / DIELECTRIC_F0), is_weakened);
}
