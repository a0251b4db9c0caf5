//! Materials, their samplers, and the images that they use.

use std::{borrow::Cow, collections::HashMap};

use anyhow::{Context, Result, bail};
use glam::{Vec3, Vec4};
use gltf::json::{
    self,
    material::AlphaMode,
    texture::{MagFilter, MinFilter, WrappingMode},
};
use rayon::prelude::*;

use super::{
    document::{Document, each, finite, lookup, valid},
    uri,
};
use crate::{
    import::image::decode_texture,
    scene::{
        Scene,
        material::{Alpha, Encoding, Filter, Image, Material, Sampler, Slot, Texture, Wrap},
    },
};

/// The images that the materials refer to, not yet decoded. One used as both colour and data counts twice.
#[derive(Default)]
pub struct WantedImages {
    sources: Vec<(usize, Encoding)>,
    places: HashMap<(usize, Encoding), usize>,
}

impl WantedImages {
    fn want(&mut self, source: usize, encoding: Encoding) -> usize {
        *self.places.entry((source, encoding)).or_insert_with(|| {
            self.sources.push((source, encoding));
            self.sources.len() - 1
        })
    }

    pub fn decode(&self, document: &Document) -> Result<Vec<Image>> {
        let decode = |&(source, encoding): &(usize, Encoding)| {
            let image = lookup(&document.json.images, source, "image")?;
            let file = image.uri.as_ref().filter(|uri| !uri.starts_with("data:"));
            let label = || file.map_or(format!("image {source}"), |file| format!("image {source} ({file})"));
            image_bytes(document, image).and_then(|bytes| decode_texture(&bytes, encoding)).with_context(label)
        };
        self.sources.par_iter().with_max_len(1).map(decode).collect()
    }
}

fn image_bytes<'a>(document: &'a Document, image: &json::Image) -> Result<Cow<'a, [u8]>> {
    match (&image.uri, image.buffer_view) {
        (_, Some(view)) => Ok(document.view(view)?.0.into()),
        (Some(uri), None) => Ok(uri::read(uri, &document.folder)?.into()),
        (None, None) => bail!("it has neither a URI nor a buffer view"),
    }
}

/// Adds the file's materials, in order.
pub fn import(document: &Document, scene: &mut Scene) -> Result<WantedImages> {
    let mut images = WantedImages::default();
    let convert = |json: &json::Material| material(document, json, &mut images, &mut scene.warnings);
    scene.materials = each(&document.json.materials, "material", convert)?;
    Ok(images)
}

fn material(
    document: &Document,
    json: &json::Material,
    images: &mut WantedImages,
    warnings: &mut Vec<String>,
) -> Result<Material> {
    let pbr = &json.pbr_metallic_roughness;
    let strength = json.extensions.as_ref().and_then(|extensions| extensions.emissive_strength.as_ref());
    let mut material = Material {
        name: json.name.clone().unwrap_or_default(),
        base_color: Vec4::from(pbr.base_color_factor.0).saturate(),
        metallic: pbr.metallic_factor.0.clamp(0.0, 1.0),
        roughness: pbr.roughness_factor.0.clamp(0.0, 1.0),
        emission: (Vec3::from(json.emissive_factor.0) * strength.map_or(1.0, |it| it.emissive_strength.0))
            .max(Vec3::ZERO),
        normal_scale: json.normal_texture.as_ref().map_or(1.0, |texture| texture.scale),
        occlusion_strength: json.occlusion_texture.as_ref().map_or(1.0, |texture| texture.strength.0.clamp(0.0, 1.0)),
        alpha: match valid(json.alpha_mode, "alpha mode")? {
            AlphaMode::Opaque => Alpha::Opaque,
            AlphaMode::Mask => Alpha::Mask { cutoff: json.alpha_cutoff.map_or(0.5, |cutoff| cutoff.0) },
            AlphaMode::Blend => Alpha::Blend,
        },
        double_sided: json.double_sided,
        textures: [None; _],
    };
    finite(material.emission.extend(material.normal_scale).to_array(), "factors")?;

    for slot in Slot::ALL {
        let info = |info: &Option<json::texture::Info>| info.as_ref().map(|info| (info.index, info.tex_coord));
        let reference = match slot {
            Slot::BaseColor => info(&pbr.base_color_texture),
            Slot::MetallicRoughness => info(&pbr.metallic_roughness_texture),
            Slot::Normal => json.normal_texture.as_ref().map(|info| (info.index, info.tex_coord)),
            Slot::Occlusion => json.occlusion_texture.as_ref().map(|info| (info.index, info.tex_coord)),
            Slot::Emission => info(&json.emissive_texture),
        };
        let Some((index, uv_set)) = reference else { continue };
        let texture = lookup(&document.json.textures, index.value(), "texture")?;
        // The schema marks a texture with no source by this index.
        if texture.source.value() == u32::MAX as usize || uv_set > 1 {
            warnings.push("textures with no source, or on a third coordinate set, are left out".to_owned());
            continue;
        }
        let sampler = match texture.sampler {
            Some(index) => sampler(lookup(&document.json.samplers, index.value(), "sampler")?)
                .with_context(|| format!("sampler {index}"))?,
            None => Sampler::default(),
        };
        let image = images.want(texture.source.value(), slot.encoding());
        material.textures[slot as usize] = Some(Texture { image, sampler, uv_set: uv_set as usize });
    }
    Ok(material)
}

fn sampler(json: &json::texture::Sampler) -> Result<Sampler> {
    use Filter::{Linear, Nearest};
    let magnify = match json.mag_filter.map(|filter| valid(filter, "magFilter")).transpose()? {
        Some(MagFilter::Nearest) => Nearest,
        Some(MagFilter::Linear) | None => Linear,
    };
    let (minify, mipmaps) = match json.min_filter.map(|filter| valid(filter, "minFilter")).transpose()? {
        Some(MinFilter::Nearest) => (Nearest, None),
        Some(MinFilter::Linear) => (Linear, None),
        Some(MinFilter::NearestMipmapNearest) => (Nearest, Some(Nearest)),
        Some(MinFilter::LinearMipmapNearest) => (Linear, Some(Nearest)),
        Some(MinFilter::NearestMipmapLinear) => (Nearest, Some(Linear)),
        Some(MinFilter::LinearMipmapLinear) | None => (Linear, Some(Linear)),
    };
    let wrap = |mode| {
        valid(mode, "wrapping mode").map(|mode| match mode {
            WrappingMode::Repeat => Wrap::Repeat,
            WrappingMode::MirroredRepeat => Wrap::Mirror,
            WrappingMode::ClampToEdge => Wrap::Clamp,
        })
    };
    Ok(Sampler { magnify, minify, mipmaps, wrap: [wrap(json.wrap_s)?, wrap(json.wrap_t)?] })
}
