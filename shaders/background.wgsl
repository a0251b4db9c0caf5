#import lib/full_screen
#import lib/shown

// In place of the environment: a colour that no number shows as, so that a zero stands out from it.
override SLATE: bool;

@fragment
fn background() -> @location(0) vec4f {
    return select(shown_background(), vec4f(0.15, 0.18, 0.25, 1.0), SLATE && !AS_NUMBERS);
}
