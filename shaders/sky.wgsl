#import lib/frame
#import lib/full_screen

@group(1) @binding(0) var panorama: texture_2d<f32>;
@group(1) @binding(1) var panorama_sampler: sampler;

@fragment
fn sky(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let radiance = textureSampleLevel(panorama, panorama_sampler, panorama_uv(ray_at(pixel.xy)), 0.0).rgb;
    return vec4f(exposed(radiance * view.environment_scale), 1.0);
}
