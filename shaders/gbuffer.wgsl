#import lib/gbuffer
#import lib/material

@fragment
fn fill_gbuffer(fragment: Fragment, @builtin(front_facing) front_facing: bool) -> GBuffer {
    let color = base_color(fragment);
    let surface = material_surface(fragment, color.rgb, front_facing);
    apply_mask(color.a);
    return pack_surface(surface);
}
