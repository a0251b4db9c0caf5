// What the lit passes read at each pixel: ambient occlusion in red, and the main light's shadow in green.

#import lib::depth_read::{normal_at, point_at}
#import lib::frame::{direction_to_eye, view}
#import lib::lighting_inputs::features_at
#import lib::shadows::{cascade_at, shadow_of}

@group(2) @binding(0) var halved: texture_2d<f32>;

@fragment
fn screen_terms_at(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let point = point_at(pixel.xy);
    let distance = dot(point, view.forward);
    var terms = vec4f(1.0);
    if #{OCCLUSION} {
        var sum = vec2f(0.0);
        for (var tap = 0u; tap < 4u; tap++) {
            let other = textureLoad(
                halved,
                min((vec2u(pixel.xy) + vec2u(tap & 1u, tap >> 1u)) / 2u, textureDimensions(halved) - 1u),
                0,
            );
            sum += vec2f(other.r, 1.0) / (0.02 + abs(other.g - log2(max(distance, 1e-9))));
        }
        terms.r = sum.x / sum.y;
    }
    if #{SHADOW_MASK_RECORD} != 0u {
        terms.g = shadow_of(
            features_at(#{SHADOW_MASK_RECORD}),
            view.world_eye + point,
            normal_at(pixel.xy, point),
            direction_to_eye(point),
            false,
            cascade_at(distance, pixel.xy),
        );
    }
    return terms;
}
