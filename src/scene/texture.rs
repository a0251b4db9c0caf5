//! Images, and how a material reads one.

use std::{any::Any, sync::Arc};

use glam::{Affine2, UVec2, Vec2};

#[derive(Clone, Copy)]
pub struct Texture {
    pub image: usize,
    pub sampler: Sampler,
    pub uv_set: usize,
    /// `Some` even if it does nothing, where an animation may change it.
    pub transform: Option<UvTransform>,
}

/// As KHR_texture_transform has it.
#[derive(Clone, Copy)]
pub struct UvTransform {
    pub offset: Vec2,
    /// Radians, anticlockwise.
    pub rotation: f32,
    pub scale: Vec2,
}

impl UvTransform {
    pub const IDENTITY: Self = Self { offset: Vec2::ZERO, rotation: 0.0, scale: Vec2::ONE };

    pub fn matrix(&self) -> Affine2 {
        Affine2::from_scale_angle_translation(self.scale, -self.rotation, self.offset)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Sampler {
    pub magnify: Filter,
    pub minify: Filter,
    /// `None` reads the first level only.
    pub mipmaps: Option<Filter>,
    /// Along u and v.
    pub wrap: [Wrap; 2],
}

impl Default for Sampler {
    fn default() -> Self {
        Self { magnify: Filter::Linear, minify: Filter::Linear, mipmaps: Some(Filter::Linear), wrap: [Wrap::Repeat; 2] }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Filter {
    Nearest,
    Linear,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Wrap {
    Repeat,
    Mirror,
    Clamp,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Encoding {
    Srgb,
    Linear,
}

#[derive(Clone)]
pub struct Image {
    /// For messages.
    pub name: String,
    pub encoding: Encoding,
    pub texels: Texels,
    /// The greatest channel of its mean colour, as stored, from 0 to 1. Taken as 1 if it has not been decoded.
    pub brightness: f32,
}

#[derive(Clone)]
pub enum Texels {
    /// 8-bit RGBA with its whole mipmap chain, largest level first.
    Plain(Vec<ImageLevel>),
    /// A KTX2 file, whose format on the GPU depends on the adapter.
    Basis(Vec<u8>),
    /// What was made of them by whoever took them while the scene was being read.
    Taken(Arc<dyn Any + Send + Sync>),
}

#[derive(Clone)]
pub struct ImageLevel {
    pub size: UVec2,
    /// RGBA, row by row from the top.
    pub texels: Vec<[u8; 4]>,
}

impl Image {
    pub fn of_levels(encoding: Encoding, levels: Vec<ImageLevel>) -> Self {
        let [red, green, blue, _] = levels.last().map_or([0; 4], |smallest| smallest.texels[0]);
        let brightness = f32::from(red.max(green).max(blue)) / 255.0;
        Self { name: String::new(), encoding, texels: Texels::Plain(levels), brightness }
    }

    /// Those that it holds itself.
    pub fn bytes(&self) -> usize {
        match &self.texels {
            Texels::Plain(levels) => levels.iter().map(|level| size_of_val(&level.texels[..])).sum(),
            Texels::Basis(file) => file.len(),
            Texels::Taken(_) => 0,
        }
    }
}
