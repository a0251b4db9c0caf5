//! Radiance's .hdr files (Ward, "Radiance File Formats"). The `image` crate unpacks the scanlines, but reads only one
//! of the eight orientations and leaves the header's multipliers in the pixels.

use std::io::Read;

use anyhow::{Context, Result, bail};
use glam::Vec3;
use image::{DynamicImage, ImageDecoder, Rgb, codecs::hdr::HdrDecoder, imageops};

use super::{budget::Budget, image::admit};

/// The program that wrote the file follows it: usually RADIANCE or RGBE.
pub const SIGNATURE: &[u8] = b"#?";

pub fn decode(bytes: &[u8], budget: &Budget) -> Result<DynamicImage> {
    let mut rest = bytes;
    let mut header = read_header(&mut rest)?;
    let resolution = String::from_utf8_lossy(next_line(&mut rest)?);
    let [slow_axis, scanlines, fast_axis, length] = resolution.split_whitespace().collect::<Vec<_>>()[..] else {
        bail!("its header is not followed by a size such as -Y 512 +X 1024");
    };

    // The decoder is told the one orientation that it knows, and the image is turned afterwards.
    header.extend(format!("-Y {scanlines} +X {length}\n").bytes());
    let decoder = HdrDecoder::new_nonstrict(header.as_slice().chain(rest))?;
    admit(decoder.dimensions().into(), size_of::<Vec3>(), budget)?;
    let metadata = decoder.metadata();
    let mut image = DynamicImage::from_decoder(decoder)?.into_rgb32f();

    // The header lists what the radiance has been multiplied by. Some programs write 0 for nothing.
    let applied = metadata.exposure.unwrap_or(1.0) * metadata.color_correction.map_or(Vec3::ONE, Vec3::from);
    if applied.min_element() > 0.0 && applied != Vec3::ONE {
        for Rgb(channels) in image.pixels_mut() {
            *channels = (Vec3::from(*channels) / applied).into();
        }
    }

    let (vertical, horizontal) = match (slow_axis, fast_axis) {
        ("-Y" | "+Y", "-X" | "+X") => (slow_axis, fast_axis),
        ("-X" | "+X", "-Y" | "+Y") => {
            // The scanlines are columns, so transpose.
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

/// Takes the header off the front of `rest`, with the empty line that ends it. The copy has plain line feeds.
fn read_header(rest: &mut &[u8]) -> Result<Vec<u8>> {
    let mut header = Vec::new();
    loop {
        let line = next_line(rest)?;
        header.extend_from_slice(line);
        header.push(b'\n');
        if line.is_empty() {
            return Ok(header);
        }
    }
}

/// Takes a line off the front of `rest`, and returns it without the white space at its end.
fn next_line<'a>(rest: &mut &'a [u8]) -> Result<&'a [u8]> {
    let end = rest.iter().position(|&byte| byte == b'\n').context("it is truncated within its header")?;
    let line = rest[..end].trim_ascii_end();
    *rest = &rest[end + 1..];
    Ok(line)
}
