// What the fragment stage of a full-screen pass is given.
struct FullScreenInput {
    @builtin(position) @invariant pixel: vec4f,
    // From 0 to 1 across the target.
    @location(0) uv: vec2f,
}
