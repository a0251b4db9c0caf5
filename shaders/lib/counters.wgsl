// For the views of cost, every pass adds up counts in RT3 in place of light.

// COUNTED_PASS is 0 for light, or else the number of this pass.
// Lights evaluated, fragments shaded and lights that reach are summed. The last pass's number stays.
fn color_or_counters(color: vec4f, light_counts: vec2f, fragments: f32) -> vec4f {
    return select(color, vec4f(light_counts.x, fragments, light_counts.y, f32(#{COUNTED_PASS})), #{COUNTED_PASS} != 0u);
}
