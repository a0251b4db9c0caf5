//! The textures and buffers that one view draws into, kept from frame to frame.

use anyhow::{Result, ensure};
use glam::{UVec2, Vec4};
use half::f16;
use wgpu::TextureFormat;

use super::lights::{LightGrids, ObjectLights};
use crate::{
    gpu::{Gpu, GrowingBuffer, Texture},
    scene::settings::ViewMode,
};

/// What the thumbnails of RT0 to RT3 show.
pub const THUMBNAIL_VIEWS: [ViewMode; 4] = [ViewMode::Albedo, ViewMode::Specular, ViewMode::Normal, ViewMode::Emission];

/// sRGB-encoded by the shader, which has to dither after encoding.
pub(super) const PICTURE_FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;

pub struct ViewTarget {
    pub(super) textures: Textures,
    pub(super) gbuffer: Option<GBuffer>,
    pub(super) instances: GrowingBuffer,
    pub(super) grids: LightGrids,
    pub(super) object_lights: ObjectLights,
    pub(super) deformed_for: Option<u64>,
}

#[derive(Clone)]
pub struct Textures {
    pub depth: Texture,
    /// RT3. Every path adds its light here.
    pub radiance: Texture,
    /// Two running sums that take turns, when lights are in several batches. The last batch writes the first.
    pub sums: Option<[Texture; 2]>,
    pub backdrop: Option<Texture>,
    pub picture: Texture,
    pub thumbnails: Option<[Texture; 4]>,
}

/// RT0 to RT2. RT3 is the radiance target, which every path has.
#[derive(Clone)]
pub struct GBuffer {
    pub diffuse_occlusion: Texture,
    pub specular_gloss: Texture,
    pub normal_flags: Texture,
}

impl Textures {
    /// All of the frame's light.
    pub fn total_radiance(&self) -> &Texture {
        self.sums.as_ref().map_or(&self.radiance, |sums| &sums[0])
    }
}

/// A size of the same shape.
pub fn with_longer_side(size: UVec2, side: u32) -> UVec2 {
    (size.as_u64vec2() * u64::from(side) / u64::from(size.max_element())).as_uvec2().max(UVec2::ONE)
}

impl ViewTarget {
    pub fn new(gpu: &Gpu, size: UVec2) -> Result<Self> {
        let limit = gpu.device.limits().max_texture_dimension_2d;
        ensure!(
            size.max_element() <= limit,
            "a {}x{} picture is past the adapter's limit of {limit} a side",
            size.x,
            size.y
        );
        Ok(Self {
            textures: Textures {
                depth: Texture::target(gpu, "depth", size, TextureFormat::Depth32Float),
                radiance: Texture::target(gpu, "RT3", size, TextureFormat::Rgba16Float),
                sums: None,
                backdrop: None,
                picture: Texture::target(gpu, "picture", size, PICTURE_FORMAT),
                thumbnails: None,
            },
            gbuffer: None,
            instances: GrowingBuffer::new("the visible objects", wgpu::BufferUsages::VERTEX),
            grids: LightGrids::default(),
            object_lights: ObjectLights::default(),
            deformed_for: None,
        })
    }

    /// Each frame that writes a G-buffer then also draws [`THUMBNAIL_VIEWS`], with this longer side.
    pub fn with_thumbnails(mut self, gpu: &Gpu, side: u32) -> Self {
        let size = with_longer_side(self.size(), side);
        self.textures.thumbnails = Some([(); 4].map(|()| Texture::target(gpu, "thumbnail", size, PICTURE_FORMAT)));
        self
    }

    pub(super) fn keep_only_needed(&mut self, gpu: &Gpu, gbuffer: bool, backdrop: bool, light_batches: usize) {
        let size = self.size();
        let target = |label, format| Texture::target(gpu, label, size, format);
        self.gbuffer = gbuffer.then(|| {
            self.gbuffer.take().unwrap_or_else(|| GBuffer {
                diffuse_occlusion: target("RT0", TextureFormat::Rgba8UnormSrgb),
                specular_gloss: target("RT1", TextureFormat::Rgba8UnormSrgb),
                normal_flags: target("RT2", TextureFormat::Rgb10a2Unorm),
            })
        });
        let blurred = || {
            Texture::mipmapped_target(gpu, "backdrop", size, size.max_element().ilog2() + 1, TextureFormat::Rgba16Float)
        };
        self.textures.backdrop = backdrop.then(|| self.textures.backdrop.take().unwrap_or_else(blurred));
        self.textures.sums = (light_batches > 1).then(|| {
            self.textures
                .sums
                .take()
                .unwrap_or_else(|| [(); 2].map(|()| target("light sum", TextureFormat::Rgba32Float)))
        });
    }

    pub fn size(&self) -> UVec2 {
        self.textures.picture.size()
    }

    /// sRGB with straight alpha.
    pub fn picture(&self) -> &Texture {
        &self.textures.picture
    }

    pub fn thumbnails(&self) -> Option<&[Texture; 4]> {
        self.textures.thumbnails.as_ref()
    }

    /// Present if the last frame wrote one.
    pub fn gbuffer(&self) -> Option<&GBuffer> {
        self.gbuffer.as_ref()
    }

    pub fn read_picture(&self, gpu: &Gpu) -> Result<Vec<[u8; 4]>> {
        self.textures.picture.read(gpu)
    }

    /// Reversed: 0 where no opaque object is.
    pub fn read_depth(&self, gpu: &Gpu) -> Result<Vec<f32>> {
        self.textures.depth.read(gpu)
    }

    /// Exposed linear radiance, premultiplied by the coverage in `w`. After a G-buffer view, RT3 unlit.
    pub fn read_radiance(&self, gpu: &Gpu) -> Result<Vec<Vec4>> {
        match &self.textures.sums {
            Some([sum, _]) => sum.read(gpu),
            None => {
                let halves: Vec<[f16; 4]> = self.textures.radiance.read(gpu)?;
                Ok(halves.into_iter().map(|texel| Vec4::from(texel.map(f32::from))).collect())
            }
        }
    }

    pub fn bytes(&self) -> u64 {
        let Textures { depth, radiance, sums, backdrop, picture, thumbnails } = &self.textures;
        let gbuffer = self.gbuffer.iter().flat_map(|it| [&it.diffuse_occlusion, &it.specular_gloss, &it.normal_flags]);
        let textures =
            [depth, radiance, picture].into_iter().chain(sums.iter().flatten()).chain(thumbnails.iter().flatten());
        textures.chain(gbuffer).chain(backdrop).map(Texture::bytes).sum::<u64>()
            + self.instances.bytes()
            + self.grids.bytes()
            + self.object_lights.bytes()
    }
}
