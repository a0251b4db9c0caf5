#import lib/full_screen
#import lib/shown

@fragment
fn background() -> @location(0) vec4f {
    return shown_background();
}
