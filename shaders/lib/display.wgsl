// A value as a pixel of a view: as it is for a float picture, and otherwise as the eye reads it best.

#import lib::frame::encoded_background
#import lib::math::srgb_from_linear

fn display(value: vec3f, displayed: vec3f) -> vec4f {
    return vec4f(select(displayed, value, #{AS_NUMBERS}), 1.0);
}

fn display_color(color: vec3f) -> vec4f {
    return display(color, srgb_from_linear(saturate(color)));
}

fn display_number(number: f32) -> vec4f {
    return display(vec3f(number), vec3f(number));
}

fn display_direction(direction: vec3f) -> vec4f {
    return display(direction, direction * 0.5 + 0.5);
}

fn display_background() -> vec4f {
    return select(encoded_background(), vec4f(0.0), #{AS_NUMBERS});
}
