// In a still view each frame has shadow maps for a few directions of the environment, and the frames are averaged.
#import lib/ambient

// The shadowed light over the unshadowed, for each lobe (Heitz et al. 2018).
fn openness_to_sky(surface: Surface, world_position: vec3f, to_eye: vec3f) -> Openness {
    // So few directions cannot resolve a sharper lobe.
    let alpha = max(surface.roughness * surface.roughness, 0.15);
    let mirror = unit(reflection_direction(surface.normal, to_eye, surface.roughness * surface.roughness));
    var open = mat2x3f();
    var all = mat2x3f();
    var mean = vec3f(0.0);
    for (var index = 1u; index <= SKY_SAMPLES; index++) {
        let sample = detail_at(index);
        let normal = rotated(sample.light_from_world, surface.normal);
        let place = shadow_place(shadow_map_at(sample.first_map), rotated(sample.light_from_world, world_position), normal, false);
        let lobe = ggx_distribution(alpha * alpha, 0.5 - 0.5 * rotated(sample.light_from_world, mirror).z);
        let weights = mat2x3f(sample.color, sample.color * lobe) * saturate(normal.z);
        open += weights * shadow_tap(place.xy, place.z);
        all += weights;
        mean += sample.color;
    }
    let diffuse = select(vec3f(1.0), (open[0] + 1e-12) / (all[0] + 1e-12), surface.receives_shadows);
    let specular = select(vec3f(1.0), (open[1] + 1e-12) / (all[1] + 1e-12), surface.receives_shadows);
    let bounce = mean * bounce_gain(surface.diffuse + surface.f0, luminance(diffuse));
    // A material's own occlusion may already hold the same shade.
    let finer = min(surface.occlusion / max(luminance(diffuse + (1.0 - diffuse) * 0.5), 1e-3), 1.0);
    return Openness(diffuse * finer, specular * finer, (1.0 - diffuse) * bounce * finer, (1.0 - specular) * bounce * finer);
}
