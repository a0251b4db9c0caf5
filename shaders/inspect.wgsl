// Any target as a picture, by channel and between two levels.

#import lib::full_screen::FullScreenInput
#import lib::math::srgb_from_linear

struct Lookup {
    // Which of the target's channels feeds red, green and blue.
    channels: vec3u,
    // Light is encoded for the display, and numbers are shown as they are.
    holds_light: u32,
    black: f32,
    white: f32,
}

@group(0) @binding(0) var inspected: texture_2d<f32>;
@group(0) @binding(1) var<uniform> lookup: Lookup;

@fragment
fn inspect(screen: FullScreenInput) -> @location(0) vec4f {
    let texel = textureLoad(inspected, vec2u(screen.uv * vec2f(textureDimensions(inspected))), 0);
    let value = vec3f(texel[lookup.channels.x], texel[lookup.channels.y], texel[lookup.channels.z]);
    let level = saturate((value - lookup.black) / max(lookup.white - lookup.black, 1e-30));
    return vec4f(select(level, srgb_from_linear(level), lookup.holds_light != 0u), 1.0);
}
