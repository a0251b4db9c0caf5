// Sums and means in 32-bit floats, which not every adapter can blend.

@group(0) @binding(0) var newest: texture_2d<f32>;
@group(0) @binding(1) var earlier: texture_2d<f32>;
// What each channel of the newest and of the earlier picture is multiplied by.
@group(0) @binding(2) var<uniform> weights: array<vec4f, 2>;

@fragment
fn accumulate(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let kept = textureLoad(earlier, vec2u(pixel.xy), 0) * weights[1];
    // Not even an infinity survives a weight of 0.
    return textureLoad(newest, vec2u(pixel.xy), 0) * weights[0] + select(kept, vec4f(0.0), weights[1] == vec4f(0.0));
}
