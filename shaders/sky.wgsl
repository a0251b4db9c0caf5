#import lib/frame
#import lib/full_screen

@fragment
fn sky(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let radiance = textureSampleLevel(panorama, frame_sampler, panorama_uv(ray_at(pixel.xy)), 0.0).rgb;
    return vec4f(exposed(radiance * view.environment_scale), 1.0);
}
