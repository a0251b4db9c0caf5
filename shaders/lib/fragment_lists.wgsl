// For each sample of a part of the screen, its nearest blended fragments in order. See src/render/passes/blending.rs.

#import shared::{LISTED_FRAGMENTS, LIST_ALPHA_BITS}

// Rust sizes the buffer by this struct, and a test holds the two together.
struct FragmentList {
    // Depth above alpha, so that the larger is the nearer. 0 is an empty slot.
    keys: array<u32, LISTED_FRAGMENTS>,
    // Sums over the fragments behind those, in steps of alpha.
    tail_alpha: u32,
    tail_optical_depth: u32,
}

struct ListLayout {
    first_pixel: vec2u,
    width: u32,
    samples: u32,
    // The bits of the least depth, and how many low bits go for the rest to fit in a key.
    farthest: u32,
    shift: u32,
}

// Exact for every eight-bit alpha, and for quarters.
const ALPHA_STEPS: f32 = 1020.0;

fn list_index(lists: ListLayout, pixel: vec2f, sample: u32) -> u32 {
    let place = vec2u(pixel) - lists.first_pixel;
    return (place.y * lists.width + place.x) * lists.samples + sample;
}

// A float's bits rise with it. Whole numbers give the same result in every shader, where a logarithm might not.
fn listed_depth(lists: ListLayout, depth: f32) -> u32 {
    let steps = (max(bitcast<u32>(depth), lists.farthest) - lists.farthest) >> lists.shift;
    return min(steps + 1u, 0xffffffffu >> LIST_ALPHA_BITS);
}

fn alpha_of_key(key: u32) -> f32 {
    return f32(extractBits(key, 0u, LIST_ALPHA_BITS)) / ALPHA_STEPS;
}
