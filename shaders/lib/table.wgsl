// Records in a texture, as src/gpu/table.rs lays them out. When neighbouring pixels read different
// records, lavapipe fetches texels several times faster than it reads a storage buffer.

alias Table = texture_storage_2d<rgba32uint, read>;

fn table_texel(index: u32) -> vec2u {
    return vec2u(index & 4095u, index >> 12u);
}
