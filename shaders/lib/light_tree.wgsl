// Walking the tree of spheres around the lights, with no stack. src/render/stage/light_tree.rs builds it.

#import lib::frame::{lights, view}
#import lib::table::table_texel

// The node `level` steps above the lights whose first light is `light`. All lights before it are dealt with.
struct Walk {
    light: u32,
    level: u32,
}

// The highest node that starts at this light.
fn walk_from(light: u32) -> Walk {
    return Walk(light, min(countTrailingZeros(light) >> 1u, view.light_tree_height));
}

// World centre and radius.
fn walk_sphere(walk: Walk) -> vec4f {
    // 1 + 4 + 16 + ... nodes lie above this level.
    let above = 0x55555555u & ((1u << (2u * (view.light_tree_height - walk.level))) - 1u);
    let node = above + (walk.light >> (2u * walk.level));
    return bitcast<vec4f>(textureLoad(lights, table_texel(3u * view.light_count + node)));
}

// Goes into a node that was hit, and past any other node or any light.
fn walk_on(walk: Walk, hit: bool) -> Walk {
    let past = walk_from(walk.light + (1u << (2u * walk.level)));
    let inwards = hit && walk.level > 0u;
    return Walk(select(past.light, walk.light, inwards), select(past.level, walk.level - 1u, inwards));
}
