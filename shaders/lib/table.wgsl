// Records in a texture, as src/gpu/table.rs lays them out. When neighbouring pixels read different
// records, lavapipe fetches texels several times faster than it reads a storage buffer.

#import shared::TABLE_WIDTH

fn table_texel(index: u32) -> vec2u {
    return vec2u(index % TABLE_WIDTH, index / TABLE_WIDTH);
}
