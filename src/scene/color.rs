//! The sRGB transfer function (IEC 61966-2-1) and a few colour helpers.

use glam::Vec3;

pub fn linear_from_srgb(encoded: f32) -> f32 {
    if encoded <= 0.04045 { encoded / 12.92 } else { ((encoded + 0.055) / 1.055).powf(2.4) }
}

pub fn srgb_from_linear(linear: f32) -> f32 {
    if linear <= 0.003_130_8 { linear * 12.92 } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 }
}

/// With the weights of ITU-R BT.709, whose primaries sRGB shares.
pub fn luminance(linear: Vec3) -> f32 {
    linear.dot(Vec3::new(0.2126, 0.7152, 0.0722))
}

/// A colour whose brightest channel is 1. `hue` is in turns.
pub fn from_hue(hue: f32, saturation: f32) -> Vec3 {
    // HSV to RGB: each channel is a triangle wave of the hue, a third of a turn from the next.
    let ramps = ((hue + Vec3::new(1.0, 2.0 / 3.0, 1.0 / 3.0)).fract_gl() * 6.0 - 3.0).abs() - 1.0;
    Vec3::ONE.lerp(ramps.clamp(Vec3::ZERO, Vec3::ONE), saturation)
}

/// Linear light from eight-bit sRGB.
pub fn from_codes(codes: [u8; 3]) -> Vec3 {
    Vec3::from(codes.map(|code| linear_from_srgb(f32::from(code) / 255.0)))
}
