// 1 where a surface shows a colour of its own and 0 where it is lit, blended as the surfaces are.
#import lib/material

override BLENDED: bool;
override SHOWS_OWN_COLOR: bool;

@fragment
fn unlit_share(fragment: Fragment) -> @location(0) vec4f {
    let alpha = masked_alpha(fragment);
    var share = f32(SHOWS_OWN_COLOR);
    share *= fog_transmittance(position_at(fragment.pixel.xy, distance_at(fragment.pixel.z))); #if FOG
    return vec4f(share, 0.0, 0.0, 1.0) * select(1.0, alpha, BLENDED);
}
