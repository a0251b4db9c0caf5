// One channel of the tally in RT3, in the colours of a legend.
#import lib/frame
#import lib/full_screen

override CHANNEL: u32;
const STOPS = 16u;

@group(1) @binding(0) var tally: texture_2d<f32>;
// sRGB colours, and the rising values that they stand for.
@group(1) @binding(1) var<uniform> legend: array<vec4f, STOPS>;

@fragment
fn show_tally(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let counts = textureLoad(tally, vec2u(pixel.xy), 0);
    var color = legend[0].rgb;
    for (var stop = 1u; stop < STOPS; stop++) {
        let span = max(legend[stop].a - legend[stop - 1u].a, 1e-6);
        color = mix(color, legend[stop].rgb, saturate((counts[CHANNEL] - legend[stop - 1u].a) / span));
    }
    return select(encoded_background(), vec4f(color, 1.0), counts.a > 0.0);
}
