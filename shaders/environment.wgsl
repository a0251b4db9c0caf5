// A panorama into a cube map whose levels are its reflections at rising roughness.

#import lib::brdf::{ggx_distribution, roughness_of_level_share}
#import lib::math::{PI, panorama_uv}
#import lib::sampling::{hammersley, visible_normal}

struct Face {
    index: u32,
    side: f32,
    // From 0 at the first level to 1 at the last.
    level_share: f32,
    samples: u32,
}

@group(0) @binding(0) var<uniform> face: Face;
@group(0) @binding(1) var panorama: texture_2d<f32>;
@group(0) @binding(2) var cube: texture_cube<f32>;
@group(0) @binding(3) var linear_sampler: sampler;

fn direction_at(pixel: vec2f) -> vec3f {
    let at = pixel / face.side * 2.0 - 1.0;
    let sign = select(1.0, -1.0, (face.index & 1u) == 1u);
    let on_x = vec3f(sign, -at.y, -sign * at.x);
    let on_y = vec3f(at.x, sign, sign * at.y);
    let on_z = vec3f(sign * at.x, -at.y, sign);
    return normalize(select(select(on_z, on_y, face.index < 4u), on_x, face.index < 2u));
}

// `samples` squared taps a texel, so that a small sun keeps its energy.
@fragment
fn project(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    var sum = vec3f(0.0);
    for (var y = 0u; y < face.samples; y++) {
        for (var x = 0u; x < face.samples; x++) {
            let direction = direction_at(floor(pixel.xy) + (vec2f(vec2u(x, y)) + 0.5) / f32(face.samples));
            sum += textureSampleLevel(panorama, linear_sampler, panorama_uv(direction), 0.0).rgb;
        }
    }
    return vec4f(sum / f32(face.samples * face.samples), 1.0);
}

@fragment
fn resample(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    return textureSampleLevel(cube, linear_sampler, direction_at(pixel.xy), 0.0);
}

// Each sample reads the level whose texels are as large as its share of the lobe (Křivánek and Colbert 2008).
@fragment
fn prefilter(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let normal = direction_at(pixel.xy);
    let tangent = normalize(cross(select(vec3f(0.0, 1.0, 0.0), vec3f(1.0, 0.0, 0.0), abs(normal.y) > 0.999), normal));
    let world_from_lobe = mat3x3f(tangent, cross(normal, tangent), normal);
    let roughness = roughness_of_level_share(face.level_share);
    let alpha = roughness * roughness;
    let source_side = f32(textureDimensions(cube).x);
    let texel_solid_angle = 4.0 * PI / (6.0 * source_side * source_side);
    const UP = vec3f(0.0, 0.0, 1.0);

    var sum = vec4f(0.0);
    for (var index = 0u; index < face.samples; index++) {
        // Half of a rough lobe points below the horizon. This share of the samples does not.
        let above_horizon = vec2f(1.0, 1.0 / (1.0 + alpha * alpha));
        let halfway = visible_normal(UP, alpha, hammersley(index, face.samples) * above_horizon);
        let to_light = reflect(-UP, halfway);
        let density = ggx_distribution(alpha * alpha, dot(halfway.xy, halfway.xy)) / (4.0 * above_horizon.y);
        let level = 0.5 * log2(1.0 / (f32(face.samples) * density * texel_solid_angle)) + 0.5;
        sum += vec4f(textureSampleLevel(cube, linear_sampler, world_from_lobe * to_light, level).rgb, 1.0) * to_light.z;
    }
    return sum / sum.a;
}
