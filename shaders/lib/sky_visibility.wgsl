// In a still view each frame has shadow maps for a few directions of the environment, and the frames are averaged.

#import lib::ambient::{SkyVisibility, bounce_gain, reflection_direction}
#import lib::brdf::ggx_distribution
#import lib::lighting_inputs::{features_at, shadow_map_at}
#import lib::math::{luminance, rotated, unit}
#import lib::shadows::{atlas_texel_and_depth, shadow_tap}
#import lib::surface::Surface

// The shadowed light over the unshadowed, for each lobe (Heitz et al. 2018).
fn shadowed_sky_visibility(surface: Surface, world_position: vec3f, to_eye: vec3f) -> SkyVisibility {
    // So few directions cannot resolve a sharper lobe.
    let alpha = max(surface.roughness * surface.roughness, 0.15);
    let mirror = unit(reflection_direction(surface.normal, to_eye, surface.roughness * surface.roughness));
    var visible = mat2x3f();
    var all = mat2x3f();
    var mean = vec3f(0.0);
    for (var index = 1u; index <= #{SKY_SAMPLES}; index++) {
        let sample = features_at(index);
        let normal = rotated(sample.light_from_world, surface.normal);
        let place = atlas_texel_and_depth(
            shadow_map_at(sample.first_map),
            rotated(sample.light_from_world, world_position),
            normal,
            false,
        );
        let lobe = ggx_distribution(alpha * alpha, 0.5 - 0.5 * rotated(sample.light_from_world, mirror).z);
        let weights = mat2x3f(sample.sky_weight, sample.sky_weight * lobe) * saturate(normal.z);
        visible += weights * shadow_tap(place.xy, place.z);
        all += weights;
        mean += sample.sky_weight;
    }
    let diffuse = select(vec3f(1.0), (visible[0] + 1e-12) / (all[0] + 1e-12), surface.receives_shadows);
    let specular = select(vec3f(1.0), (visible[1] + 1e-12) / (all[1] + 1e-12), surface.receives_shadows);
    let bounce = mean * bounce_gain(surface.diffuse + surface.f0_, luminance(diffuse));
    // A material's own occlusion may already hold the same shade.
    let finer = min(surface.occlusion / max(luminance(diffuse + (1.0 - diffuse) * 0.5), 1e-3), 1.0);
    return SkyVisibility(
        diffuse * finer,
        specular * finer,
        (1.0 - diffuse) * bounce * finer,
        (1.0 - specular) * bounce * finer,
    );
}
