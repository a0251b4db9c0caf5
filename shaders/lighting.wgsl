// The deferred path's lighting pass: every pixel of the G-buffer, once.

#import lib::deferred::light_surface
#import lib::gbuffer_read::{depth_buffer, load_surface}

@fragment
fn light_pixel(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let texel = vec2u(pixel.xy);
    return light_surface(load_surface(texel, vec4f(0.0)), pixel.xy, textureLoad(depth_buffer, texel, 0));
}
