#import lib/gbuffer
#import lib/material
#import lib/tally

@fragment
fn fill_gbuffer(fragment: Fragment, @builtin(front_facing) front_facing: bool) -> GBuffer {
    let color = base_color(fragment);
    let surface = material_surface(fragment, color.rgb, front_facing);
    apply_mask(color.a);
    var texels = pack_surface(surface);
    texels.emission_coverage = color_or_tally(texels.emission_coverage, vec2f(0.0), 1.0);
    return texels;
}
