// How far each moving object's surface has come since the frame before.
#import lib/material

override DEFORMS: bool;

// By instance: the rows of its earlier transform, with the present eye as the origin.
@group(2) @binding(0) var<storage> earlier: array<mat3x4f>;

struct Moving {
    #fields Fragment
    @location(8) moved: vec3f,
}

@vertex
fn motion_vertex(vertex: Vertex, instance: Instance, @builtin(instance_index) index: u32) -> Moving {
    let it = transform_vertex(vertex, instance);
    return Moving(
        #values Fragment it
        relative_position(vertex.position, instance) - vec4f(vertex.position, 1.0) * earlier[index],
    );
}

@fragment
fn motion(fragment: Fragment, @location(8) moved: vec3f) -> @location(0) vec4f {
    _ = masked_alpha(fragment);
    return vec4f(moved, 1.0 + f32(DEFORMS));
}
