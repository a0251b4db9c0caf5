// Sums light batches in 32-bit floats, which not every adapter can blend.
#import lib/full_screen

override FIRST_BATCH: bool;

@group(0) @binding(0) var batch_radiance: texture_2d<f32>;
@group(0) @binding(1) var earlier_sum: texture_2d<f32>;

@fragment
fn accumulate(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let batch = textureLoad(batch_radiance, vec2u(pixel.xy), 0);
    if FIRST_BATCH {
        return batch;
    }
    return textureLoad(earlier_sum, vec2u(pixel.xy), 0) + vec4f(batch.rgb, 0.0);
}
