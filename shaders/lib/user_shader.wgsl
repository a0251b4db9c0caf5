// What a user's surface shader is given. docs/surface-shaders.md is its manual.
#import lib/brdf
#import lib/surroundings #if READS_BACKDROP
#import plug

override FIRST_USER_MAP: u32;
override SECOND_USER_MAP: u32;
override THIRD_USER_MAP: u32;

// In the object's own space.
struct Corner {
    position: vec3f,
    normal: vec3f,
    uv: vec2f,
    color: vec4f,
}

// In the world.
struct Point {
    position: vec3f,
    normal: vec3f,
    to_eye: vec3f,
    uv: vec2f,
    color: vec4f,
    // From 0 to 1 across the picture.
    screen: vec2f,
    tangents: mat3x3f,
}

var<private> object_rows: mat3x4f;

fn time() -> f32 {
    return view.time;
}

fn camera_position() -> vec3f {
    return view.world_eye;
}

fn camera_right() -> vec3f {
    return unit(view.right);
}

fn camera_up() -> vec3f {
    return unit(view.up);
}

fn parameter_at(index: u32) -> vec4f {
    return material.parameters[index];
}

// These two are for `move_vertex`.
fn to_world(position: vec3f) -> vec3f {
    return view.origin + vec4f(position, 1.0) * object_rows;
}

// A direction of the world in the object's axes. It keeps its length there, so the object's scale still applies.
fn to_object(direction: vec3f) -> vec3f {
    let axes = transpose(mat3x3f(object_rows[0].xyz, object_rows[1].xyz, object_rows[2].xyz));
    return direction * mat3x3f(unit(axes[0]), unit(axes[1]), unit(axes[2]));
}

// The normal that a texel of a normal map gives.
fn bumped(at: Point, texel: vec4f, strength: f32) -> vec3f {
    return unit(at.tangents * ((texel.xyz * 2.0 - 1.0) * vec3f(strength, strength, 1.0)));
}

// Exposed, as a surface's emission is.
fn environment_at(direction: vec3f, roughness: f32) -> vec3f {
    let level = (view.environment_levels - 1.0) * level_share_of_roughness(roughness);
    return exposed(textureSampleLevel(environment, frame_sampler, in_environment(direction), level).rgb * view.environment_scale);
}

fn backdrop_at(screen: vec2f) -> vec3f {
    var texel = vec4f(0.0);
    texel = textureSampleLevel(backdrop, surroundings_sampler, screen, 0.0); #if READS_BACKDROP
    return texel.rgb + view.background.rgb * (1.0 - texel.a);
}

// How much farther along the view the opaque frame is there. Negative where it is nearer than the point.
fn gap_behind(at: Point, screen: vec2f) -> f32 {
    var distance = 6e4;
    distance = textureLoad(screen_terms, vec2u(clamp(screen * view.size, vec2f(0.0), view.size - 1.0)), 0).r; #if READS_BACKDROP
    return distance - dot(at.position - view.world_eye, view.forward);
}

fn with_user_movement(given: Vertex, instance: Instance) -> Vertex {
    object_rows = mat3x4f(instance.x, instance.y, instance.z);
    var corner = Corner(given.position, vec3f(0.0), vec2f(0.0), vec4f(1.0));
    corner.normal = given.normal; #if HAS_NORMALS
    corner.uv = given.uvs_0.xy; #if HAS_UVS_0
    corner.color = given.color; #if HAS_COLORS
    user_move_vertex(&corner); #if USER_MOVES
    var vertex = given;
    vertex.position = corner.position;
    vertex.normal = corner.normal; #if HAS_NORMALS
    vertex.uvs_0 = vec4f(corner.uv, given.uvs_0.zw); #if HAS_UVS_0
    vertex.color = corner.color; #if HAS_COLORS
    return vertex;
}

fn with_user_edits(given: Surface, fragment: Fragment, side: f32) -> Surface {
    var surface = given;
    let to_eye = direction_to_eye(fragment.world_position - view.world_eye);
    let at = Point(fragment.world_position, unit(fragment.normal.xyz) * side, to_eye, uv_of(fragment, 0u), vertex_color(fragment), fragment.pixel.xy / view.size, tangent_frame(fragment) * side);
    user_edit_surface(&surface, at); #if USER_EDITS
    // As RT0-RT3 would hold it, so that every path shows the same.
    let f0 = saturate(surface.f0);
    let f90 = select(f90_of(f0, surface.f90 < 1.0 || max3(f0) == 0.0), saturate(surface.f90), LAYERED);
    let emission = clamp(surface.emission, vec3f(0.0), vec3f(BRIGHTEST));
    let roughness = clamp(surface.roughness, MIN_ROUGHNESS, 1.0);
    return Surface(saturate(surface.diffuse), f0, f90, roughness, saturate(surface.occlusion), unit(surface.normal), emission, surface.receives_shadows, saturate(surface.alpha));
}
