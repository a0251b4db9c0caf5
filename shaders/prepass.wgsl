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
    let color = base_color(fragment);
    let metallic = material.metallic * read_map(metallic_roughness_map, metallic_roughness_sampler, METALLIC_ROUGHNESS_MAP, fragment).b;
    var transmission = material.transmission * (1.0 - metallic);
    transmission *= read_extra_map(TRANSMISSION_MAP, fragment).r; #if TRANSMISSION_MAP
    let opacity = select(1.0, masked_alpha(fragment), BLENDED) * (1.0 - transmission * luminance(color.rgb));
    let cell = vec2u(fragment.pixel.xy);
    let crossed = cell.x ^ cell.y;
    let bayer = (crossed & 1u) * 8u + (cell.y & 1u) * 4u + (crossed & 2u) + (cell.y & 2u) / 2u;
    if opacity < (f32(bayer) + 0.5) / 16.0 {
        discard;
    }
}
