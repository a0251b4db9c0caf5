//! Mipmap chains, averaged by area and in linear light.

use std::sync::LazyLock;

use glam::{UVec2, Vec3, Vec4};

use crate::scene::{
    color::{linear_from_srgb, srgb_from_linear},
    texture::{Encoding, Image, ImageLevel},
};

pub fn build(largest: ImageLevel, encoding: Encoding) -> Image {
    let levels = mip_chain(largest, |level| halve(level, encoding));
    Image::of_levels(encoding, levels)
}

/// For a colour that is not seen where it is clear, and that painting programs leave black there.
/// Texels count by their alpha, and clear ones take the colour around them, so that no filter finds that black.
pub fn build_cut_out(largest: ImageLevel) -> Image {
    if largest.texels.iter().all(|texel| texel[3] == 255) {
        return build(largest, Encoding::Srgb);
    }
    let transfer = Transfer::of(Encoding::Srgb);
    let premultiply = |texel| {
        let color = transfer.decode(texel);
        (color.truncate() * color.w).extend(color.w)
    };
    let unpremultiply = |mean: Vec4| match mean.w {
        0.0 => [0; 4],
        // However faint, it must not round to clear, or its colour would be lost.
        alpha => transfer.encode((mean.truncate() / alpha).min(Vec3::ONE).extend(alpha.max(1.0 / 255.0))),
    };
    let mut levels = mip_chain(largest, |level| halve_by_area(level, premultiply, unpremultiply));
    // From the smallest level up, so that colour spreads across a clear area of any size.
    for index in (1..levels.len()).rev() {
        let (larger, smaller) = levels.split_at_mut(index);
        fill_clear_texels(&mut larger[index - 1], &smaller[0]);
    }
    Image::of_levels(Encoding::Srgb, levels)
}

fn mip_chain(largest: ImageLevel, halve: impl Fn(&ImageLevel) -> ImageLevel) -> Vec<ImageLevel> {
    let mut levels = Vec::new();
    let mut level = largest;
    while level.size != UVec2::ONE {
        let halved = halve(&level);
        levels.push(level);
        level = halved;
    }
    levels.push(level);
    levels
}

/// Gives each clear texel the colour of the texel over it in the next smaller level. It stays clear.
fn fill_clear_texels(level: &mut ImageLevel, halved: &ImageLevel) {
    for (y, row) in (0u32..).zip(level.texels.chunks_mut(level.size.x as usize)) {
        for (x, texel) in (0u32..).zip(row).filter(|(_, texel)| texel[3] == 0) {
            let parent = (UVec2::new(x, y) / 2).min(halved.size - 1);
            let [red, green, blue, _] = halved.texels[(parent.y * halved.size.x + parent.x) as usize];
            *texel = [red, green, blue, 0];
        }
    }
}

fn halve(source: &ImageLevel, encoding: Encoding) -> ImageLevel {
    let transfer = Transfer::of(encoding);
    if source.size % 2 != UVec2::ZERO {
        return halve_by_area(source, |texel| transfer.decode(texel), |mean| transfer.encode(mean));
    }
    match encoding {
        Encoding::Srgb => halve_even(source, |quad| {
            let sum: Vec4 = quad.map(|texel| transfer.decode(texel)).iter().sum();
            transfer.encode(sum * 0.25)
        }),
        Encoding::Linear => halve_even(source, rounded_mean),
    }
}

#[inline]
fn rounded_mean(quad: [[u8; 4]; 4]) -> [u8; 4] {
    std::array::from_fn(|channel| {
        let sum: u16 = quad.iter().map(|texel| u16::from(texel[channel])).sum();
        ((sum + 2) / 4) as u8
    })
}

/// Nearly every level of a real texture has even sides, and then needs no weights.
fn halve_even(source: &ImageLevel, mean: impl Fn([[u8; 4]; 4]) -> [u8; 4]) -> ImageLevel {
    let size = source.size / 2;
    let mut texels = Vec::with_capacity(source.texels.len() / 4);
    // A source row has one pair of texels for each texel of a halved row.
    let (pairs, _) = source.texels.as_chunks::<2>();
    for rows in pairs.chunks(2 * size.x as usize) {
        let (upper, lower) = rows.split_at(size.x as usize);
        texels.extend(upper.iter().zip(lower).map(|(&[a, b], &[c, d])| mean([a, b, c, d])));
    }
    ImageLevel { size, texels }
}

/// A separable box filter for any size: source rows are blended into one, and then its columns.
fn halve_by_area(
    source: &ImageLevel,
    decode: impl Fn([u8; 4]) -> Vec4,
    encode: impl Fn(Vec4) -> [u8; 4],
) -> ImageLevel {
    let size = (source.size / 2).max(UVec2::ONE);
    let width = source.size.x as usize;
    let columns: Vec<_> = (0..size.x).map(|x| footprint(x, source.size.x)).collect();
    let mut blended_row = vec![Vec4::ZERO; width];
    let mut texels = Vec::with_capacity(size.element_product() as usize);
    for y in 0..size.y {
        blended_row.fill(Vec4::ZERO);
        for Tap { index: row, weight } in footprint(y, source.size.y).into_iter().filter(|tap| tap.weight > 0.0) {
            for (sum, &texel) in blended_row.iter_mut().zip(&source.texels[row * width..]) {
                *sum += decode(texel) * weight;
            }
        }
        let mean = |taps: &[Tap; 3]| taps.iter().map(|tap| blended_row[tap.index] * tap.weight).sum();
        texels.extend(columns.iter().map(|taps| encode(mean(taps))));
    }
    ImageLevel { size, texels }
}

/// A source row or column, and its share of a halved one.
struct Tap {
    index: usize,
    weight: f32,
}

/// The source texels under one texel of the halved axis. An odd length needs three.
fn footprint(index: u32, source_length: u32) -> [Tap; 3] {
    let half = (source_length / 2) as f32;
    let length = source_length as f32;
    let weights = if source_length.is_multiple_of(2) {
        [0.5, 0.5, 0.0]
    } else {
        [(half - index as f32) / length, half / length, (index + 1) as f32 / length]
    };
    [0, 1, 2].map(|tap| Tap { index: (2 * index + tap).min(source_length - 1) as usize, weight: weights[tap as usize] })
}

/// A transfer function as tables. Alpha is always linear.
struct Transfer {
    /// The linear value of each 8-bit code.
    decoded: [f32; 256],
    /// The code of each linear value from 0 to 1, in `STEPS` equal steps.
    encoded: Vec<u8>,
}

impl Transfer {
    /// Five steps for each sRGB code near black, where the codes are densest.
    const STEPS: f32 = 16383.0;

    fn of(encoding: Encoding) -> &'static Self {
        static SRGB: LazyLock<Transfer> = LazyLock::new(|| Transfer::new(linear_from_srgb, srgb_from_linear));
        static LINEAR: LazyLock<Transfer> = LazyLock::new(|| Transfer::new(|value| value, |value| value));
        if encoding == Encoding::Srgb { &SRGB } else { &LINEAR }
    }

    fn new(decode: fn(f32) -> f32, encode: fn(f32) -> f32) -> Self {
        let code = |step: u32| (encode(step as f32 / Self::STEPS) * 255.0).round() as u8;
        Self {
            decoded: std::array::from_fn(|code| decode(code as f32 / 255.0)),
            encoded: (0..=Self::STEPS as u32).map(code).collect(),
        }
    }

    fn decode(&self, [red, green, blue, alpha]: [u8; 4]) -> Vec4 {
        let channel = |code: u8| self.decoded[code as usize];
        Vec4::new(channel(red), channel(green), channel(blue), f32::from(alpha) * (1.0 / 255.0))
    }

    fn encode(&self, linear: Vec4) -> [u8; 4] {
        let steps = (linear * Vec3::splat(Self::STEPS).extend(255.0) + 0.5).as_ivec4();
        let channel = |step: i32| self.encoded[step as usize];
        [channel(steps.x), channel(steps.y), channel(steps.z), steps.w as u8]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn smallest(width: u32, values: &[u8], encoding: Encoding) -> [u8; 4] {
        let size = UVec2::new(width, values.len() as u32 / width);
        let image = build(ImageLevel { size, texels: values.iter().map(|&value| [value; 4]).collect() }, encoding);
        let crate::scene::texture::Texels::Plain(levels) = image.texels else { unreachable!() };
        levels.last().unwrap().texels[0]
    }

    #[test]
    fn colour_is_averaged_as_light_and_data_as_numbers() {
        assert_eq!(smallest(2, &[0, 255], Encoding::Srgb), [188, 188, 188, 128]);
        assert_eq!(smallest(2, &[0, 254], Encoding::Linear), [127; 4]);
    }

    #[test]
    fn even_sides_give_the_mean_by_area() {
        let mut random = fastrand::Rng::with_seed(1);
        let texels = (0..22 * 14).map(|_| random.u32(..).to_le_bytes()).collect();
        let level = ImageLevel { size: UVec2::new(22, 14), texels };
        for encoding in [Encoding::Srgb, Encoding::Linear] {
            let quick = halve(&level, encoding);
            let transfer = Transfer::of(encoding);
            let exact = halve_by_area(&level, |texel| transfer.decode(texel), |mean| transfer.encode(mean));
            assert_eq!((quick.size, quick.texels.len()), (exact.size, exact.texels.len()));
            let mut pairs = quick.texels.as_flattened().iter().zip(exact.texels.as_flattened());
            assert!(pairs.all(|(quick, &exact)| quick.abs_diff(exact) <= 1), "they may round a half either way");
        }
    }

    #[test]
    fn an_odd_size_loses_no_texel() {
        assert_eq!(smallest(5, &[0, 0, 0, 0, 250], Encoding::Linear), [50; 4]);
        assert_eq!(smallest(1, &[0, 0, 240], Encoding::Linear), [80; 4]);
    }
}
