// Puts each blended fragment into its samples' lists, and darkens the frame behind it.

#import lib::base_material::clear_share
#import lib::fragment_lists::{ALPHA_STEPS, ListLayout, alpha_of_key, list_index, listed_depth}
#import lib::material::masked_alpha
#import lib::math::luminance
#import lib::mesh::{Fragment, Vertex}
#import lib::vertex::transform_vertex
#import shared::{LISTED_FRAGMENTS, LIST_ALPHA_BITS}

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

@vertex
fn vertex_main(vertex: Vertex) -> Fragment {
    return transform_vertex(vertex);
}

// Once for each sample. A sample mask would serve a pixel at once, but naga makes invalid SPIR-V of one (wgpu's issue
// 7311).
@fragment
fn list_fragment(fragment: Fragment, @builtin(sample_index) sample: u32) -> @location(0) vec4f {
    let depth = fragment.pixel.z;
    let slack = fwidth(depth) + 1e-4 * depth;
    let clear = clear_share(fragment);
    let alpha = select(1.0, masked_alpha(fragment), #{BLENDED});
    let tint = mix(vec3f(1.0), clear, saturate(alpha));
    let opaque = textureLoad(behind, vec2u(fragment.pixel.xy), 0);
    // The depth test comes after a shader that writes to memory. With several samples, it alone knows what is hidden.
    var is_left_out = (shared_layout.samples == 1u) & (depth + slack < opaque);
    if #{BEHIND_GLASS} {
        let glass = textureLoad(in_front, vec2u(fragment.pixel.xy), 0);
        // Rough glass also shows what is just beside it.
        is_left_out |= depth >= glass && !(#{BEHIND_NEAREST_GLASS} && glass == opaque);
    }
    if is_left_out || (alpha == 0.0 && !#{BLEND_PREMULTIPLIED}) {
        discard;
    }
    let hiding = select(
        select(saturate(alpha), 0.0, #{BLEND_ADDITIVE}),
        saturate(1.0 - luminance(tint)),
        #{DEEP_GLASS},
    );
    let key = listed_depth(shared_layout, depth) << LIST_ALPHA_BITS | u32(hiding * ALPHA_STEPS + 0.5);
    insert(list_index(shared_layout, fragment.pixel.xy, sample), key, listed_depth(shared_layout, opaque));
    return vec4f(tint * f32(#{DEEP_GLASS}), hiding);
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
    if key != 0u && key >> LIST_ALPHA_BITS >= opaque {
        let alpha = alpha_of_key(key);
        atomicAdd(&shared_lists[list].tail_alpha, u32(alpha * ALPHA_STEPS + 0.5));
        atomicAdd(&shared_lists[list].tail_optical_depth, u32(-log2(max(1.0 - alpha, 1e-5)) * ALPHA_STEPS + 0.5));
    }
}
