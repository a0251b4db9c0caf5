// Radiance into the picture.

#import lib::frame::view
#import lib::full_screen::FullScreenInput
#import lib::math::{max_component, srgb_from_linear}

// Premultiplied by coverage.
@group(1) @binding(0) var radiance: texture_2d<f32>;
// The share of each pixel that is an unlit colour, which the neutral curve would darken and saturate.
@group(1) @binding(1) var unlit_share: texture_2d<f32>;
@group(2) @binding(0) var glow: texture_2d<f32>;
@group(2) @binding(1) var glow_sampler: sampler;

// sRGB with straight alpha, as a PNG holds it.
@fragment
fn tonemap(screen: FullScreenInput) -> @location(0) vec4f {
    let pixel = screen.pixel;
    var texel = textureLoad(radiance, vec2u(pixel.xy), 0);
    let before_bloom = max(texel.rgb, vec3f(0.0)) / max(texel.a, 1e-4);
    if #{BLOOM} {
        texel = mix(texel, textureSampleLevel(glow, glow_sampler, screen.uv, 0.0), view.bloom);
    }
    // Explicit blend factors can leave anything.
    texel = vec4f(max(texel.rgb, vec3f(0.0)), saturate(texel.a));
    var color = texel.rgb / max(texel.a, 1e-4);
    if #{CURVE_NEUTRAL} {
        color = pbr_neutral(color);
        if #{HAS_UNLIT} {
            // Gives back what the curve took, so that a glow over an unlit colour still rolls off.
            let share = saturate(textureLoad(unlit_share, vec2u(pixel.xy), 0).r / max(texel.a, 1e-4));
            color += share * (saturate(before_bloom) - pbr_neutral(before_bloom));
        }
    } else if #{CURVE_AGX} {
        color = agx(color);
    } else if #{CURVE_ACES} {
        color = aces(color);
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
    let peak = max(max_component(lowered), KNEE);
    let new_peak = 1.0 - (1.0 - KNEE) * (1.0 - KNEE) / (peak + 1.0 - 2.0 * KNEE);
    return mix(vec3f(new_peak), lowered * (new_peak / peak), 1.0 / (DESATURATION * (peak - new_peak) + 1.0));
}

// Sobotka's AgX, with Wrensch's (2023) polynomial for its curve.
fn agx(color: vec3f) -> vec3f {
    const INSET = mat3x3f(0.842479, 0.042328, 0.042376, 0.078434, 0.878469, 0.078434, 0.079224, 0.079166, 0.879143);
    const OUTSET = mat3x3f(
        1.196879,
        -0.052897,
        -0.052972,
        -0.098021,
        1.151903,
        -0.098043,
        -0.099030,
        -0.098961,
        1.151074,
    );
    let x = saturate((log2(max(INSET * color, vec3f(1e-10))) + 12.47393) / 16.5);
    let curve = (((((15.5 * x - 40.14) * x + 31.96) * x - 6.868) * x + 0.4298) * x + 0.1191) * x - 0.00232;
    return pow(max(OUTSET * curve, vec3f(1e-10)), vec3f(2.2));
}

// Hill's fit of the ACES 1 rendering and sRGB output transforms.
fn aces(color: vec3f) -> vec3f {
    const INTO = mat3x3f(0.59719, 0.07600, 0.02840, 0.35458, 0.90834, 0.13383, 0.04823, 0.01566, 0.83777);
    const OUT_OF = mat3x3f(1.60475, -0.10208, -0.00327, -0.53108, 1.10813, -0.07276, -0.07367, -0.00605, 1.07602);
    let x = INTO * color;
    return OUT_OF * ((x * (x + 0.0245786) - 0.000090537) / (x * (0.983729 * x + 0.4329510) + 0.238081));
}

// The R2 sequence (Roberts 2018), kept just inside 0 to 1 so that exact colours such as black stay exact.
fn dither(pixel: vec2f) -> f32 {
    return 0.02 + 0.96 * fract(dot(pixel, vec2f(0.7548777, 0.5698403)));
}
