// Calls a user's full-screen pass. docs/surface-shaders.md is its manual.

#import lib::full_screen::FullScreenInput
#import lib::math::BRIGHTEST

// When a pipeline is made, the user's function is linked in place of this one.
fn process(screen: vec2f) -> vec4f {
    return vec4f(0.0);
}

@fragment
fn effect(screen: FullScreenInput) -> @location(0) vec4f {
    return clamp(process(screen.uv), vec4f(0.0), vec4f(vec3f(BRIGHTEST), 1.0));
}
