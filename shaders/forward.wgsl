#import lib/lighting
#import lib/material

override BLENDED: bool;

// Premultiplied by coverage.
@fragment
fn light_fragment(fragment: Fragment, @builtin(front_facing) front_facing: bool) -> @location(0) vec4f {
    let color = base_color(fragment);
    let surface = material_surface(fragment, color.rgb, front_facing);
    apply_mask(color.a);
    return vec4f(shade(surface, fragment.pixel.xy, fragment.pixel.z), 1.0) * select(1.0, color.a, BLENDED);
}
