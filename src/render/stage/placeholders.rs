use glam::UVec2;
use wgpu::{BufferUsages, TextureFormat, TextureViewDimension};

use crate::{
    gpu::{Buffer, Gpu, Texture},
    render::blit::RADIANCE_FORMAT,
};

/// Zeros of each kind, to bind where a frame or a material has nothing.
pub struct Placeholders {
    pub flat: Texture,
    pub layers: Texture,
    pub cube: Texture,
    pub cubes: Texture,
    pub depth: Texture,
    pub storage: Buffer,
}

impl Placeholders {
    pub fn new(gpu: &Gpu) -> Self {
        let layers = Texture::array_target(gpu, "placeholder", UVec2::ONE, 6, 1, RADIANCE_FORMAT);
        Self {
            flat: layers.slice(0, 0),
            cube: layers.seen_as(TextureViewDimension::Cube),
            cubes: layers.seen_as(TextureViewDimension::CubeArray),
            layers,
            depth: Texture::target(gpu, "placeholder", UVec2::ONE, TextureFormat::Depth32Float),
            storage: gpu.unchecked_buffer("placeholder", BufferUsages::STORAGE, 0),
        }
    }
}
