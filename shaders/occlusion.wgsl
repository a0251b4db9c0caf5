// Ambient occlusion at half size, by horizon angles (Jimenez et al. 2016). Green is the depth's logarithm.

#import lib::depth_read::{depth_at, normal_at, point_at}
#import lib::frame::{direction_to_eye, position_at, view}
#import lib::math::{PI, unit}

const SLICES = 2u;
const STEPS = 3u;
// Of the picture's height, so that a model of any size gets the same.
const REACH: f32 = 0.12;

@group(2) @binding(0) var noisy: texture_2d<f32>;

@fragment
fn occlude(@builtin(position) place: vec4f) -> @location(0) vec4f {
    let pixel = min(floor(place.xy) * 2.0 + 0.5, view.size - 0.5);
    let point = point_at(pixel);
    let normal = normal_at(pixel, point);
    let to_eye = direction_to_eye(point);
    let distance = dot(point, view.forward);
    let reach = REACH * view.whole_height / view.size.y * 2.0 * length(view.half_up)
        * mix(distance, 1.0, view.orthographic);
    // The blur averages one tile of this pattern.
    let cell = vec2f(vec2u(place.xy) % 3u);
    let turn = fract((cell.x + 3.0 * cell.y + 0.5) / 9.0 + view.noise_phase);
    let stagger = fract((cell.y + 3.0 * ((cell.x + cell.y) % 3.0) + 0.5) / 9.0 + 3.0 * view.noise_phase);

    var sum = vec2f(0.0);
    for (var slice = 0u; slice < SLICES; slice++) {
        let angle = PI * (f32(slice) + turn) / f32(SLICES);
        let heading = vec2f(cos(angle), sin(angle));
        let axis = unit(cross(position_at(pixel + heading * 8.0, distance) - point, to_eye));
        let along = cross(to_eye, axis);
        let tilt = atan2(dot(normal, along), max(dot(normal, to_eye), 1e-4));
        let lowest = cos(tilt + vec2f(0.5, -0.5) * PI);
        var horizons = lowest;
        for (var step = 0u; step < STEPS; step++) {
            let share = (f32(step) + stagger) / f32(STEPS);
            let offset = heading * (2.0 + share * share * REACH * view.whole_height);
            horizons = max(
                horizons,
                vec2f(
                    horizon(pixel + offset, point, to_eye, reach, lowest.x),
                    horizon(pixel - offset, point, to_eye, reach, lowest.y),
                ),
            );
        }
        let angles = acos(clamp(horizons, vec2f(-1.0), vec2f(1.0))) * vec2f(1.0, -1.0);
        let arcs = cos(tilt) + 2.0 * angles * sin(tilt) - cos(2.0 * angles - tilt);
        sum += vec2f(0.25 * (arcs.x + arcs.y), cos(tilt) + tilt * sin(tilt))
            * length(normal - axis * dot(normal, axis));
    }
    let is_covered = depth_at(pixel) > 0.0;
    return vec4f(select(1.0, saturate(sum.x / max(sum.y, 1e-6)), is_covered), log2(max(distance, 1e-9)), 0.0, 0.0);
}

// The cosine between the eye and what stands at a pixel. What is far off, or off the picture, fades to `lowest`.
fn horizon(pixel: vec2f, point: vec3f, to_eye: vec3f, reach: f32, lowest: f32) -> f32 {
    let offset = point_at(pixel) - point;
    let is_inside = all((pixel > vec2f(0.0)) & (pixel < view.size)) && depth_at(pixel) > 0.0;
    return select(lowest, mix(dot(unit(offset), to_eye), lowest, saturate(length(offset) / reach - 1.0)), is_inside);
}

@fragment
fn blur(@builtin(position) place: vec4f) -> @location(0) vec4f {
    let own = textureLoad(noisy, vec2u(place.xy), 0);
    var sum = vec2f(0.0);
    for (var tap = 0; tap < 9; tap++) {
        let other = textureLoad(
            noisy,
            clamp(vec2i(place.xy) + vec2i(tap % 3, tap / 3) - 1, vec2i(0), vec2i(textureDimensions(noisy)) - 1),
            0,
        );
        sum += vec2f(other.r, 1.0) * saturate(1.5 - 12.0 * abs(other.g - own.g));
    }
    return vec4f(sum.x / sum.y, own.g, 0.0, 0.0);
}
