// Depth peeling (Everitt 2001), from the back: with a reversed test, this leaves the farthest surface not yet drawn.
#import lib/material

@group(2) @binding(0) var peeled: texture_depth_2d;

@fragment
fn peel(fragment: Fragment) {
    _ = masked_alpha(fragment);
    if fragment.pixel.z <= textureLoad(peeled, vec2u(fragment.pixel.xy), 0) {
        discard;
    }
}
