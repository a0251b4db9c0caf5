// The environment, behind everything.

#import lib::brdf::level_share_of_roughness
#import lib::frame::{environment, exposed, fogged, frame_sampler, in_environment, ray_at, view}
#import lib::math::panorama_uv

@group(1) @binding(0) var panorama: texture_2d<f32>;
@group(1) @binding(1) var panorama_sampler: sampler;

@fragment
fn sky(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let ray = ray_at(pixel.xy);
    var texel: vec4f;
    if #{BLURRED} {
        let level = (view.environment_levels - 1.0) * level_share_of_roughness(view.background_blur);
        texel = textureSampleLevel(environment, frame_sampler, in_environment(ray), level);
    } else {
        texel = textureSampleLevel(panorama, panorama_sampler, panorama_uv(in_environment(ray)), 0.0);
    }
    var radiance = exposed(texel.rgb * view.environment_scale);
#if FOG == true
    radiance = fogged(radiance, ray * 1e9, true);
#endif
    return select(vec4f(radiance, 1.0), view.background, #{PLAIN});
}
