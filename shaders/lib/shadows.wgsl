// Looking up the shadow atlas. src/render/shadows/ decides what is in it.

#import lib::frame::interleaved_noise
#import lib::lighting_inputs::{LightFeatures, ShadowMap, constants, shadow_atlas, shadow_map_at, shadow_sampler}
#import lib::math::rotated
#import shared::CASCADE_BLEND

// What the filter gives on a straight edge, and from where it no longer sees a solid block.
const LIT_ON_EDGE: f32 = 0.5;
const LIT_CLEAR_OF_EDGE: f32 = 5.0 / 6.0;

// In the blend, neighbouring pixels choose differently, which costs no second lookup.
fn cascade_at(distance: f32, pixel: vec2f) -> u32 {
    let ends = constants.cascade_ends * (1.0 - CASCADE_BLEND * interleaved_noise(pixel));
    return u32(dot(step(ends, vec3f(distance)), vec3f(1.0)));
}

// -Z, +Z, +X, -X, +Y, -Y.
fn cube_face(v: vec3f) -> u32 {
    let size = abs(v);
    let on_x_or_y = select(4u + u32(v.y < 0.0), 2u + u32(v.x < 0.0), size.x >= size.y);
    return select(on_x_or_y, u32(v.z > 0.0), size.z >= max(size.x, size.y));
}

// Into the frame of a map that looks through this face.
fn on_face(v: vec3f, face: u32) -> vec3f {
    let sign = 1.0 - 2.0 * f32(face & 1u);
    let along_z = vec3f(v.x * sign, v.y, v.z * sign);
    let along_x = vec3f(v.z * sign, v.y, -v.x * sign);
    let along_y = vec3f(v.x, v.z * sign, -v.y * sign);
    return select(select(along_y, along_x, face < 4u), along_z, face < 2u);
}

// The texel and depth of a point that is lifted off its surface, in the map's frame. `lift` is in texels.
fn atlas_texel_and_depth(map: ShadowMap, point: vec3f, normal_offset: vec3f, is_local: bool) -> vec3f {
    let texel_size = 2.0 * select(1.0, -point.z, is_local) / (map.projection_scale * max(map.side, 1.0));
    let lifted = point - map.centre + normal_offset * texel_size;
    let ahead = select(1.0, max(-lifted.z, 1e-20), is_local);
    let across = lifted.xy * vec2f(0.5, -0.5) * (map.projection_scale / ahead) + 0.5;
    let depth = select(0.5 + lifted.z * map.depth_scale, map.depth_scale / ahead, is_local);
    return vec3f(map.corner + clamp(across * map.side, vec2f(2.0), vec2f(map.side - 2.0)), depth);
}

fn shadow_tap(texel: vec2f, depth: f32) -> f32 {
    return textureSampleCompareLevel(
        shadow_atlas,
        shadow_sampler,
        texel / vec2f(textureDimensions(shadow_atlas)),
        depth,
    );
}

// The summed weight of the lit ones among the four texels round a corner. It is 0 only if none is lit.
fn lit_in_block(corner: vec2f, depth: f32, across: mat2x2f, down: mat2x2f) -> f32 {
    let lit = textureGatherCompare(
        shadow_atlas,
        shadow_sampler,
        corner / vec2f(textureDimensions(shadow_atlas)),
        depth,
    );
    let weights = vec4f(across[0].x, across[1].x, across[1].x, across[0].x)
        * vec4f(down[1].y, down[1].y, down[0].y, down[0].y);
    return dot(lit, max(weights, vec4f(1e-20)));
}

// A cubic B-spline over 4x4 texels, read as four blocks of 2x2.
fn filtered_shadow(place: vec3f) -> f32 {
    let first = floor(place.xy - 0.5);
    let t = place.xy - 0.5 - first;
    let u = 1.0 - t;
    // Of the left and top pair of texels, and of the right and bottom pair.
    let near = mat2x2f(u * u * u / 6.0, 2.0 / 3.0 - t * t * (1.0 - 0.5 * t));
    let far = mat2x2f(2.0 / 3.0 - u * u * (1.0 - 0.5 * u), t * t * t / 6.0);
    let blocks = vec4f(
        lit_in_block(first, place.z, near, near),
        lit_in_block(first + vec2f(2.0, 0.0), place.z, far, near),
        lit_in_block(first + vec2f(0.0, 2.0), place.z, near, far),
        lit_in_block(first + 2.0, place.z, far, far),
    );
    let lit = dot(blocks, vec4f(1.0));
    // Half of a soft edge lies inside the true shadow, and would light the foot of a wall from its other side.
    // So next to a solid block of casters that half is cut off. Dither and foliage have none, and keep their mean.
    let is_solid = any(blocks == vec4f(0.0));
    let outer_half = (lit - LIT_ON_EDGE) * LIT_CLEAR_OF_EDGE / (LIT_CLEAR_OF_EDGE - LIT_ON_EDGE);
    return select(lit, clamp(outer_half, 0.0, lit), is_solid);
}

// The finest of a sun's maps that holds the point, which is in the light's frame. The last holds the whole scene.
fn map_around(features: LightFeatures, point: vec3f) -> u32 {
    var index = 0u;
    for (; index + 1u < features.map_count; index++) {
        let map = shadow_map_at(features.first_map + index);
        if all(abs(point.xy - map.centre.xy) * map.projection_scale < vec2f(0.95)) {
            break;
        }
    }
    return index;
}

// `offset` runs from a local light to the point, and for a directional light it is the point itself.
fn shadow_of(
    features: LightFeatures,
    offset: vec3f,
    normal: vec3f,
    to_eye: vec3f,
    is_local: bool,
    cascade: u32,
) -> f32 {
    let point = rotated(features.light_from_world, offset);
    let face = select(0u, cube_face(point), is_local && features.map_count == 6u);
    var index = select(cascade, face, is_local);
    if #{SUB_VIEW} && !is_local {
        index = map_around(features, point);
    }
    let map = shadow_map_at(features.first_map + index);
    let facing = on_face(rotated(features.light_from_world, normal), face);
    // The maps have no bias, which would let light through a wall. The filter's reach is cleared by this lift alone.
    var normal_offset = facing * (0.5 + 1.5 * (abs(facing.x) + abs(facing.y)));
    // The way to the eye is clear, so a step along it takes a point in a corner away from the other wall too.
    // A sun takes only the part that is towards it, so that its shadows hold quite still as the camera moves.
    let step = on_face(rotated(features.light_from_world, to_eye), face);
    normal_offset += select(vec3f(0.0, 0.0, max(step.z, 0.0)), step, is_local);
    let place = atlas_texel_and_depth(map, on_face(point, face), normal_offset, is_local);
    return 1.0 - select(0.0, features.shadow_strength * (1.0 - filtered_shadow(place)), map.side > 0.0);
}
