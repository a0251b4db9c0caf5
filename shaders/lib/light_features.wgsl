// What only some lights have: shadows, cookies, falloff curves and areas.

#import lib::ambient::reflection_direction
#import lib::frame::Light
#import lib::lighting_inputs::{LightFeatures, cookies, lighting_sampler}
#import lib::lobes::{Lobes, ShadingPoint, dfg_terms}
#import lib::math::{PI, panorama_uv, rotated, unit}
#import lib::shadows::shadow_of

// What a light's features leave of its intensity at a point.
fn feature_gain(features: LightFeatures, light: Light, shading: ShadingPoint, to_light: vec3f) -> vec3f {
    let offset = shading.world_position - light.world_position * light.is_local;
    var gain = vec3f(1.0);
    if #{COOKIES} {
        gain = cookie_color(features, light, rotated(features.light_from_world, offset))
            * falloff_gain(features, light, offset);
    }
    if #{READS_SHADOW_MASK} && features.uses_shadow_mask != 0u {
        gain *= select(1.0, shading.shadow_mask, shading.receives_shadows);
    } else if #{SHADOWS} && features.shadow_strength > 0.0 && shading.receives_shadows {
        // A surface that light passes through is lifted towards the light.
        let normal = faceForward(shading.normal, -to_light, shading.normal);
        gain *= shadow_of(features, offset, normal, shading.to_eye, light.is_local > 0.0, shading.cascade);
    }
    return gain;
}

// A sun's cookie tiles, a spot's fills its cone, and a point light's is a panorama.
fn cookie_color(features: LightFeatures, light: Light, point: vec3f) -> vec3f {
    let flat = point.xy * vec2f(0.5, -0.5) * features.cookie_scale;
    let local = select(flat / max(-point.z, 1e-9) + 0.5, panorama_uv(unit(point)), features.cookie_scale == 0.0);
    let uv = select(fract(flat + 0.5), local, light.is_local > 0.0);
    return select(
        textureSampleLevel(cookies, lighting_sampler, uv, max(features.cookie, 0), 0.0).rgb,
        vec3f(1.0),
        features.cookie < 0,
    );
}

// The curve runs from the light to its range, and takes the place of the formula that `arrival` applies.
fn falloff_gain(features: LightFeatures, light: Light, offset: vec3f) -> vec3f {
    let reach = dot(offset, offset) * light.inverse_range_squared;
    let window = max(1.0 - reach * reach, 1e-6);
    let curve = textureSampleLevel(
        cookies,
        lighting_sampler,
        vec2f(sqrt(reach), 0.5),
        max(features.falloff, 0),
        0.0,
    ).rgb;
    return select(curve * dot(offset, offset) / (window * window), vec3f(1.0), features.falloff < 0);
}

// The share of a cosine lobe about +Z that a quadrilateral fills: Lambert's formula, with Hill and
// Heitz's (2016) sphere standing in for the part under the horizon.
fn cosine_share(corners: mat4x3f) -> f32 {
    var sum = vec3f(0.0);
    for (var edge = 0u; edge < 4u; edge++) {
        let start = unit(corners[edge]);
        let end = unit(corners[(edge + 1u) & 3u]);
        let pole = cross(start, end);
        sum += unit(pole) * atan2(length(pole), dot(start, end));
    }
    let flow = faceForward(sum, -(corners[0] + corners[2]), sum) / (2.0 * PI);
    let whole = length(flow);
    return max(max((whole * whole + flow.z) / (whole + 1.0), flow.z), 0.0);
}

fn frame_around(axis: vec3f, hint: vec3f) -> mat3x3f {
    let across = unit(cross(axis, hint + vec3f(1e-4, 2e-4, 3e-4)));
    return mat3x3f(cross(across, axis), across, axis);
}

// A rectangle that shines along its -Z. The specular lobe is a cosine, narrowed around the reflection (Heitz et al.
// 2016).
fn add_area_light(
    lobes: ptr<function, Lobes>,
    shading: ShadingPoint,
    light: Light,
    features: LightFeatures,
    intensity: vec3f,
) {
    let world_from_light = features.light_from_world * vec4f(-1.0, -1.0, -1.0, 1.0);
    let right = rotated(world_from_light, vec3f(features.half_size.x, 0.0, 0.0));
    let up = rotated(world_from_light, vec3f(0.0, features.half_size.y, 0.0));
    let centre = light.world_position - shading.world_position;
    let corners = mat4x3f(centre - right - up, centre + right - up, centre + right + up, centre - right + up);
    let reach = dot(centre, centre) * light.inverse_range_squared;
    let window = saturate(1.0 - reach * reach) * f32(dot(centre, cross(right, up)) > 0.0);
    let radiance = intensity * (window * window / (4.0 * features.half_size.x * features.half_size.y));

    let alpha = sqrt(shading.alpha_squared);
    let width = 2.0 * alpha * inverseSqrt(1.0 + 3.0 * alpha * alpha);
    let lobe = frame_around(unit(reflection_direction(shading.normal, shading.to_eye, alpha)), shading.normal);
    let narrowed = mat3x3f(lobe[0] / width, lobe[1] / (width * mix(shading.n_dot_v, 1.0, alpha)), lobe[2]);
    let diffuse = cosine_share(transpose(frame_around(shading.normal, shading.to_eye)) * corners);
    let specular = radiance * (cosine_share(transpose(narrowed) * corners) * saturate(diffuse * 1e4));
    let single_bounce = dfg_terms(shading.n_dot_v, sqrt(alpha));
    lobes.diffuse += radiance * (PI * diffuse);
    lobes.head_on += specular * single_bounce.x;
    lobes.grazing += specular * single_bounce.y;
}
