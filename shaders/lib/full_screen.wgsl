struct Screen {
    @builtin(position) pixel: vec4f,
    @location(0) uv: vec2f,
}

// One triangle over the whole target, on the far plane.
@vertex
fn full_screen(@builtin(vertex_index) corner: u32) -> Screen {
    let uv = vec2f(vec2u(corner << 1u, corner) & vec2u(2u));
    return Screen(vec4f(uv * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0), 0.0, 1.0), uv);
}
