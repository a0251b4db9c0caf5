// What a user's full-screen pass is given. docs/surface-shaders.md is its manual.
#import lib/depth_read
#import lib/full_screen
#import plug

@group(2) @binding(0) var source: texture_2d<f32>;
@group(2) @binding(1) var source_sampler: sampler;
@group(2) @binding(2) var<uniform> parameters: array<vec4f, 16>;

fn time() -> f32 {
    return view.time;
}

fn parameter_at(index: u32) -> vec4f {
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

@fragment
fn effect(screen: Screen) -> @location(0) vec4f {
    var result = vec4f(0.0);
    result = user_process(screen.uv); #if USER_SHADER
    return clamp(result, vec4f(0.0), vec4f(vec3f(BRIGHTEST), 1.0));
}
