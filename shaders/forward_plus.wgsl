// Every light, per pixel, in one pass: forward-plus, reference, and the deferred path's fallback.
#import lib/lighting
#import lib/lit_object

@fragment
fn light_fragment(fragment: Fragment, @builtin(front_facing) front_facing: bool) -> @location(0) vec4f {
    let color = base_color(fragment);
    let surface = material_surface(fragment, color.rgb, front_facing);
    apply_mask(color.a);
    let lobes = light_at_pixel(surface, fragment.pixel.xy, fragment.pixel.z);
    let is_first = batch.first == 0u;
    return color_or_tally(lit_color(surface, lobes, color.a, is_first), lobes.counts, f32(is_first));
}
