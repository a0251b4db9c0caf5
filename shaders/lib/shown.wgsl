// A value as a pixel of a view: as it is for a float picture, and otherwise as the eye reads it best.
#import lib/frame

override AS_NUMBERS: bool;

fn shown(value: vec3f, displayed: vec3f) -> vec4f {
    return vec4f(select(displayed, value, AS_NUMBERS), 1.0);
}

fn shown_color(color: vec3f) -> vec4f {
    return shown(color, srgb_from_linear(saturate(color)));
}

fn shown_number(number: f32) -> vec4f {
    return shown(vec3f(number), vec3f(number));
}

fn shown_direction(direction: vec3f) -> vec4f {
    return shown(direction, direction * 0.5 + 0.5);
}

fn shown_background() -> vec4f {
    return select(encoded_background(), vec4f(0.0), AS_NUMBERS);
}
