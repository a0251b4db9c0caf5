// Blends a jittered frame with the frames before it, found again through the camera's and the objects' motion.

#import lib::depth_read::depth_at
#import lib::frame::{distance_at, position_at, view}
#import lib::math::{BRIGHTEST, max_component}

@group(2) @binding(0) var current: texture_2d<f32>;
// How far the surface has moved. `w` is 0 if it is still, 1 if it moves, and 2 if it also deforms.
@group(2) @binding(1) var motion: texture_2d<f32>;
@group(2) @binding(2) var earlier_motion: texture_2d<f32>;
@group(3) @binding(0) var history: texture_2d<f32>;
@group(3) @binding(1) var history_sampler: sampler;
@group(3) @binding(2) var<uniform> earlier_clip_from_relative: mat4x4f;

// Blending happens in a range like the picture's, so that one bright sample cannot outweigh the rest.
fn compressed(texel: vec4f) -> vec4f {
    return vec4f(texel.rgb / (1.0 + max_component(texel.rgb)), texel.a);
}

fn texel_of(texture: texture_2d<f32>, pixel: vec2f) -> vec4f {
    return textureLoad(texture, vec2u(clamp(pixel, vec2f(0.0), view.size - 1.0)), 0);
}

@fragment
fn taa(@builtin(position) place: vec4f) -> @location(0) vec4f {
    var low = vec4f(1.0);
    var high = vec4f(0.0);
    var nearest = place.xy;
    for (var tap = 0; tap < 9; tap++) {
        let pixel = place.xy + vec2f(vec2i(tap % 3, tap / 3) - 1);
        let texel = compressed(texel_of(current, pixel));
        low = min(low, texel);
        high = max(high, texel);
        nearest = select(nearest, pixel, depth_at(pixel) > depth_at(nearest));
    }
    let moved = texel_of(motion, nearest);
    let earlier = earlier_clip_from_relative * vec4f(
        position_at(place.xy + view.jitter, distance_at(depth_at(nearest))) - moved.xyz,
        1.0,
    );
    let uv = earlier.xy / earlier.w * vec2f(0.5, -0.5) + 0.5;
    let is_uncovered = moved.w == 0.0 && texel_of(earlier_motion, uv * view.size).w > 0.0;
    let is_known = earlier.w > 0.0 && all(uv == saturate(uv)) && !is_uncovered;
    // A deforming mesh's motion is known only as a whole, so it keeps less of its past.
    let kept = select(0.9, 0.6, moved.w > 1.0);
    let now = compressed(texel_of(current, place.xy));
    let blended = select(
        now,
        mix(now, clamp(compressed(textureSampleLevel(history, history_sampler, uv, 0.0)), low, high), kept),
        is_known,
    );
    return vec4f(blended.rgb / max(1.0 - max_component(blended.rgb), 1.0 / BRIGHTEST), blended.a);
}
