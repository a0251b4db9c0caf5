#import lib/material

// Only masked materials need a fragment stage to write depth.
@fragment
fn cut_out(fragment: Fragment) {
    apply_mask(base_color(fragment).a);
}
