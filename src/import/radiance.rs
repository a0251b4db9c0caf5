//! Radiance's .hdr files (Ward, "Radiance File Formats"). The `image` crate unpacks the scanlines, but reads only one
//! of the eight orientations and leaves the header's multipliers in the pixels.

use std::io::Read;

use anyhow::{Context, Result, bail};
use glam::Vec3;
use image::{DynamicImage, ImageDecoder, codecs::hdr::HdrDecoder, imageops};

use super::{budget::Budget, image::admit};

/// The program that wrote the file follows it: usually RADIANCE or RGBE.
pub const SIGNATURE: &[u8] = b"#?";

pub fn decode(bytes: &[u8], budget: &Budget) -> Result<DynamicImage> {
    let (mut rest, mut header) = (bytes, Vec::new());
    while !next_line(&mut rest, &mut header)?.trim_ascii().is_empty() {}
    let resolution = String::from_utf8_lossy(next_line(&mut rest, &mut Vec::new())?).into_owned();
    let [slow_axis, scanlines, fast_axis, length] = resolution.split_whitespace().collect::<Vec<_>>()[..] else {
        bail!("its header is not followed by a size such as -Y 512 +X 1024");
    };

    header.extend(format!("-Y {scanlines} +X {length}\n").bytes());
    let decoder = HdrDecoder::new_nonstrict(header.as_slice().chain(rest))?;
    admit(decoder.dimensions().into(), size_of::<Vec3>(), budget)?;
    let metadata = decoder.metadata();
    let mut image = DynamicImage::from_decoder(decoder)?.into_rgb32f();

    // The header lists what the radiance has been multiplied by. Some programs write 0 for nothing.
    let applied = metadata.exposure.unwrap_or(1.0) * metadata.color_correction.map_or(Vec3::ONE, Vec3::from);
    if applied.min_element() > 0.0 && applied != Vec3::ONE {
        image.pixels_mut().for_each(|pixel| pixel.0 = (Vec3::from(pixel.0) / applied).into());
    }

    let (vertical, horizontal) = match (slow_axis, fast_axis) {
        ("-Y" | "+Y", "-X" | "+X") => (slow_axis, fast_axis),
        ("-X" | "+X", "-Y" | "+Y") => {
            image = imageops::flip_horizontal(&imageops::rotate90(&image));
            (fast_axis, slow_axis)
        }
        _ => bail!("its axes {slow_axis} and {fast_axis} are not X and Y"),
    };
    if vertical == "+Y" {
        imageops::flip_vertical_in_place(&mut image);
    }
    if horizontal == "-X" {
        imageops::flip_horizontal_in_place(&mut image);
    }
    Ok(image.into())
}

/// Takes a line off the front of `rest`, and copies it to `header` with a plain line feed.
fn next_line<'a>(rest: &mut &'a [u8], header: &mut Vec<u8>) -> Result<&'a [u8]> {
    let end = rest.iter().position(|&byte| byte == b'\n').context("it is truncated within its header")?;
    let line = rest[..end].trim_ascii_end();
    *rest = &rest[end + 1..];
    header.extend(line.iter().chain(b"\n"));
    Ok(line)
}
