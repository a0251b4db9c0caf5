// After Lottes' FXAA (2009): find which way an edge runs and where it ends, and blend across it by that much.

#import lib::math::luminance

@group(0) @binding(0) var source: texture_2d<f32>;
@group(0) @binding(1) var source_sampler: sampler;

// Coverage counts too, for a transparent background.
fn brightness_of(texel: vec4f) -> f32 {
    return luminance(texel.rgb) * texel.a + 0.25 * texel.a;
}

fn texel_at(pixel: vec2f) -> vec4f {
    return textureLoad(source, clamp(vec2i(floor(pixel)), vec2i(0), vec2i(textureDimensions(source)) - 1), 0);
}

@fragment
fn fxaa(@builtin(position) place: vec4f) -> @location(0) vec4f {
    let pixel = place.xy;
    let own = texel_at(pixel);
    let middle = brightness_of(own);
    // Left, right, above and below.
    let around = vec4f(
        brightness_of(texel_at(pixel - vec2f(1.0, 0.0))), brightness_of(texel_at(pixel + vec2f(1.0, 0.0))),
        brightness_of(texel_at(pixel - vec2f(0.0, 1.0))), brightness_of(texel_at(pixel + vec2f(0.0, 1.0))),
    ) - middle;
    let steps = abs(around);
    let is_level = max(steps.z, steps.w) >= max(steps.x, steps.y);
    let pair = select(around.xy, around.zw, is_level);
    let step = select(pair.y, pair.x, abs(pair.x) > abs(pair.y));
    if abs(step) < max(0.04, 0.12 * middle) {
        return own;
    }
    let along = select(vec2f(0.0, 1.0), vec2f(1.0, 0.0), is_level);
    let across = along.yx * select(1.0, -1.0, abs(pair.x) > abs(pair.y));

    // In each direction, how far the edge goes, and how the brightness on its line changes there.
    let size = vec2f(textureDimensions(source));
    var lengths = vec2f(0.0);
    var changes = vec2f(0.0);
    var is_open = vec2(true);
    for (var stride = 1.0; stride < 6.0 && any(is_open); stride *= 1.4) {
        lengths += select(vec2f(0.0), vec2f(floor(stride)), is_open);
        let back = brightness_of(textureSampleLevel(
            source,
            source_sampler,
            (pixel + 0.5 * across - along * lengths.x) / size,
            0.0,
        ));
        let ahead = brightness_of(textureSampleLevel(
            source,
            source_sampler,
            (pixel + 0.5 * across + along * lengths.y) / size,
            0.0,
        ));
        changes = vec2f(back, ahead) - middle - 0.5 * step;
        is_open = abs(changes) < vec2f(0.25 * abs(step));
    }
    let turns_this_way = select(changes.y, changes.x, lengths.x < lengths.y) * step > 0.0 && !all(is_open);
    let share = select(0.0, 0.5 - (min(lengths.x, lengths.y) - 0.5) / (lengths.x + lengths.y - 1.0), turns_this_way);
    let speck = 0.3 * smoothstep(0.3, 1.0, abs(dot(around, vec4f(0.25)) / step));
    let other = texel_at(pixel + across);
    let blended = mix(vec4f(own.rgb * own.a, own.a), vec4f(other.rgb * other.a, other.a), max(share, speck));
    return vec4f(blended.rgb / max(blended.a, 1e-4), blended.a);
}
