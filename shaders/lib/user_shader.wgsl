// Calls a user's surface shader. docs/surface-shaders.md is its manual.

#import lib::frame::{direction_to_eye, view}
#import lib::math::{BRIGHTEST, max_component, unit}
#import lib::mesh::{Fragment, Vertex, relative_from_object, tangent_frame, uv_of, vertex_color}
#import lib::surface::{MIN_ROUGHNESS, Surface, f90_of}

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

// Of the vertex that is being moved.
var<private> object_rows: mat3x4f;

// When a pipeline is made, the user's functions are linked in place of these two.
fn move_vertex(corner: ptr<function, Corner>) {}
fn edit_surface(surface: ptr<function, Surface>, at: Point) {}

fn with_user_movement(given: Vertex) -> Vertex {
    object_rows = relative_from_object(given.object);
    var corner = Corner(given.position, vec3f(0.0), vec2f(0.0), vec4f(1.0));
#if HAS_NORMALS == true
    corner.normal = given.normal;
#endif
#if HAS_UVS_A == true
    corner.uv = given.uvs_a.xy;
#endif
#if HAS_COLORS == true
    corner.color = given.color;
#endif
    move_vertex(&corner);
    var vertex = given;
    vertex.position = corner.position;
#if HAS_NORMALS == true
    vertex.normal = corner.normal;
#endif
#if HAS_UVS_A == true
    vertex.uvs_a = vec4f(corner.uv, given.uvs_a.zw);
#endif
#if HAS_COLORS == true
    vertex.color = corner.color;
#endif
    return vertex;
}

fn with_user_edits(given: Surface, fragment: Fragment, side: f32) -> Surface {
    var surface = given;
    let to_eye = direction_to_eye(fragment.world_position - view.world_eye);
    let at = Point(
        fragment.world_position,
        unit(fragment.normal.xyz) * side,
        to_eye,
        uv_of(fragment, 0u),
        vertex_color(fragment),
        fragment.pixel.xy / view.size,
        tangent_frame(fragment) * side,
    );
    edit_surface(&surface, at);
    // As RT0-RT3 would hold it, so that every path shows the same.
    let f0_ = saturate(surface.f0_);
    let f90_ = select(f90_of(f0_, surface.f90_ < 1.0 || max_component(f0_) == 0.0), saturate(surface.f90_), #{LAYERED});
    let emission = clamp(surface.emission, vec3f(0.0), vec3f(BRIGHTEST));
    let roughness = clamp(surface.roughness, MIN_ROUGHNESS, 1.0);
    return Surface(
        saturate(surface.diffuse),
        f0_,
        f90_,
        roughness,
        saturate(surface.occlusion),
        unit(surface.normal),
        emission,
        surface.receives_shadows,
        saturate(surface.alpha),
    );
}
