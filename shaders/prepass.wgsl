// Depth alone. Only a material with holes needs a fragment stage for it.
#import lib/material

@fragment
fn cut_out(fragment: Fragment) {
    _ = masked_alpha(fragment);
}

override BLENDED: bool;

// A surface that lets light through fills that much less of a shadow map, in a pattern that the filter evens out.
@fragment
fn thin_out(fragment: Fragment) {
    let clear = luminance(clear_share(fragment));
    let opacity = select(1.0, masked_alpha(fragment), BLENDED) * (1.0 - clear);
    let cell = vec2u(fragment.pixel.xy);
    let crossed = cell.x ^ cell.y;
    let bayer = (crossed & 1u) * 8u + (cell.y & 1u) * 4u + (crossed & 2u) + (cell.y & 2u) / 2u;
    if opacity < (f32(bayer) + 0.5) / 16.0 {
        discard;
    }
}
