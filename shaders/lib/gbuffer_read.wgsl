// Group 1 of the passes that read the G-buffer.

#import lib::gbuffer::{GBuffer, unpack_surface}
#import lib::surface::Surface

@group(1) @binding(0) var diffuse_occlusion_target: texture_2d<f32>;
@group(1) @binding(1) var specular_gloss_target: texture_2d<f32>;
@group(1) @binding(2) var normal_flags_target: texture_2d<f32>;
@group(1) @binding(3) var depth_buffer: texture_depth_2d;

// RT3 is the caller's to give: the lighting pass adds into it, and so cannot read it.
fn load_surface(pixel: vec2u, rt3: vec4f) -> Surface {
    return unpack_surface(GBuffer(
        textureLoad(diffuse_occlusion_target, pixel, 0),
        textureLoad(specular_gloss_target, pixel, 0),
        textureLoad(normal_flags_target, pixel, 0),
        rt3,
    ));
}
