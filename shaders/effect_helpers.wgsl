// The helpers that a user's full-screen pass can call. src/import/user_shader/effect.wgsl declares them to it.

#import lib::depth_read::depth_at
#import lib::effect_inputs::{parameters, source, source_sampler}
#import lib::frame::{distance_at, view}

fn time() -> f32 {
    return view.time;
}

fn latelight_parameter(index: u32) -> vec4f {
    return parameters[index];
}

fn pixel_size() -> vec2f {
    return 1.0 / vec2f(textureDimensions(source));
}

// Exposed light, premultiplied by coverage.
fn frame_at(screen: vec2f) -> vec4f {
    return textureSampleLevel(source, source_sampler, screen, 0.0);
}

fn distance_to(screen: vec2f) -> f32 {
    return distance_at(depth_at(screen * view.size));
}

fn exposed(radiance: vec3f) -> vec3f {
    return lib::frame::exposed(radiance);
}

fn luminance(color: vec3f) -> f32 {
    return lib::math::luminance(color);
}
