//! The textures and buffers that one view draws into, kept from frame to frame.

use std::cell::RefCell;

use anyhow::{Result, ensure};
use glam::{UVec2, Vec4};
use half::f16;
use wgpu::TextureFormat;

use super::{
    lights::LightGrids,
    passes::taa::Past,
    shadows::{Census, Shadows},
};
use crate::{
    gpu::{Gpu, GrowingBuffer, Pool, Texture},
    scene::settings::ViewMode,
};

/// What the thumbnails of RT0 to RT3 show.
pub const THUMBNAIL_VIEWS: [ViewMode; 4] = [ViewMode::Albedo, ViewMode::Specular, ViewMode::Normal, ViewMode::Emission];

/// sRGB-encoded by the shader, which has to dither after encoding.
pub(super) const PICTURE_FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;
pub(super) const RADIANCE_FORMAT: TextureFormat = TextureFormat::Rgba16Float;

pub struct ViewTarget {
    picture: Texture,
    thumbnails: Option<[Texture; 4]>,
    /// Every other texture. A frame asks for what it needs, and the rest is dropped.
    pub(super) pool: Pool,
    pub(super) kept: RefCell<Kept>,
}

pub(super) struct Kept {
    pub instances: GrowingBuffer,
    pub grids: LightGrids,
    pub fragment_lists: GrowingBuffer,
    pub shadows: Shadows,
    pub past: Option<Past>,
    /// The targets of the mirrors and monitors in view, and of those in them.
    pub screens: Vec<ViewTarget>,
    pub deformed_for: Option<u64>,
    /// The last frame's light, as it went into the tone map.
    pub radiance: Option<Texture>,
}

/// RT0 to RT2. RT3 is the radiance target, which every path has.
pub struct GBuffer {
    pub diffuse_occlusion: Texture,
    pub specular_gloss: Texture,
    pub normal_flags: Texture,
}

/// A size of the same shape.
pub fn with_longer_side(size: UVec2, side: u32) -> UVec2 {
    (size.as_u64vec2() * u64::from(side) / u64::from(size.max_element())).as_uvec2().max(UVec2::ONE)
}

pub(super) fn ensure_fits(gpu: &Gpu, size: UVec2) -> Result<()> {
    let limit = gpu.device.limits().max_texture_dimension_2d;
    ensure!(
        size.max_element() <= limit,
        "a {}x{} picture is past the adapter's limit of {limit} a side",
        size.x,
        size.y
    );
    Ok(())
}

impl ViewTarget {
    pub fn new(gpu: &Gpu, size: UVec2) -> Result<Self> {
        Self::of_format(gpu, size, PICTURE_FORMAT)
    }

    /// A view that needs no light leaves its values in the picture as floats, with coverage in alpha.
    pub fn for_numbers(gpu: &Gpu, size: UVec2) -> Result<Self> {
        Self::of_format(gpu, size, TextureFormat::Rgba32Float)
    }

    pub(super) fn holds_numbers(&self) -> bool {
        self.picture.format() != PICTURE_FORMAT
    }

    fn of_format(gpu: &Gpu, size: UVec2, format: TextureFormat) -> Result<Self> {
        ensure_fits(gpu, size)?;
        let instances = GrowingBuffer::new("the visible objects", wgpu::BufferUsages::VERTEX);
        let fragment_lists = GrowingBuffer::new("the blended fragments", wgpu::BufferUsages::STORAGE);
        let (grids, shadows, past, screens, deformed_for, radiance) = Default::default();
        let kept =
            RefCell::new(Kept { instances, grids, fragment_lists, shadows, past, screens, deformed_for, radiance });
        Ok(Self {
            picture: Texture::target(gpu, "picture", size, format),
            thumbnails: None,
            pool: Pool::default(),
            kept,
        })
    }

    /// Each frame that writes a G-buffer then also draws [`THUMBNAIL_VIEWS`], with this longer side.
    pub fn with_thumbnails(mut self, gpu: &Gpu, side: u32) -> Self {
        let size = with_longer_side(self.size(), side);
        self.thumbnails = Some([(); 4].map(|()| Texture::target(gpu, "thumbnail", size, PICTURE_FORMAT)));
        self
    }

    pub fn size(&self) -> UVec2 {
        self.picture.size()
    }

    /// sRGB with straight alpha.
    pub fn picture(&self) -> &Texture {
        &self.picture
    }

    pub fn thumbnails(&self) -> Option<&[Texture; 4]> {
        self.thumbnails.as_ref()
    }

    /// Present if the last frame wrote one with one sample a pixel.
    pub fn gbuffer(&self) -> Option<GBuffer> {
        let [diffuse_occlusion, specular_gloss, normal_flags] =
            ["RT0", "RT1", "RT2"].map(|name| self.pool.find(name).filter(|it| it.samples() == 1));
        Some(GBuffer {
            diffuse_occlusion: diffuse_occlusion?,
            specular_gloss: specular_gloss?,
            normal_flags: normal_flags?,
        })
    }

    pub fn shadow_census(&self) -> Census {
        self.kept.borrow().shadows.census
    }

    pub fn read_picture(&self, gpu: &Gpu) -> Result<Vec<[u8; 4]>> {
        self.picture.read(gpu)
    }

    /// Reversed: 0 where no opaque object is. A frame must have been drawn.
    pub fn read_depth(&self, gpu: &Gpu) -> Result<Vec<f32>> {
        let depth = self.pool.find("depth").expect("a frame was drawn");
        let (all, step): (Vec<f32>, _) = (depth.read(gpu)?, (depth.size().x / self.size().x) as usize);
        Ok(all
            .chunks(depth.size().x as usize)
            .step_by(step)
            .flat_map(|row| row.iter().step_by(step))
            .copied()
            .collect())
    }

    /// Exposed linear radiance, premultiplied by the coverage in `w`. After a G-buffer view, RT3 unlit.
    pub fn read_radiance(&self, gpu: &Gpu) -> Result<Vec<Vec4>> {
        let radiance = self.kept.borrow().radiance.clone().expect("a frame was drawn");
        if radiance.format() != RADIANCE_FORMAT {
            return radiance.read(gpu);
        }
        Ok(radiance.read::<[f16; 4]>(gpu)?.into_iter().map(|texel| Vec4::from(texel.map(f32::from))).collect())
    }

    pub fn bytes(&self) -> u64 {
        let Kept { instances, grids, fragment_lists, shadows, screens, .. } = &*self.kept.borrow();
        let pictures: u64 = self.thumbnails.iter().flatten().chain([&self.picture]).map(Texture::bytes).sum();
        pictures
            + self.pool.bytes()
            + instances.bytes()
            + grids.bytes()
            + fragment_lists.bytes()
            + shadows.bytes()
            + screens.iter().map(Self::bytes).sum::<u64>()
    }
}
