// What a surface shader may also use. shaders/surface_helpers.wgsl defines the functions, and the structs are those of
// shaders/lib/surface.wgsl and shaders/lib/user_shader.wgsl.

struct latelight_Surface {
    diffuse: vec3f,
    f0: vec3f,
    f90: f32,
    roughness: f32,
    occlusion: f32,
    normal: vec3f,
    emission: vec3f,
    receives_shadows: bool,
    alpha: f32,
}

struct latelight_Point {
    position: vec3f,
    normal: vec3f,
    to_eye: vec3f,
    uv: vec2f,
    color: vec4f,
    screen: vec2f,
    tangents: mat3x3f,
}

struct latelight_Corner {
    position: vec3f,
    normal: vec3f,
    uv: vec2f,
    color: vec4f,
}

alias Surface = latelight_Surface;

alias Point = latelight_Point;

alias Corner = latelight_Corner;

fn camera_position() -> vec3f { return vec3f(); }

fn camera_right() -> vec3f { return vec3f(); }

fn camera_up() -> vec3f { return vec3f(); }

fn to_world(position: vec3f) -> vec3f { return vec3f(); }

fn to_object(direction: vec3f) -> vec3f { return vec3f(); }

fn bumped(at: latelight_Point, texel: vec4f, strength: f32) -> vec3f { return at.tangents[0]; }

fn environment_at(direction: vec3f, roughness: f32) -> vec3f { return vec3f(); }

fn backdrop_at(screen: vec2f) -> vec3f { return vec3f(); }

fn gap_behind(at: latelight_Point, screen: vec2f) -> f32 { return 0.0; }

// With a derivative, so that naga knows that no vertex stage can call it.
fn latelight_texture(index: u32, uv: vec2f) -> vec4f { return dpdx(uv.xyxy); }

fn latelight_texture_level(index: u32, uv: vec2f, level: f32) -> vec4f { return vec4f(); }

// Declared to check the user's functions against.
fn latelight_move_vertex(corner: ptr<function, latelight_Corner>) {}

fn latelight_edit_surface(surface: ptr<function, latelight_Surface>, at: latelight_Point) {}
