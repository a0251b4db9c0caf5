// Puts each blended fragment into its samples' lists, and darkens the frame behind it.
#import lib/fragment_lists
#import lib/material

// It adds light and hides nothing.
override ADDITIVE: bool;
// It gives light even where it is clear.
override PREMULTIPLIED: bool;
// Only what is behind `in_front` is listed.
override BEHIND_GLASS: bool;
override BEHIND_NEAREST_GLASS: bool;
override BLENDED: bool;
// The frame behind it is multiplied by its tint.
override DEEP_GLASS: bool;

// A FragmentList that many fragments write at once.
struct SharedList {
    keys: array<atomic<u32>, LISTED_FRAGMENTS>,
    tail_alpha: atomic<u32>,
    tail_optical_depth: atomic<u32>,
}

@group(2) @binding(0) var<uniform> shared_layout: ListLayout;
@group(2) @binding(1) var<storage, read_write> shared_lists: array<SharedList>;
@group(2) @binding(2) var behind: texture_depth_2d;
@group(2) @binding(3) var in_front: texture_depth_2d;

@fragment
fn list_fragment(fragment: Fragment, @builtin(sample_mask) sample_mask: u32) -> @location(0) vec4f {
    let depth = fragment.pixel.z;
    let slack = fwidth(depth) + 1e-4 * depth;
    let clear = clear_share(fragment);
    let alpha = select(1.0, masked_alpha(fragment), BLENDED);
    let tint = mix(vec3f(1.0), clear, saturate(alpha));
    let opaque = textureLoad(behind, vec2u(fragment.pixel.xy), 0);
    // The depth test comes after a shader that writes to memory. With several samples, it alone knows what is hidden.
    var is_left_out = (shared_layout.samples == 1u) & (depth + slack < opaque);
    if BEHIND_GLASS {
        let glass = textureLoad(in_front, vec2u(fragment.pixel.xy), 0);
        // Rough glass also shows what is just beside it.
        is_left_out |= depth >= glass && !(BEHIND_NEAREST_GLASS && glass == opaque);
    }
    if is_left_out || (alpha == 0.0 && !PREMULTIPLIED) {
        discard;
    }
    let hiding = select(select(saturate(alpha), 0.0, ADDITIVE), saturate(1.0 - luminance(tint)), DEEP_GLASS);
    let key = listed_depth(shared_layout, depth) << ALPHA_BITS | u32(hiding * ALPHA_STEPS + 0.5);
    for (var rest = covered_samples(shared_layout, sample_mask); rest != 0u; rest &= rest - 1u) {
        let list = list_index(shared_layout, fragment.pixel.xy, firstTrailingBit(rest));
        insert(list, key, listed_depth(shared_layout, opaque));
    }
    return vec4f(tint * f32(DEEP_GLASS), hiding);
}

// Each slot keeps the nearer of two keys and hands the other on, so the order of arrival does not matter.
fn insert(list: u32, new_key: u32, opaque: u32) {
    var key = new_key;
    var slot = 0u;
    loop {
        key = min(key, atomicMax(&shared_lists[list].keys[slot], key));
        continuing {
            slot++;
            break if key == 0u || slot == LISTED_FRAGMENTS;
        }
    }
    if key != 0u && key >> ALPHA_BITS >= opaque {
        let alpha = alpha_of_key(key);
        atomicAdd(&shared_lists[list].tail_alpha, u32(alpha * ALPHA_STEPS + 0.5));
        atomicAdd(&shared_lists[list].tail_optical_depth, u32(-log2(max(1.0 - alpha, 1e-5)) * ALPHA_STEPS + 0.5));
    }
}
