// Decals and lines lie on other surfaces. src/render/stage/decals.rs says how far each is pulled off them.

#import lib::frame::view

// Changes only the depth, so that what lies on a surface wins against it.
fn pulled_forward(clip: vec4f) -> vec4f {
    if #{DECAL_LEVEL} == 0u && #{LINE_PULL} == 0u {
        return clip;
    }
    let for_line = f32(#{LINE_PULL}) * 2.0 * length(view.half_up) / view.size.y;
    // Just past the rounding errors of a position. The pipeline adds what the surface's slope needs.
    let for_decal = f32(#{DECAL_LEVEL}) * exp2(-16.0);
    let terms = view.distance_from_depth;
    if view.orthographic > 0.0 {
        return clip + vec4f(0.0, 0.0, for_decal / 32.0 - for_line / terms.y, 0.0);
    }
    return clip + vec4f(0.0, 0.0, (for_decal + for_line) * terms.x / terms.w, 0.0);
}
