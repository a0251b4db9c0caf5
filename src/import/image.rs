//! An image file's bytes into texels, and into a texture with mipmaps.

use std::io::Cursor;

use anyhow::{Context, Result, ensure};
use glam::{UVec2, Vec2};
use image::{DynamicImage, ImageDecoder, ImageReader};

use super::{basis, budget::Budget, ktx, mipmaps, radiance};
use crate::scene::{
    material::Slot,
    texture::{Encoding, Image, ImageLevel, Texels},
};

const LONGEST_SIDE: u32 = 32_768;
const UNDECODABLE: &str = "the image cannot be decoded";

/// What an image is used for, which decides how it is decoded and filtered.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Role {
    Color,
    /// A colour that is not seen where its alpha is 0.
    CutOut,
    Data,
    Normal,
}

impl Role {
    pub fn of(slot: Slot, hides_clear_texels: bool) -> Self {
        match slot {
            Slot::BaseColor if hides_clear_texels => Self::CutOut,
            Slot::Normal | Slot::ClearcoatNormal => Self::Normal,
            _ => Self::plain(slot.encoding()),
        }
    }

    pub fn plain(encoding: Encoding) -> Self {
        if encoding == Encoding::Srgb { Self::Color } else { Self::Data }
    }

    fn encoding(self) -> Encoding {
        match self {
            Self::Color | Self::CutOut => Encoding::Srgb,
            Self::Data | Self::Normal => Encoding::Linear,
        }
    }
}

/// Decodes by content, because names and MIME types are often wrong.
pub fn decode(bytes: &[u8], budget: &Budget) -> Result<DynamicImage> {
    if bytes.starts_with(ktx::SIGNATURE) {
        return ktx::decode(bytes, budget);
    }
    if bytes.starts_with(radiance::SIGNATURE) {
        return radiance::decode(bytes, budget).context(UNDECODABLE);
    }
    let mut reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format()?;
    // `admit` sets the limits.
    reader.no_limits();
    let decoder = reader.into_decoder().context(UNDECODABLE)?;
    admit(decoder.dimensions().into(), decoder.color_type().bytes_per_pixel().into(), budget)?;
    DynamicImage::from_decoder(decoder).context(UNDECODABLE)
}

/// Checks an image's size and charges it to the budget. Call it before the texels are allocated.
pub fn admit(size: UVec2, texel_bytes: usize, budget: &Budget) -> Result<()> {
    ensure!(size.min_element() > 0, "the image has no pixels");
    ensure!(
        size.max_element() <= LONGEST_SIDE,
        "a {}x{} image is past the limit of {LONGEST_SIDE} a side",
        size.x,
        size.y
    );
    // As RGBA with mipmaps it takes over five bytes a texel.
    budget.spend(size.as_u64vec2().element_product(), texel_bytes.max(5))
}

pub fn decode_texture(bytes: &[u8], role: Role, budget: &Budget) -> Result<Image> {
    let encoding = role.encoding();
    let second_channel = if role == Role::Normal { ktx::second_of_two_channels(bytes) } else { None };
    let mut largest = if ktx::is_basis(bytes)? {
        let file = basis::File::open(bytes)?;
        admit(file.size(), 4, budget)?;
        let needs_changing = second_channel.is_some() || (role == Role::CutOut && file.has_alpha());
        if file.can_stay_compressed() && !needs_changing {
            return Ok(Image { name: String::new(), encoding, texels: Texels::Basis(bytes.to_vec()), brightness: 1.0 });
        }
        file.largest_level()?
    } else {
        let decoded = decode(bytes, budget)?.into_rgba8();
        let size = decoded.dimensions().into();
        ImageLevel { size, texels: bytemuck::cast_slice_box(decoded.into_raw().into_boxed_slice()).into_vec() }
    };
    if let Some(channel) = second_channel {
        for texel in &mut largest.texels {
            *texel = reconstruct_normal(texel[0], texel[channel]);
        }
    }
    Ok(if role == Role::CutOut { mipmaps::build_cut_out(largest) } else { mipmaps::build(largest, encoding) })
}

/// A normal has a length of 1 and points out of the surface, so two components give the third.
fn reconstruct_normal(x: u8, y: u8) -> [u8; 4] {
    let xy = Vec2::new(x.into(), y.into()) / 127.5 - 1.0;
    let z = (1.0 - xy.length_squared()).max(0.0).sqrt();
    [x, y, (127.5 * (z + 1.0)).round() as u8, 255]
}

/// Stands for a texture that cannot be read: a chequer that nobody takes for the real colour, or a flat normal.
pub fn placeholder(role: Role) -> Image {
    const SIDE: usize = 64;
    const SQUARE_SIDE: usize = 8;
    const MAGENTA: [u8; 4] = [255, 0, 255, 255];
    const DARK_GREY: [u8; 4] = [40, 40, 40, 255];
    const FLAT_NORMAL: [u8; 4] = [128, 128, 255, 255];
    let encoding = role.encoding();
    let colors = if encoding == Encoding::Srgb { [MAGENTA, DARK_GREY] } else { [FLAT_NORMAL; 2] };
    let chequer = |index: usize| {
        let (x, y) = (index % SIDE, index / SIDE);
        colors[(x / SQUARE_SIDE + y / SQUARE_SIDE) % 2]
    };
    let texels = (0..SIDE * SIDE).map(chequer).collect();
    mipmaps::build(ImageLevel { size: UVec2::splat(SIDE as u32), texels }, encoding)
}
