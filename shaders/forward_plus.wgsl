// Every light, per pixel, in one pass: forward-plus, reference, and the deferred path's fallback.
#import lib/lighting
#import lib/lit_object

@fragment
fn light_fragment(fragment: Fragment, coverage: Coverage) -> @location(0) vec4f {
    let seen = seen_surface(fragment, coverage);
    let lobes = light_at_pixel(seen.surface, fragment.pixel.xy, fragment.pixel.z);
    let is_first = batch.first == 0u;
    return color_or_tally(lit_color(seen, lobes, fragment, is_first, true), lobes.counts, f32(is_first));
}
