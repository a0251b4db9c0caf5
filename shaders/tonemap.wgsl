#import lib/frame
#import lib/full_screen

override NEUTRAL: bool;

// Premultiplied by coverage.
@group(1) @binding(0) var radiance: texture_2d<f32>;

// sRGB with straight alpha, as a PNG holds it.
@fragment
fn tonemap(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let texel = textureLoad(radiance, vec2u(pixel.xy), 0);
    var color = texel.rgb / max(texel.a, 1e-4);
    if NEUTRAL {
        color = pbr_neutral(color);
    }
    let over_background = vec4f(saturate(color), 1.0) * texel.a + view.background * (1.0 - texel.a);
    let encoded = srgb_from_linear(over_background.rgb / max(over_background.a, 1e-4));
    return vec4f(floor(encoded * 255.0 + dither(pixel.xy)) / 255.0, over_background.a);
}

// Khronos PBR Neutral, from the equations of its specification.
fn pbr_neutral(color: vec3f) -> vec3f {
    const FRESNEL = 0.04;
    const KNEE = 0.8 - FRESNEL;
    const DESATURATION = 0.15;
    let darkest = min(min(color.r, color.g), min(color.b, 2.0 * FRESNEL));
    let lowered = color - (darkest - darkest * darkest / (4.0 * FRESNEL));
    let peak = max(max3(lowered), KNEE);
    let new_peak = 1.0 - (1.0 - KNEE) * (1.0 - KNEE) / (peak + 1.0 - 2.0 * KNEE);
    return mix(vec3f(new_peak), lowered * (new_peak / peak), 1.0 / (DESATURATION * (peak - new_peak) + 1.0));
}

// The R2 sequence (Roberts 2018), kept just inside 0 to 1 so that exact colours such as black stay exact.
fn dither(pixel: vec2f) -> f32 {
    return 0.02 + 0.96 * fract(dot(pixel, vec2f(0.7548777, 0.5698403)));
}
