// One channel of the counters in RT3, in the colours of a legend.

#import lib::frame::encoded_background
#import shared::LEGEND_STOPS

@group(1) @binding(0) var counters: texture_2d<f32>;
// sRGB colours, and the rising values that they stand for.
@group(1) @binding(1) var<uniform> legend: array<vec4f, LEGEND_STOPS>;

@fragment
fn show_counters(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let counts = textureLoad(counters, vec2u(pixel.xy), 0);
    var color = legend[0].rgb;
    for (var stop = 1u; stop < LEGEND_STOPS; stop++) {
        let span = max(legend[stop].a - legend[stop - 1u].a, 1e-6);
        color = mix(color, legend[stop].rgb, saturate((counts[#{CHANNEL}] - legend[stop - 1u].a) / span));
    }
    return select(encoded_background(), vec4f(color, 1.0), counts.a > 0.0);
}
