// What is behind the objects in a view of their inputs.

#import lib::display::display_background

// In place of the environment there is slate, which no number shows as, so that a zero stands out from it.
@fragment
fn background() -> @location(0) vec4f {
    return select(display_background(), vec4f(0.15, 0.18, 0.25, 1.0), #{SLATE} && !#{AS_NUMBERS});
}
