// The light that a pixel of the G-buffer adds into RT3, which already holds emission and coverage.
#import lib/full_screen
#import lib/lighting
#import lib/tally

fn lit(surface: Surface, place: vec2f, depth: f32) -> vec4f {
    let lobes = light_at_pixel(surface, place, depth);
    var radiance = reflected(lobes, surface);
    radiance *= fog_transmittance(position_at(place, distance_at(depth))); #if FOG
    return color_or_tally(vec4f(radiance, 0.0), lobes.counts, 0.0);
}
