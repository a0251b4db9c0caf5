// The microfacet terms of glTF 2.0's appendix B. `alpha` is perceptual roughness squared.

#import lib::math::PI
#import lib::surface::MIN_ROUGHNESS

// GGX (Walter et al. 2007), from the squared sine of the half angle: 1 - cos² loses a mirror's highlight.
fn ggx_distribution(alpha_squared: f32, sin_squared: f32) -> f32 {
    let spread = sin_squared + alpha_squared * (1.0 - sin_squared);
    return alpha_squared / (PI * spread * spread);
}

fn smith_root(alpha_squared: f32, cosine: f32) -> f32 {
    return sqrt(alpha_squared + (1.0 - alpha_squared) * cosine * cosine);
}

// Height-correlated Smith masking over 4 (n.l)(n.v) (Heitz 2014).
fn smith_visibility(alpha_squared: f32, n_dot_v: f32, n_dot_l: f32) -> f32 {
    return 0.5 / (n_dot_l * smith_root(alpha_squared, n_dot_v) + n_dot_v * smith_root(alpha_squared, n_dot_l));
}

// How far reflectance has risen from head-on to grazing (Schlick 1994).
fn schlick_weight(v_dot_h: f32) -> f32 {
    let x = 1.0 - v_dot_h;
    return x * x * x * x * x;
}

// The Charlie distribution (Estevez and Kulla 2017) with Neubelt and Pettineo's (2013) visibility.
fn sheen_lobe(roughness: f32, n_dot_v: f32, n_dot_l: f32, n_dot_h: f32) -> f32 {
    let sharpness = 1.0 / max(roughness * roughness, 0.01);
    let distribution = (2.0 + sharpness) * pow(max(1.0 - n_dot_h * n_dot_h, 1e-9), 0.5 * sharpness) / (2.0 * PI);
    return distribution / (4.0 * (n_dot_l + n_dot_v - n_dot_l * n_dot_v));
}

// Keeps the visibility term finite where a mapped normal faces away from the eye.
const MIN_N_DOT_V: f32 = 1e-4;

// The environment's levels run from a mirror to roughness 1, closer together at the smooth end.
fn level_share_of_roughness(roughness: f32) -> f32 {
    return sqrt(saturate((roughness - MIN_ROUGHNESS) / (1.0 - MIN_ROUGHNESS)));
}

fn roughness_of_level_share(share: f32) -> f32 {
    return mix(MIN_ROUGHNESS, 1.0, share * share);
}

fn f0_of_ior(ior: f32) -> f32 {
    return (ior - 1.0) * (ior - 1.0) / ((ior + 1.0) * (ior + 1.0));
}
