// The lighting pass over a multisampled G-buffer: once for a pixel inside a triangle, and at edges once a sample.

#import lib::deferred::light_surface
#import lib::gbuffer::{GBuffer, unpack_surface}

@group(1) @binding(0) var diffuse_occlusion_target: texture_multisampled_2d<f32>;
@group(1) @binding(1) var specular_gloss_target: texture_multisampled_2d<f32>;
@group(1) @binding(2) var normal_flags_target: texture_multisampled_2d<f32>;
@group(1) @binding(3) var depth_buffer: texture_depth_multisampled_2d;

// The standard pattern. Opposite samples lie evenly about the centre.
const SAMPLE_PLACES = array(vec2f(0.375, 0.125), vec2f(0.875, 0.375), vec2f(0.125, 0.625), vec2f(0.625, 0.875));

fn texels_at(pixel: vec2u, sample: u32) -> GBuffer {
    return GBuffer(
        textureLoad(diffuse_occlusion_target, pixel, sample),
        textureLoad(specular_gloss_target, pixel, sample),
        textureLoad(normal_flags_target, pixel, sample),
        vec4f(0.0),
    );
}

// The depth at the pixel's centre, or 0 if its samples are not all of one surface.
fn shared_depth(pixel: vec2u) -> f32 {
    let first = texels_at(pixel, 0u);
    var depths = vec4f(textureLoad(depth_buffer, pixel, 0u));
    var is_alike = true;
    for (var sample = 1u; sample < 4u; sample++) {
        let other = texels_at(pixel, sample);
        depths[sample] = textureLoad(depth_buffer, pixel, sample);
        is_alike &= all(other.diffuse_occlusion == first.diffuse_occlusion);
        is_alike &= all(other.specular_gloss == first.specular_gloss);
        is_alike &= all(other.normal_flags == first.normal_flags);
    }
    let is_flat = abs(depths.x + depths.w - depths.y - depths.z) <= 1e-4 * depths.x && all(depths > vec4f(0.0));
    return select(0.0, 0.5 * (depths.x + depths.w), is_alike && is_flat);
}

@fragment
fn light_inner_pixel(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let depth = shared_depth(vec2u(pixel.xy));
    if depth == 0.0 {
        discard;
    }
    return light_surface(unpack_surface(texels_at(vec2u(pixel.xy), 0u)), pixel.xy, depth);
}

@fragment
fn light_edge_sample(@builtin(position) place: vec4f, @builtin(sample_index) sample: u32) -> @location(0) vec4f {
    let pixel = vec2u(place.xy);
    if shared_depth(pixel) > 0.0 {
        discard;
    }
    return light_surface(
        unpack_surface(texels_at(pixel, sample)),
        vec2f(pixel) + SAMPLE_PLACES[sample],
        textureLoad(depth_buffer, pixel, sample),
    );
}
