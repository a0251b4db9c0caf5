// What any user's shader may use. A blank line ends each item, and one gives way to a user's own of its name.
// The functions are empty here: src/gpu/link.rs links ours in their place.

const PI = 3.14159265;

fn time() -> f32 { return 0.0; }

fn exposed(radiance: vec3f) -> vec3f { return vec3f(); }

fn luminance(color: vec3f) -> f32 { return 0.0; }

fn latelight_parameter(index: u32) -> vec4f { return vec4f(); }
