#import lib/gbuffer
#import lib/material
#import lib/tally

@fragment
fn fill_gbuffer(fragment: Fragment, @builtin(front_facing) front_facing: bool) -> GBuffer {
    let surface = material_surface(fragment, front_facing);
    var texels = pack_surface(surface);
    texels.emission_coverage = color_or_tally(texels.emission_coverage, vec2f(0.0), 1.0);
    return texels;
}
