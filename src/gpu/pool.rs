//! Textures by name, kept for as long as each frame asks for them.

use std::{cell::RefCell, collections::HashMap};

use glam::UVec2;
use wgpu::TextureFormat;

use super::{Gpu, Texture};

#[derive(Default)]
pub struct Pool {
    /// With whether this frame has asked for it.
    textures: RefCell<HashMap<&'static str, (Texture, bool)>>,
}

impl Pool {
    /// It holds what it did in the frame before, unless it is new.
    pub fn get(&self, gpu: &Gpu, name: &'static str, size: UVec2, format: TextureFormat, samples: u32) -> Texture {
        let new = || match samples {
            1 => Texture::target(gpu, name, size, format),
            _ => Texture::multisampled_target(gpu, name, size, samples, format),
        };
        self.get_or(name, |it| (it.size(), it.samples()) == (size, samples), new)
    }

    pub fn mipmapped(&self, gpu: &Gpu, name: &'static str, size: UVec2, levels: u32, format: TextureFormat) -> Texture {
        self.get_or(name, |it| it.size() == size, || Texture::mipmapped_target(gpu, name, size, levels, format))
    }

    fn get_or(&self, name: &'static str, fits: impl Fn(&Texture) -> bool, new: impl FnOnce() -> Texture) -> Texture {
        let texture = self.find(name).filter(fits).unwrap_or_else(new);
        self.textures.borrow_mut().insert(name, (texture.clone(), true));
        texture
    }

    pub fn find(&self, name: &str) -> Option<Texture> {
        self.textures.borrow().get(name).map(|(texture, _)| texture.clone())
    }

    /// Drops what has not been asked for since the last call.
    pub fn sweep(&self) {
        self.textures.borrow_mut().retain(|_, (_, is_used)| std::mem::take(is_used));
    }

    pub fn bytes(&self) -> u64 {
        self.textures.borrow().values().map(|(texture, _)| texture.bytes()).sum()
    }
}
