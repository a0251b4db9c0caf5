//! KTX2 files of 4x4 texels in one colour.

/// Where the first level's uncompressed length is.
pub const FIRST_LENGTH: std::ops::Range<usize> = 96..104;
/// UASTC's channels.
pub const RGBA: u32 = 3;
pub const RRRG: u32 = 5;
pub const RG: u32 = 6;

const BASIS_LZ: u32 = 1;
const ZSTANDARD: u32 = 2;

#[derive(Default)]
struct File {
    format: u32,
    color_model: u32,
    channels: Vec<u32>,
    supercompression: u32,
    global_data: Vec<u8>,
    levels: Vec<Vec<u8>>,
}

pub fn uastc(color: [u8; 4]) -> Vec<u8> {
    uastc_of(RGBA, color, false)
}

/// Each of three levels is one block of mode 8.
pub fn uastc_of(channels: u32, color: [u8; 4], is_supercompressed: bool) -> Vec<u8> {
    let block = (0x17 | u128::from(u32::from_le_bytes(color)) << 5).to_le_bytes();
    let (levels, supercompression) = (vec![block.to_vec(); 3], if is_supercompressed { ZSTANDARD } else { 0 });
    File { color_model: 166, channels: vec![channels], supercompression, levels, ..File::default() }.bytes()
}

pub fn plain(color: [u8; 4]) -> Vec<u8> {
    const R8G8B8A8_UNORM: u32 = 37;
    let (format, levels) = (R8G8B8A8_UNORM, vec![color.repeat(16)]);
    File { format, color_model: 1, channels: vec![0], supercompression: ZSTANDARD, levels, ..File::default() }.bytes()
}

/// ETC1S with the channels RRR and GGG, which decode to 204 and 130.
pub fn etc1s_of_two_channels() -> Vec<u8> {
    let mut endpoints = Bits::default();
    [5, 5, 5, 3].into_iter().for_each(|bits| endpoints.flat_table(bits));
    // Two greys, each an intensity and a step from the last. The first starts from 16 of 31.
    endpoints.number(1, 1);
    for step in [25 - 16, 32 + 16 - 25] {
        endpoints.symbol(0, 3);
        endpoints.symbol(step, 5);
    }
    // One raw selector, with every texel 2 below its endpoint.
    let mut selectors = Bits::default();
    selectors.number(0b100, 3);
    selectors.number(0x5555_5555, 32);
    let mut tables = Bits::default();
    [2, 1, 1, 1].into_iter().for_each(|bits| tables.flat_table(bits));
    tables.number(8, 13);
    let slices = [0, 1].map(|endpoint| {
        let mut slice = Bits::default();
        [(3, 2), (endpoint, 1), (0, 1)].into_iter().for_each(|(symbol, bits)| slice.symbol(symbol, bits));
        slice.bytes()
    });

    let parts = [endpoints, selectors, tables].map(Bits::bytes);
    let [a, b, c] = parts.each_ref().map(|part| part.len() as u32);
    let global_data = [bytemuck::cast_slice(&[2 | 1 << 16, a, b, c, 0, 0, 0, 1, 1, 1]), &parts.concat()[..]].concat();
    let (channels, levels) = (vec![3, 4], vec![slices.concat()]);
    File { color_model: 163, channels, supercompression: BASIS_LZ, global_data, levels, ..File::default() }.bytes()
}

impl File {
    fn bytes(self) -> Vec<u8> {
        let description_start = 80 + 24 * self.levels.len() as u32;
        let description_length = 28 + 16 * self.channels.len() as u32;
        let global_start = (description_start + description_length).next_multiple_of(16);
        let global_length = self.global_data.len() as u32;
        let mut words = vec![self.format, 1, 4, 4, 0, 0, 1, self.levels.len() as u32, self.supercompression];
        words.extend([description_start, description_length, 0, 0]);
        words.extend([if global_length > 0 { global_start } else { 0 }, 0, global_length, 0]);
        let mut data = self.global_data;
        for level in self.levels {
            let unpacked = if self.supercompression == BASIS_LZ { 0 } else { level.len() as u32 };
            let stored = if self.supercompression == ZSTANDARD { zstandard(&level) } else { level };
            words.extend([global_start + data.len() as u32, 0, stored.len() as u32, 0, unpacked, 0]);
            data.extend(stored);
        }
        words.extend([description_length, 0, 2 | (description_length - 4) << 16]);
        words.extend([self.color_model | 1 << 8 | 2 << 16, 3 | 3 << 8, 16, 0]);
        words.extend(self.channels.iter().flat_map(|channel| [63 << 16 | channel << 24, 0, 0, u32::MAX]));
        words.resize((global_start as usize - 12) / 4, 0);
        [b"\xabKTX 20\xbb\r\n\x1a\n", bytemuck::cast_slice(&words), &data].concat()
    }
}

/// A frame of one raw block, for up to 255 bytes (RFC 8878).
fn zstandard(bytes: &[u8]) -> Vec<u8> {
    let block_header = (1 | (bytes.len() as u32) << 3).to_le_bytes();
    [&[0x28, 0xb5, 0x2f, 0xfd, 0x20, bytes.len() as u8], &block_header[..3], bytes].concat()
}

/// BasisLZ's bit streams, as the KTX 2.0 specification lays them out.
#[derive(Default)]
struct Bits(Vec<bool>);

impl Bits {
    fn number(&mut self, number: u32, bits: u32) {
        self.0.extend((0..bits).map(|bit| number >> bit & 1 == 1));
    }

    /// From a flat table, whose codes are the symbols themselves, highest bit first.
    fn symbol(&mut self, symbol: u32, bits: u32) {
        self.number(symbol.reverse_bits() >> (32 - bits), bits);
    }

    /// A Huffman table in which every code has so many bits.
    fn flat_table(&mut self, bits: u32) {
        const ORDER_OF_LENGTHS: [u32; 19] = [17, 18, 19, 20, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1];
        self.number(1 << bits, 14);
        self.number(ORDER_OF_LENGTHS.len() as u32, 5);
        ORDER_OF_LENGTHS.into_iter().for_each(|length| self.number(u32::from(length == bits), 3));
        (0..1 << bits).for_each(|_| self.number(0, 1));
    }

    fn bytes(self) -> Vec<u8> {
        self.0.chunks(8).map(|bits| bits.iter().rfold(0, |byte, &bit| byte << 1 | u8::from(bit))).collect()
    }
}
