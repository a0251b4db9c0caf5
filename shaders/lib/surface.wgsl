// All that lighting knows of a material. RT0-RT3 hold exactly this.
struct Surface {
    diffuse: vec3f,
    // Specular reflectance, head on.
    f0: vec3f,
    // Perceptual, at least MIN_ROUGHNESS.
    roughness: f32,
    occlusion: f32,
    normal: vec3f,
    // Already exposed.
    emission: vec3f,
}

// A point light's highlight needs some width to be seen at all. This value is exact in RT1's eight bits.
const MIN_ROUGHNESS = 12.0 / 255.0;

// An index of refraction of 1.5.
const DIELECTRIC_F0 = 0.04;
