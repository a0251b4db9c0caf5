#import lib/gbuffer
#import lib/material
#import lib/tally

@fragment
fn fill_gbuffer(fragment: Fragment, @builtin(front_facing) front_facing: bool) -> GBuffer {
    var surface = material_surface(fragment, front_facing);
    surface.emission = fogged(surface.emission, position_at(fragment.pixel.xy, distance_at(fragment.pixel.z)), true); #if FOG
    var texels = pack_surface(surface);
    texels.emission_coverage = color_or_tally(texels.emission_coverage, vec2f(0.0), 1.0);
    return texels;
}
