// The depth buffer as distances along the view, for users' shaders.

#import lib::depth_read::depth_at
#import lib::frame::distance_at

@fragment
fn copy_distance(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    return vec4f(min(distance_at(depth_at(pixel.xy)), 6e4));
}
