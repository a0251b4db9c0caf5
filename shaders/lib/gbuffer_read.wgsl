// Group 1 of the passes that read the G-buffer.
#import lib/gbuffer

@group(1) @binding(0) var rt0: texture_2d<f32>;
@group(1) @binding(1) var rt1: texture_2d<f32>;
@group(1) @binding(2) var rt2: texture_2d<f32>;
@group(1) @binding(3) var depth_buffer: texture_depth_2d;

// RT3 is the caller's to give: the lighting pass adds into it, and so cannot read it.
fn load_surface(pixel: vec2u, rt3: vec4f) -> Surface {
    return unpack_surface(GBuffer(textureLoad(rt0, pixel, 0), textureLoad(rt1, pixel, 0), textureLoad(rt2, pixel, 0), rt3));
}
