#import lib/deferred
#import lib/gbuffer_read

@fragment
fn light_pixel(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let texel = vec2u(pixel.xy);
    return lit(load_surface(texel, vec4f(0.0)), pixel.xy, textureLoad(depth_buffer, texel, 0));
}
