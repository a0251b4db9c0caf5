// The depth of objects with no holes, which needs no material and no fragment stage.

#import lib::depth_offset::pulled_forward
#import lib::frame::view
#import lib::mesh::relative_position

@vertex
fn vertex_main(@location(0) position: vec3f, @location(8) object: u32) -> @builtin(position) @invariant vec4f {
    return pulled_forward(view.clip_from_relative * vec4f(relative_position(position, object), 1.0));
}
