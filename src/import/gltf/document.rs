//! A file's JSON and the bytes of its buffer views.

use std::{borrow::Cow, path::Path};

use anyhow::{Context, Result, anyhow, ensure};
use rayon::prelude::*;

use super::{
    archive::Archive,
    meshopt,
    place::{Place, each, lookup, span},
    schema::{Buffer, BufferView, Root},
    uri::Resolver,
    wrong_version,
};
use crate::import::{Access, budget::Budget, read_file, text::decode_lossily};

pub struct Document {
    pub json: Root,
    pub access: Access,
    pub resolver: Resolver,
    pub budget: Budget,
    buffers: Vec<Vec<u8>>,
    /// For each buffer view, its bytes if they were compressed.
    decompressed: Vec<Option<Vec<u8>>>,
}

impl Document {
    pub fn open(path: &Path, access: &Access) -> Result<Self> {
        let (bytes, budget) = (read_file(path)?, Budget::default());
        budget.earn(bytes.len() as u64);
        let (bytes, resolver) = if Archive::is_one(&bytes) {
            let archive = Archive::open(bytes)?;
            (archive.read_model(&budget)?, Resolver::Archive(archive))
        } else {
            (bytes, Resolver::beside(path, access)?)
        };
        ensure!(!bytes.is_empty(), "the file is empty");
        let (json, mut binary_chunk) = if bytes.starts_with(b"glTF") {
            let glb = split_glb(&bytes)?;
            (parse(&glb.json)?, glb.bin.map(Cow::into_owned))
        } else {
            (parse(&bytes)?, None)
        };
        drop(bytes);
        super::check_requirements(&json)?;

        let images = json.images.iter().filter_map(|image| image.uri.as_ref());
        budget.earn(resolver.bytes_of_files(json.buffers.iter().filter_map(|it| it.uri.as_ref()).chain(images)));
        let mut is_read = vec![false; json.buffers.len()];
        for buffer in json.buffer_views.iter().map(|view| meshopt::of(view).map_or(view.buffer, |it| it.buffer)) {
            is_read.get_mut(buffer).into_iter().for_each(|is_read| *is_read = true);
        }
        let mut is_read = is_read.into_iter();
        let load = |buffer: &Buffer| {
            // Such as the stand-in for what meshopt has compressed.
            if is_read.next() == Some(false) {
                return Ok(Vec::new());
            }
            let data = match &buffer.uri {
                Some(uri) => resolver.read(uri, &budget).at("uri")?,
                None => binary_chunk.take().context("it has no URI, and the file no binary chunk for it")?,
            };
            let (found, declared) = (data.len() as u64, buffer.byte_length);
            ensure!(found >= declared, "it is truncated: {found} of its {declared} bytes are there");
            budget.spend(found, 1).map(|()| data)
        };
        let buffers = each(&json.buffers, "buffers", load)?;
        let decompress = |(index, view): (usize, &BufferView)| {
            let decode = |it: &super::schema::Meshopt| {
                meshopt::decode(it, slice(&buffers, it.buffer, it.byte_offset, it.byte_length)?, &budget)
            };
            meshopt::of(view).map(decode).transpose().in_entry("bufferViews", index)
        };
        let decompressed = json.buffer_views.par_iter().enumerate().map(decompress).collect::<Result<_>>()?;
        Ok(Self { json, access: access.clone(), resolver, budget, buffers, decompressed })
    }

    /// A buffer view's bytes and stride.
    pub fn view(&self, index: usize) -> Result<(&[u8], Option<usize>)> {
        let view = lookup(&self.json.buffer_views, index, "bufferViews")?;
        let plain =
            || slice(&self.buffers, view.buffer, view.byte_offset, view.byte_length).in_referred("bufferViews", index);
        let bytes = self.decompressed[index].as_deref().map_or_else(plain, Ok)?;
        Ok((bytes, Some(view.byte_stride).filter(|&stride| stride > 0)))
    }
}

fn slice(buffers: &[Vec<u8>], buffer: usize, offset: u64, length: u64) -> Result<&[u8]> {
    span(lookup(buffers, buffer, "buffers")?, offset, length)
        .with_context(|| format!("it runs past the end of buffers[{buffer}]"))
}

fn split_glb(bytes: &[u8]) -> Result<gltf::Glb<'_>> {
    const HEADER_BYTES: usize = 12;
    let header = bytes.first_chunk::<HEADER_BYTES>().context("the file is truncated within its header")?;
    if header[4..8] == 1u32.to_le_bytes() {
        return Err(wrong_version("1.0"));
    }
    let declared = u32::from_le_bytes([header[8], header[9], header[10], header[11]]) as usize;
    ensure!(declared >= HEADER_BYTES, "its header gives a length of {declared} bytes");
    ensure!(declared <= bytes.len(), "the file is truncated: {} of its {declared} bytes are there", bytes.len());
    gltf::Glb::from_slice(&bytes[..declared]).map_err(|error| anyhow!("it is not a valid GLB file: {error}"))
}

fn parse(text: &[u8]) -> Result<Root> {
    let text = decode_lossily(text);
    serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(&text)).map_err(|error| {
        if let Some(version) = earlier_version(&text) {
            return wrong_version(&version);
        }
        let problem = if error.inner().is_eof() { "the file is truncated" } else { "it is not valid glTF" };
        anyhow!("{problem}: {error}")
    })
}

/// Before 2.0, glTF had objects where it now has arrays, so such a file does not parse as far as its version.
fn earlier_version(text: &str) -> Option<String> {
    let json: serde_json::Value = serde_json::from_str(text).ok()?;
    let version = &json["asset"]["version"];
    let number = version.as_f64().or_else(|| version.as_str()?.get(..1)?.parse().ok());
    let is_earlier = number.map_or(json["meshes"].is_object(), |number| number < 2.0);
    is_earlier.then(|| version.as_str().unwrap_or("1.0").to_owned())
}
