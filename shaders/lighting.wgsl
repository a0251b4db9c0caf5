#import lib/full_screen
#import lib/gbuffer_read
#import lib/lighting
#import lib/tally

// Added into RT3, which already holds emission and coverage.
@fragment
fn light_pixel(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let texel = vec2u(pixel.xy);
    let surface = load_surface(texel, vec4f(0.0));
    let lobes = light_at_pixel(surface, pixel.xy, textureLoad(depth_buffer, texel, 0));
    return color_or_tally(vec4f(reflected(lobes, surface), 0.0), lobes.counts, 0.0);
}
