// Every light, per pixel, in one pass: forward-plus, reference, and the deferred path's fallback.
#import lib/lighting
#import lib/lit_object

@fragment
fn light_fragment(fragment: Fragment, @builtin(front_facing) front_facing: bool) -> @location(0) vec4f {
    let surface = material_surface(fragment, front_facing);
    let lobes = light_at_pixel(surface, fragment.pixel.xy, fragment.pixel.z);
    let is_first = batch.first == 0u;
    return color_or_tally(lit_color(surface, lobes, fragment, is_first, true), lobes.counts, f32(is_first));
}
