//! A file's JSON and the bytes of its buffer views.

use std::{borrow::Cow, path::Path};

use anyhow::{Context, Result, anyhow, ensure};
use rayon::prelude::*;

use super::{
    archive::Archive,
    meshopt,
    place::{Place, lookup, span},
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
    /// For each buffer, its bytes. Empty if no buffer view reads it.
    buffers: Vec<Vec<u8>>,
    /// For each buffer view, its bytes if they were compressed.
    decompressed: Vec<Option<Vec<u8>>>,
}

pub struct ViewData<'a> {
    pub bytes: &'a [u8],
    /// Bytes from one element to the next. `None` if they are tightly packed.
    pub stride: Option<usize>,
}

impl Document {
    pub fn open(path: &Path, access: &Access) -> Result<Self> {
        let bytes = read_file(path)?;
        let budget = Budget::default();
        budget.earn(bytes.len() as u64);
        let (bytes, resolver) = if Archive::is_zip(&bytes) {
            let archive = Archive::open(bytes)?;
            (archive.read_model(&budget)?, Resolver::Archive(archive))
        } else {
            (bytes, Resolver::beside(path, access)?)
        };
        ensure!(!bytes.is_empty(), "the file is empty");
        let (json, binary_chunk) = if bytes.starts_with(b"glTF") {
            let glb = split_glb(&bytes)?;
            (parse(&glb.json)?, glb.bin.map(Cow::into_owned))
        } else {
            (parse(&bytes)?, None)
        };
        drop(bytes);
        super::check_requirements(&json)?;

        let buffer_uris = json.buffers.iter().filter_map(|buffer| buffer.uri.as_ref());
        let image_uris = json.images.iter().filter_map(|image| image.uri.as_ref());
        budget.earn(resolver.bytes_of_files(buffer_uris.chain(image_uris)));
        let buffers = load_buffers(&json, binary_chunk, &resolver, &budget)?;
        let decompressed = json
            .buffer_views
            .par_iter()
            .enumerate()
            .map(|(index, view)| decompress(view, &buffers, &budget).in_entry("bufferViews", index))
            .collect::<Result<_>>()?;
        Ok(Self { json, access: access.clone(), resolver, budget, buffers, decompressed })
    }

    pub fn view(&self, index: usize) -> Result<ViewData<'_>> {
        let view = lookup(&self.json.buffer_views, index, "bufferViews")?;
        let bytes = match &self.decompressed[index] {
            Some(bytes) => bytes.as_slice(),
            None => slice(&self.buffers, view.buffer, view.byte_offset, view.byte_length)
                .in_referred("bufferViews", index)?,
        };
        let stride = if view.byte_stride > 0 { Some(view.byte_stride) } else { None };
        Ok(ViewData { bytes, stride })
    }
}

/// A buffer that no view reads is left empty: the fallback for what meshopt has compressed may not even exist.
fn load_buffers(
    json: &Root,
    mut binary_chunk: Option<Vec<u8>>,
    resolver: &Resolver,
    budget: &Budget,
) -> Result<Vec<Vec<u8>>> {
    let mut is_used = vec![false; json.buffers.len()];
    for view in &json.buffer_views {
        let buffer = meshopt::of(view).map_or(view.buffer, |compressed| compressed.buffer);
        if buffer < is_used.len() {
            is_used[buffer] = true;
        }
    }
    let mut buffers = vec![Vec::new(); json.buffers.len()];
    for (index, buffer) in json.buffers.iter().enumerate() {
        if is_used[index] {
            buffers[index] = load_buffer(buffer, &mut binary_chunk, resolver, budget).in_entry("buffers", index)?;
        }
    }
    Ok(buffers)
}

/// The first buffer with no URI takes the GLB file's binary chunk.
fn load_buffer(
    buffer: &Buffer,
    binary_chunk: &mut Option<Vec<u8>>,
    resolver: &Resolver,
    budget: &Budget,
) -> Result<Vec<u8>> {
    let data = match &buffer.uri {
        Some(uri) => resolver.read(uri, budget).at("uri")?,
        None => binary_chunk.take().context("it has no URI, and the file no binary chunk for it")?,
    };
    let found = data.len() as u64;
    let declared = buffer.byte_length;
    ensure!(found >= declared, "it is truncated: {found} of its {declared} bytes are there");
    budget.spend(found, 1)?;
    Ok(data)
}

/// `None` for a view that is not compressed.
fn decompress(view: &BufferView, buffers: &[Vec<u8>], budget: &Budget) -> Result<Option<Vec<u8>>> {
    let Some(compressed) = meshopt::of(view) else { return Ok(None) };
    let encoded = slice(buffers, compressed.buffer, compressed.byte_offset, compressed.byte_length)?;
    meshopt::decode(compressed, encoded, budget).map(Some)
}

fn slice(buffers: &[Vec<u8>], buffer: usize, offset: u64, length: u64) -> Result<&[u8]> {
    span(lookup(buffers, buffer, "buffers")?, offset, length)
        .with_context(|| format!("it runs past the end of buffers[{buffer}]"))
}

fn split_glb(bytes: &[u8]) -> Result<gltf::Glb<'_>> {
    /// Three words: magic, version and length.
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
    let is_earlier = match number {
        Some(number) => number < 2.0,
        None => json["meshes"].is_object(),
    };
    if is_earlier { Some(version.as_str().unwrap_or("1.0").to_owned()) } else { None }
}
