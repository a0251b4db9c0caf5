// How much of a blended fragment shows through the listed ones in front of it.
#import lib/surroundings

// Discards a fragment that does not show at all.
fn transmittance_to(pixel: vec4f, sample_mask: u32) -> f32 {
    let depth = listed_depth(list_layout, pixel.z);
    let covered = covered_samples(list_layout, sample_mask);
    var sum = 0.0;
    for (var rest = covered; rest != 0u; rest &= rest - 1u) {
        sum += transmittance_in(list_index(list_layout, pixel.xy, firstTrailingBit(rest)), depth);
    }
    if sum == 0.0 {
        discard;
    }
    return sum / f32(countOneBits(covered));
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
        if key >> ALPHA_BITS > depth {
            in_front *= 1.0 - alpha;
        } else if key >> ALPHA_BITS == depth {
            peers++;
            peers_alpha += alpha;
            peers_transmittance *= 1.0 - alpha;
        }
        continuing {
            slot++;
            break if key >> ALPHA_BITS < depth || slot == LISTED_FRAGMENTS;
        }
    }
    if peers == 0u {
        // The list has room for it, so it was left out.
        if key >> ALPHA_BITS < depth {
            return 0.0;
        }
        peers_alpha = f32(fragment_lists[list].tail_alpha) / ALPHA_STEPS;
        peers_transmittance = exp2(-f32(fragment_lists[list].tail_optical_depth) / ALPHA_STEPS);
    }
    // Peers share what they hide between them, each by its alpha.
    return in_front * select(1.0, min((1.0 - peers_transmittance) / peers_alpha, 1.0), peers_alpha > 0.0);
}
