// The vertex stage of every full-screen pass.

#import lib::full_screen::FullScreenInput

// One triangle over the whole target, on the far plane.
@vertex
fn full_screen(@builtin(vertex_index) corner: u32) -> FullScreenInput {
    let uv = vec2f(vec2u(corner << 1u, corner) & vec2u(2u));
    return FullScreenInput(vec4f(uv * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0), 0.0, 1.0), uv);
}
