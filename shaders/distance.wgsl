#import lib/depth_read
#import lib/full_screen

@fragment
fn copy_distance(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    return vec4f(min(distance_at(depth_at(pixel.xy)), 6e4));
}
