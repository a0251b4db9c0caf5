// What a full-screen pass may also use. shaders/effect_helpers.wgsl defines these.

fn pixel_size() -> vec2f { return vec2f(); }

fn frame_at(screen: vec2f) -> vec4f { return vec4f(); }

fn distance_to(screen: vec2f) -> f32 { return 0.0; }

// Declared to check the user's function against.
fn latelight_process(screen: vec2f) -> vec4f { return vec4f(); }
