// One value at every pixel.

@fragment
fn white() -> @location(0) vec4f {
    return vec4f(1.0);
}

@fragment
fn nearest_depth() -> @builtin(frag_depth) f32 {
    return 1.0;
}
