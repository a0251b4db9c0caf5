// The helpers that a user's surface shader can call. src/import/user_shader/surface.wgsl declares them to it.

#import lib::brdf::level_share_of_roughness
#import lib::frame::{environment, frame_sampler, in_environment, view}
#import lib::lighting_inputs::{backdrop, lighting_sampler, screen_terms}
#import lib::maps::{sample_map, sample_map_level}
#import lib::material_bindings::material
#import lib::math::unit
#import lib::user_shader::{Point, object_rows}

fn time() -> f32 {
    return view.time;
}

fn camera_position() -> vec3f {
    return view.world_eye;
}

fn camera_right() -> vec3f {
    return unit(view.half_right);
}

fn camera_up() -> vec3f {
    return unit(view.half_up);
}

fn latelight_parameter(index: u32) -> vec4f {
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
    return exposed(textureSampleLevel(
        environment,
        frame_sampler,
        in_environment(direction),
        level,
    ).rgb * view.environment_scale);
}

fn backdrop_at(screen: vec2f) -> vec3f {
    var texel = vec4f(0.0);
#if READS_BACKDROP == true
    texel = textureSampleLevel(backdrop, lighting_sampler, screen, 0.0);
#endif
    return texel.rgb + view.background.rgb * (1.0 - texel.a);
}

// How much farther along the view the opaque frame is there. Negative where it is nearer than the point.
fn gap_behind(at: Point, screen: vec2f) -> f32 {
    var distance = 6e4;
#if READS_BACKDROP == true
    distance = textureLoad(screen_terms, vec2u(clamp(screen * view.size, vec2f(0.0), view.size - 1.0)), 0).r;
#endif
    return distance - dot(at.position - view.world_eye, view.forward);
}

fn exposed(radiance: vec3f) -> vec3f {
    return lib::frame::exposed(radiance);
}

fn luminance(color: vec3f) -> f32 {
    return lib::math::luminance(color);
}

fn user_map(index: u32) -> u32 {
    return vec3u(#{MAP_FIRST_USER}, #{MAP_SECOND_USER}, #{MAP_THIRD_USER})[index];
}

fn latelight_texture(index: u32, uv: vec2f) -> vec4f {
    return sample_map(user_map(index), uv);
}

fn latelight_texture_level(index: u32, uv: vec2f, level: f32) -> vec4f {
    return sample_map_level(user_map(index), uv, level);
}
