// Which instance each pixel shows, and where.
#import lib/material

struct Numbered {
    #fields Fragment
    @location(8) @interpolate(flat) number: u32,
}

@vertex
fn number_vertex(vertex: Vertex, instance: Instance, @builtin(instance_index) index: u32) -> Numbered {
    let it = transform_vertex(vertex, instance);
    return Numbered(
        #values Fragment it
        index + 1u,
    );
}

@fragment
fn identify(fragment: Fragment, @location(8) @interpolate(flat) number: u32) -> @location(0) vec4f {
    _ = masked_alpha(fragment);
    return vec4f(view.world_eye + position_at(fragment.pixel.xy, distance_at(fragment.pixel.z)), f32(number));
}
