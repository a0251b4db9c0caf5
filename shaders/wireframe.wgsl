#import lib/material

@fragment
fn wire() -> @location(0) vec4f {
    return vec4f(0.02, 0.05, 0.08, 0.7);
}
