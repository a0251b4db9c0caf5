// The light that a pixel of the G-buffer adds into RT3, which already holds emission and coverage.

#import lib::counters::color_or_counters
#import lib::frame::{distance_at, fog_transmittance, position_at}
#import lib::lighting::light_at_pixel
#import lib::shading::reflected
#import lib::surface::Surface

fn light_surface(surface: Surface, place: vec2f, depth: f32) -> vec4f {
    let lobes = light_at_pixel(surface, place, depth);
    var radiance = reflected(lobes, surface);
#if FOG == true
    radiance *= fog_transmittance(position_at(place, distance_at(depth)));
#endif
    return color_or_counters(vec4f(radiance, 0.0), lobes.counts, 0.0);
}
