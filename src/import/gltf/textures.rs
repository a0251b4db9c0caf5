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
    material::texture_references,
    place::{Place, finite, lookup, valid},
    schema::TextureReference,
};
use crate::{
    import::image::{Role, decode_texture, placeholder},
    scene::{
        material::Material,
        texture::{Filter, Image, Sampler, Texture, UvTransform, Wrap},
    },
};

/// One of the file's images, as it is to be decoded. One used as both colour and data is wanted twice.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Wanted {
    source: usize,
    role: Role,
}

#[derive(Default)]
pub struct WantedImages {
    list: Vec<Wanted>,
    places: HashMap<Wanted, usize>,
}

impl WantedImages {
    pub fn give_textures(
        &mut self,
        document: &Document,
        json: &Value,
        material: &mut Material,
        hides_clear_texels: bool,
    ) -> Result<()> {
        for (slot, reference, place) in texture_references(json) {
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
        let read_sampler =
            |index| sampler(lookup(&document.json.samplers, index, "samplers")?).in_referred("samplers", index);
        let sampler = json.sampler.map_or(Ok(Sampler::default()), read_sampler).in_referred("textures", index)?;

        let wanted = Wanted { source, role };
        let image = *self.places.entry(wanted).or_insert(self.list.len());
        self.list.extend((image == self.list.len()).then_some(wanted));
        let moved = reference.extensions.transform;
        let transform = moved.as_ref().map(|it| UvTransform {
            offset: it.offset.into(),
            rotation: it.rotation,
            scale: it.scale.map_or(Vec2::ONE, Vec2::from),
        });
        finite(transform.iter().flat_map(|it| it.matrix().to_cols_array())).at("extensions.KHR_texture_transform")?;
        Ok(Some(Texture {
            image,
            sampler,
            uv_set: moved.and_then(|it| it.tex_coord).unwrap_or(reference.tex_coord),
            transform,
        }))
    }

    /// If someone is watching, a failure gives a placeholder and a warning.
    pub fn decode(&self, document: &Document) -> Result<(Vec<Image>, Vec<Option<String>>)> {
        let decode = |&Wanted { source, role }: &Wanted| {
            let json = &document.json.images[source];
            let file = json.uri.as_ref().filter(|uri| !uri.starts_with("data:"));
            let name = file.map_or(format!("images[{source}]"), |file| format!("images[{source}] ({file})"));
            match image_bytes(document, json)
                .and_then(|bytes| decode_texture(&bytes, role, &document.budget))
                .and_then(|image| document.access.hand_over(image))
                .at(&name)
            {
                Ok(image) => Ok((Image { name, ..image }, None)),
                Err(error) if document.access.is_attended => {
                    Ok((placeholder(role), Some(format!("A placeholder stands in for {error}"))))
                }
                Err(error) => Err(error),
            }
        };
        document.access.expect_steps(self.list.len());
        self.list.par_iter().with_max_len(1).map(|it| document.access.step(|| decode(it))).collect()
    }
}

fn image_bytes<'a>(document: &'a Document, image: &json::Image) -> Result<Cow<'a, [u8]>> {
    match (&image.uri, image.buffer_view) {
        (_, Some(view)) => Ok(document.view(view.value())?.0.into()),
        (Some(uri), None) => Ok(document.resolver.read(uri, &document.budget)?.into()),
        (None, None) => bail!("it has neither a URI nor a buffer view"),
    }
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
    let wrap = |mode, key| {
        valid(mode, key).map(|mode| match mode {
            WrappingMode::Repeat => Wrap::Repeat,
            WrappingMode::MirroredRepeat => Wrap::Mirror,
            WrappingMode::ClampToEdge => Wrap::Clamp,
        })
    };
    Ok(Sampler { magnify, minify, mipmaps, wrap: [wrap(json.wrap_s, "wrapS")?, wrap(json.wrap_t, "wrapT")?] })
}
