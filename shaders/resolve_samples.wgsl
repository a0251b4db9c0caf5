// A multisampled target into a plain one.

#import lib::resolve::weighted_mean

@group(0) @binding(0) var source: texture_multisampled_2d<f32>;

@fragment
fn resolve(@builtin(position) place: vec4f) -> @location(0) vec4f {
    let pixel = vec2u(place.xy);
    return weighted_mean(mat4x4f(
        textureLoad(source, pixel, 0),
        textureLoad(source, pixel, 1),
        textureLoad(source, pixel, 2),
        textureLoad(source, pixel, 3),
    ));
}

// For the passes that read one depth a pixel.
@fragment
fn resolve_depth(@builtin(position) place: vec4f) -> @builtin(frag_depth) f32 {
    return textureLoad(source, vec2u(place.xy), 0).r;
}
