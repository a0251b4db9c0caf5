// How much of a blended fragment shows through the listed ones in front of it.

#import lib::fragment_lists::{ALPHA_STEPS, alpha_of_key, list_index, listed_depth}
#import lib::lighting_inputs::{fragment_lists, list_layout}
#import shared::{LISTED_FRAGMENTS, LIST_ALPHA_BITS}

// Discards a fragment that does not show at all.
fn transmittance_to(pixel: vec4f, sample: u32) -> f32 {
    let share = transmittance_in(list_index(list_layout, pixel.xy, sample), listed_depth(list_layout, pixel.z));
    if share == 0.0 {
        discard;
    }
    return share;
}

fn transmittance_in(list: u32, depth: u32) -> f32 {
    var in_front = 1.0;
    // Of the fragments that have no order among them, this one included: those at its depth, or all of the tail.
    var peers = 0u;
    var peers_alpha = 0.0;
    var peers_transmittance = 1.0;
    var slot = 0u;
    var key: u32;
    loop {
        key = fragment_lists[list].keys[slot];
        let alpha = alpha_of_key(key);
        if key >> LIST_ALPHA_BITS > depth {
            in_front *= 1.0 - alpha;
        } else if key >> LIST_ALPHA_BITS == depth {
            peers++;
            peers_alpha += alpha;
            peers_transmittance *= 1.0 - alpha;
        }
        continuing {
            slot++;
            break if key >> LIST_ALPHA_BITS < depth || slot == LISTED_FRAGMENTS;
        }
    }
    if peers == 0u {
        // The list has room for it, so it was left out.
        if key >> LIST_ALPHA_BITS < depth {
            return 0.0;
        }
        peers_alpha = f32(fragment_lists[list].tail_alpha) / ALPHA_STEPS;
        peers_transmittance = exp2(-f32(fragment_lists[list].tail_optical_depth) / ALPHA_STEPS);
    }
    // Peers share what they hide between them, each by its alpha.
    return in_front * select(1.0, min((1.0 - peers_transmittance) / peers_alpha, 1.0), peers_alpha > 0.0);
}
