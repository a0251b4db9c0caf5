#import lib/full_screen
#import lib/gbuffer_read
#import lib/lighting

// Added into RT3, which already holds emission and coverage.
@fragment
fn light_pixel(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let texel = vec2u(pixel.xy);
    return vec4f(shade(load_surface(texel, vec4f(0.0)), pixel.xy, textureLoad(depth_buffer, texel, 0)), 0.0);
}
