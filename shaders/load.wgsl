// Copies from a texture of any format, with no filtering.

#import lib::full_screen::FullScreenInput
#import lib::resolve::weighted_mean

@group(0) @binding(0) var source: texture_2d<f32>;

fn texel(pixel: vec2u) -> vec4f {
    return textureLoad(source, min(pixel, textureDimensions(source) - 1u), 0);
}

@fragment
fn copy(screen: FullScreenInput) -> @location(0) vec4f {
    return texel(vec2u(screen.uv * vec2f(textureDimensions(source))));
}

@fragment
fn copy_depth(@builtin(position) place: vec4f) -> @builtin(frag_depth) f32 {
    return texel(vec2u(place.xy)).r;
}

@fragment
fn halve(@builtin(position) place: vec4f) -> @location(0) vec4f {
    let first = 2u * vec2u(place.xy);
    return weighted_mean(mat4x4f(
        texel(first),
        texel(first + vec2u(1u, 0u)),
        texel(first + vec2u(0u, 1u)),
        texel(first + 1u),
    ));
}
