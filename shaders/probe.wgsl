// One pixel of the G-buffer, decoded into a row of five texels.

#import lib::frame::{distance_at, position_at, view}
#import lib::gbuffer_read::{depth_buffer, load_surface}

@group(2) @binding(0) var rt3: texture_2d<f32>;
@group(2) @binding(1) var<uniform> probed: vec2u;

@fragment
fn probe(@builtin(position) place: vec4f) -> @location(0) vec4f {
    let surface = load_surface(probed, textureLoad(rt3, probed, 0));
    let distance = distance_at(textureLoad(depth_buffer, probed, 0));
    let fields = array(
        vec4f(surface.diffuse, surface.occlusion),
        vec4f(surface.f0_, surface.roughness),
        vec4f(surface.normal, 0.0),
        vec4f(surface.emission, 0.0),
        vec4f(view.world_eye + position_at(vec2f(probed) + 0.5, distance), distance),
    );
    return fields[u32(place.x)];
}
