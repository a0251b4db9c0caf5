// A full-screen pass: a round blur of all that is farther away than `focus`.
#parameter radius 5 0 20
#parameter focus 0 0 100

fn process(screen: vec2f) -> vec4f {
    const TAPS = 24;
    let reach = radius() * saturate(distance_to(screen) / max(focus(), 1e-6) - 1.0) * pixel_size();
    var sum = vec4f(0.0);
    for (var tap = 0; tap < TAPS; tap++) {
        let angle = f32(tap) * 2.39996;
        sum += frame_at(screen + vec2f(cos(angle), sin(angle)) * sqrt((f32(tap) + 0.5) / TAPS) * reach);
    }
    return sum / TAPS;
}
