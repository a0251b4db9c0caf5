//! Images as textures, and their samplers.

use std::sync::{
    Arc,
    atomic::{AtomicU64, Ordering::Relaxed},
};

use anyhow::{Context, Result};
use glam::UVec2;
use wgpu::{AddressMode, AstcBlock, AstcChannel, Features, FilterMode, MipmapFilterMode, TextureFormat};

use crate::{
    gpu::{Gpu, Recorder, Texture},
    import::basis::{self, TargetFormat},
    render::blit,
    scene::texture::{Encoding, Filter, Image, Sampler, Texels, Wrap},
};

/// Uploads are flushed after this many bytes, so that a scene's images are never in memory twice over.
const STAGING_BYTES: u64 = 32 << 20;

#[derive(Clone)]
struct Uploaded {
    texture: Texture,
    is_scaled_down: bool,
}

/// For [`Access::hand_images_to`](crate::import::Access::hand_images_to). The scene then fits this device alone.
pub fn image_uploader(gpu: &Arc<Gpu>) -> impl Fn(&Image) -> Result<Texels> + use<> {
    // An opening that is kept must not keep a failed device's memory.
    let gpu = Arc::downgrade(gpu);
    let staged = AtomicU64::new(0);
    move |image| {
        let gpu = gpu.upgrade().context("the graphics device is closed")?;
        Ok(Texels::Taken(Arc::new(upload_image(&gpu, image, &staged)?)))
    }
}

/// Uploads those that are not there yet, and adds a warning for each that is too large for the adapter.
pub fn upload(gpu: &Gpu, images: Vec<Image>, warnings: &mut Vec<String>) -> Result<Vec<Texture>> {
    let mut textures = Vec::new();
    let staged = AtomicU64::new(0);
    for image in images {
        let name = &image.name;
        let Uploaded { texture, is_scaled_down } = upload_image(gpu, &image, &staged).context(name.clone())?;
        let UVec2 { x, y } = textures.push_mut(texture).size();
        if is_scaled_down {
            warnings.push(format!("{name} is too large for this adapter, and is scaled down to {x}x{y}"));
        }
    }
    Ok(textures)
}

/// Starts at the first level that fits the adapter. `staged` counts the bytes that are waiting to be sent.
fn upload_image(gpu: &Gpu, image: &Image, staged: &AtomicU64) -> Result<Uploaded> {
    let limit = gpu.device.limits().max_texture_dimension_2d;
    let transcoded;
    let (size, format, levels): (_, _, Vec<&[u8]>) = match &image.texels {
        Texels::Taken(taken) => return taken.downcast_ref().cloned().context("it was not handed to a device"),
        Texels::Plain(levels) => (
            levels[0].size,
            TextureFormat::Rgba8Unorm,
            levels.iter().map(|level| level.texels.as_flattened()).collect(),
        ),
        Texels::Basis(file) => {
            let file = basis::File::open(file)?;
            let offers = |feature| gpu.device.features().contains(feature) && file.size().max_element() <= limit;
            let (target, format) = if offers(Features::TEXTURE_COMPRESSION_BC) {
                (TargetFormat::Bc7Rgba, TextureFormat::Bc7RgbaUnorm)
            } else if offers(Features::TEXTURE_COMPRESSION_ASTC) {
                (TargetFormat::Astc4x4Rgba, TextureFormat::Astc { block: AstcBlock::B4x4, channel: AstcChannel::Unorm })
            } else {
                (TargetFormat::Rgba32, TextureFormat::Rgba8Unorm)
            };
            transcoded = file.levels(target)?;
            (file.size(), format, transcoded.iter().map(Vec::as_slice).collect())
        }
    };
    let skipped = (0..).take_while(|&level: &u32| size.max_element() >> level > limit).count();
    let fitted = (size >> skipped as u32).max(UVec2::ONE);
    let format = if image.encoding == Encoding::Srgb { format.add_srgb_suffix() } else { format };
    let texture = Texture::from_levels(gpu, "image", fitted, format, &levels[skipped..]);
    if staged.fetch_add(texture.bytes(), Relaxed) + texture.bytes() > STAGING_BYTES {
        staged.store(0, Relaxed);
        gpu.finish_uploads()?;
    }
    Ok(Uploaded { texture, is_scaled_down: skipped > 0 })
}

/// An array with a layer for each texture, resampled to the size of the largest.
pub fn stack(gpu: &Gpu, sources: &[(&Texture, Sampler)]) -> Texture {
    let size = sources.iter().map(|(texture, _)| texture.size()).fold(UVec2::ONE, UVec2::max);
    let layers = sources.len().max(1) as u32;
    let levels = size.max_element().ilog2() + 1;
    // Eight linear bits would band the dark parts of a colour, and eight sRGB ones would bend data.
    let format = match sources.iter().filter(|(texture, _)| texture.format().is_srgb()).count() {
        0 => TextureFormat::Rgba8Unorm,
        colors if colors == sources.len() => TextureFormat::Rgba8UnormSrgb,
        _ => TextureFormat::Rgba16Float,
    };
    let array = Texture::array_target(gpu, "stacked images", size, layers, levels, format);
    let mut recorder = Recorder::untimed(gpu);
    for (layer, &(source, sampler)) in (0..).zip(sources) {
        let sampler = create_sampler(gpu, sampler, 1);
        for level in 0..levels {
            blit::resample(&mut recorder, "stack", source, &sampler, &array.slice(layer, level));
        }
    }
    recorder.submit();
    array
}

pub fn create_sampler(gpu: &Gpu, sampler: Sampler, anisotropy: u16) -> wgpu::Sampler {
    let filter = |filter| if filter == Filter::Linear { FilterMode::Linear } else { FilterMode::Nearest };
    let [address_mode_u, address_mode_v] = sampler.wrap.map(|wrap| match wrap {
        Wrap::Repeat => AddressMode::Repeat,
        Wrap::Mirror => AddressMode::MirrorRepeat,
        Wrap::Clamp => AddressMode::ClampToEdge,
    });
    let is_trilinear = Sampler { wrap: sampler.wrap, ..Sampler::default() } == sampler;
    gpu.device.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u,
        address_mode_v,
        mag_filter: filter(sampler.magnify),
        min_filter: filter(sampler.minify),
        mipmap_filter: if sampler.mipmaps == Some(Filter::Linear) {
            MipmapFilterMode::Linear
        } else {
            MipmapFilterMode::Nearest
        },
        // Vulkan's recipe for no mipmaps: a clamp at 0 would also turn minification into magnification.
        lod_max_clamp: if sampler.mipmaps.is_some() { 32.0 } else { 0.25 },
        anisotropy_clamp: if is_trilinear { anisotropy } else { 1 },
        ..Default::default()
    })
}
