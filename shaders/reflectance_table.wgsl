// The share of light that one bounce returns is F0 * red + F90 * green (Karis 2013). Blue is a sheen's share.
// Across the table runs the square root of n.v, and down it roughness, both from 0 to 1 at texel centres.

#import lib::brdf::{MIN_N_DOT_V, schlick_weight, sheen_lobe, smith_root, smith_visibility}
#import lib::math::PI
#import lib::sampling::{hammersley, visible_normal}
#import lib::surface::MIN_ROUGHNESS
#import shared::REFLECTANCE_TABLE_SIDE

const SAMPLES = 512u;

@fragment
fn integrate(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let place = floor(pixel.xy) / f32(REFLECTANCE_TABLE_SIDE - 1u);
    let n_dot_v = max(place.x * place.x, MIN_N_DOT_V);
    let roughness = max(place.y, MIN_ROUGHNESS);
    let alpha = roughness * roughness;
    let to_eye = vec3f(sqrt(1.0 - n_dot_v * n_dot_v), 0.0, n_dot_v);
    var sum = vec3f(0.0);
    for (var index = 0u; index < SAMPLES; index++) {
        let halfway = visible_normal(to_eye, alpha, hammersley(index, SAMPLES));
        let n_dot_l = saturate(reflect(-to_eye, halfway).z);
        // Masking and shadowing over masking alone: all that this sampling leaves of the BRDF.
        let weight = 2.0 * n_dot_l * (n_dot_v + smith_root(alpha * alpha, n_dot_v))
            * smith_visibility(alpha * alpha, n_dot_v, n_dot_l);
        let fresnel = schlick_weight(saturate(dot(to_eye, halfway)));
        let to_light = visible_normal(vec3f(0.0, 0.0, 1.0), 1.0, hammersley(index, SAMPLES));
        let sheen = PI * sheen_lobe(roughness, n_dot_v, to_light.z, normalize(to_light + to_eye).z);
        sum += vec3f(weight * vec2f(1.0 - fresnel, fresnel), sheen);
    }
    return vec4f(saturate(sum / f32(SAMPLES)), 0.0);
}
