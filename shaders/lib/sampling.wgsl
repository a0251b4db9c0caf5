// Importance sampling of the GGX lobe, in a frame whose normal is +Z.

#import lib::math::PI

fn hammersley(index: u32, count: u32) -> vec2f {
    return vec2f(f32(reverseBits(index)) / 4294967296.0, (f32(index) + 0.5) / f32(count));
}

// A microfacet normal as often as `to_eye` sees it, by spherical caps (Dupuy and Benyoub 2023).
fn visible_normal(to_eye: vec3f, alpha: f32, random: vec2f) -> vec3f {
    let stretch = vec3f(alpha, alpha, 1.0);
    let stretched_eye = normalize(to_eye * stretch);
    let height = mix(1.0, -stretched_eye.z, random.y);
    let angle = 2.0 * PI * random.x;
    let on_cap = vec3f(vec2f(cos(angle), sin(angle)) * sqrt(saturate(1.0 - height * height)), height);
    return normalize((on_cap + stretched_eye) * stretch);
}
