//! Materials' textures, their samplers, and the images that they use.

use std::{borrow::Cow, collections::HashMap};

use anyhow::{Result, bail};
use glam::Vec2;
use gltf::json::{
    self,
    texture::{MagFilter, MinFilter, WrappingMode},
};
use rayon::prelude::*;
use serde::Deserialize;
use serde_json::Value;

use super::{
    document::Document,
    material::{Property, texture_references},
    place::{Place, finite, lookup, valid},
    schema::{TextureReference, TextureTransform},
};
use crate::{
    import::image::{Role, decode_texture, placeholder},
    scene::{
        material::Material,
        texture::{Filter, Image, Sampler, Texture, UvTransform, Wrap},
    },
};

/// One of the file's images, as it is to be decoded. One used as both colour and data is requested twice.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct ImageRequest {
    /// An index into the file's images.
    source: usize,
    role: Role,
}

/// The images that the materials need, gathered first so that they can be decoded in parallel.
#[derive(Default)]
pub struct ImageRequests {
    /// In the order that the scene's images will have.
    list: Vec<ImageRequest>,
    /// Where each is in `list`.
    indices: HashMap<ImageRequest, usize>,
}

pub struct DecodedImage {
    pub image: Image,
    /// Why the image is a placeholder, if it is one.
    pub warning: Option<String>,
}

impl ImageRequests {
    /// Fills the material's texture slots, and requests their images.
    pub fn assign_textures(
        &mut self,
        document: &Document,
        json: &Value,
        material: &mut Material,
        hides_clear_texels: bool,
    ) -> Result<()> {
        for Property { meaning: slot, value: reference, place } in texture_references(json) {
            let role = Role::of(slot, hides_clear_texels);
            material.textures[slot as usize] = self.texture(document, reference, role).at(place)?;
        }
        Ok(())
    }

    /// `None` for one with no image, which glTF allows.
    fn texture(&mut self, document: &Document, reference: &Value, role: Role) -> Result<Option<Texture>> {
        let reference = TextureReference::deserialize(reference)?;
        let Some(index) = reference.index else { bail!("it has no index") };
        let json = lookup(&document.json.textures, index, "textures")?;
        let Some(source) = json.extensions.basisu.source.or(json.extensions.webp.source).or(json.source) else {
            return Ok(None);
        };
        lookup(&document.json.images, source, "images").in_referred("textures", index)?;
        let sampler = match json.sampler {
            Some(sampler_index) => read_sampler(document, sampler_index).in_referred("textures", index)?,
            None => Sampler::default(),
        };

        let image = self.request(ImageRequest { source, role });
        let mut texture = Texture { image, sampler, uv_set: reference.tex_coord, transform: None };
        if let Some(extension) = &reference.extensions.transform {
            texture.transform = Some(uv_transform(extension).at("extensions.KHR_texture_transform")?);
            texture.uv_set = extension.tex_coord.unwrap_or(reference.tex_coord);
        }
        Ok(Some(texture))
    }

    /// Returns the index that the image will have in the scene.
    fn request(&mut self, request: ImageRequest) -> usize {
        let index = *self.indices.entry(request).or_insert(self.list.len());
        if index == self.list.len() {
            self.list.push(request);
        }
        index
    }

    pub fn decode(&self, document: &Document) -> Result<Vec<DecodedImage>> {
        document.access.expect_steps(self.list.len());
        // Images differ widely in cost, so each is a task of its own.
        self.list
            .par_iter()
            .with_max_len(1)
            .map(|&request| document.access.step(|| decode_or_placeholder(document, request)))
            .collect()
    }
}

/// If someone is watching, a failure gives a placeholder and a warning.
fn decode_or_placeholder(document: &Document, request: ImageRequest) -> Result<DecodedImage> {
    let ImageRequest { source, role } = request;
    let json = &document.json.images[source];
    let name = match &json.uri {
        Some(file) if !file.starts_with("data:") => format!("images[{source}] ({file})"),
        _ => format!("images[{source}]"),
    };
    let decoded = image_bytes(document, json)
        .and_then(|bytes| decode_texture(&bytes, role, &document.budget))
        .and_then(|image| document.access.hand_over(image))
        .at(&name);
    match decoded {
        Ok(image) => Ok(DecodedImage { image: Image { name, ..image }, warning: None }),
        Err(error) if document.access.is_attended => {
            let warning = Some(format!("A placeholder stands in for {error}"));
            Ok(DecodedImage { image: placeholder(role), warning })
        }
        Err(error) => Err(error),
    }
}

fn image_bytes<'a>(document: &'a Document, image: &json::Image) -> Result<Cow<'a, [u8]>> {
    match (&image.uri, image.buffer_view) {
        (_, Some(view)) => Ok(document.view(view.value())?.bytes.into()),
        (Some(uri), None) => Ok(document.resolver.read(uri, &document.budget)?.into()),
        (None, None) => bail!("it has neither a URI nor a buffer view"),
    }
}

fn uv_transform(json: &TextureTransform) -> Result<UvTransform> {
    let scale = json.scale.map_or(Vec2::ONE, Vec2::from);
    let transform = UvTransform { offset: json.offset.into(), rotation: json.rotation, scale };
    finite(transform.matrix().to_cols_array())?;
    Ok(transform)
}

fn read_sampler(document: &Document, index: usize) -> Result<Sampler> {
    let json = lookup(&document.json.samplers, index, "samplers")?;
    convert_sampler(json).in_referred("samplers", index)
}

fn convert_sampler(json: &json::texture::Sampler) -> Result<Sampler> {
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
    let wrap = |mode, key| {
        valid(mode, key).map(|mode| match mode {
            WrappingMode::Repeat => Wrap::Repeat,
            WrappingMode::MirroredRepeat => Wrap::Mirror,
            WrappingMode::ClampToEdge => Wrap::Clamp,
        })
    };
    Ok(Sampler { magnify, minify, mipmaps, wrap: [wrap(json.wrap_s, "wrapS")?, wrap(json.wrap_t, "wrapT")?] })
}
