//! A file's JSON and buffers, and checked ways into them.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use gltf::json::{self, Index, validation::Checked};
use serde::Deserialize;

use super::{animation::AnimationJson, uri};
use crate::import::read_file;

/// The root object. `gltf`'s own cannot parse a scene with no nodes, or a channel with no node.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a glTF document")]
pub struct Json {
    pub asset: json::Asset,
    pub scene: Option<Index<SceneJson>>,
    #[serde(default)]
    pub accessors: Vec<json::Accessor>,
    #[serde(default)]
    pub animations: Vec<AnimationJson>,
    #[serde(default)]
    pub buffers: Vec<json::Buffer>,
    #[serde(default)]
    pub buffer_views: Vec<json::buffer::View>,
    #[serde(default)]
    pub cameras: Vec<json::Camera>,
    #[serde(default)]
    pub extensions: json::extensions::Root,
    #[serde(default)]
    pub extensions_required: Vec<String>,
    #[serde(default)]
    pub extensions_used: Vec<String>,
    #[serde(default)]
    pub images: Vec<json::Image>,
    #[serde(default)]
    pub materials: Vec<json::Material>,
    #[serde(default)]
    pub meshes: Vec<json::Mesh>,
    #[serde(default)]
    pub nodes: Vec<json::Node>,
    #[serde(default)]
    pub samplers: Vec<json::texture::Sampler>,
    #[serde(default)]
    pub scenes: Vec<SceneJson>,
    #[serde(default)]
    pub textures: Vec<json::Texture>,
}

#[derive(Deserialize)]
pub struct SceneJson {
    #[serde(default)]
    pub nodes: Vec<Index<json::Node>>,
}

pub struct Document {
    pub json: Json,
    pub folder: PathBuf,
    buffers: Vec<Vec<u8>>,
}

impl Document {
    pub fn open(path: &Path) -> Result<Self> {
        let bytes = read_file(path)?;
        ensure!(!bytes.is_empty(), "the file is empty");
        let (json, mut binary_chunk) = if bytes.starts_with(b"glTF") {
            let glb = split_glb(&bytes)?;
            (parse(&glb.json)?, glb.bin.map(|chunk| chunk.into_owned()))
        } else {
            (parse(&bytes)?, None)
        };
        drop(bytes);
        super::check_requirements(&json)?;

        let folder = path.parent().unwrap_or(Path::new("")).to_owned();
        let mut load = |buffer: &json::Buffer| {
            let data = match &buffer.uri {
                Some(uri) => uri::read(uri, &folder)?,
                None => binary_chunk.take().context("it has no URI, and the file no binary chunk for it")?,
            };
            let (found, declared) = (data.len() as u64, buffer.byte_length.0);
            ensure!(found >= declared, "it is truncated: {found} of its {declared} bytes are there");
            Ok(data)
        };
        let buffers = each(&json.buffers, "buffer", &mut load)?;
        Ok(Self { json, folder, buffers })
    }

    /// A buffer view's bytes and stride.
    pub fn view(&self, index: Index<json::buffer::View>) -> Result<(&[u8], Option<usize>)> {
        let view = lookup(&self.json.buffer_views, index.value(), "buffer view")?;
        let buffer = lookup(&self.buffers, view.buffer.value(), "buffer")?;
        let bytes = span(buffer, view.byte_offset.map_or(0, |offset| offset.0), view.byte_length.0)
            .with_context(|| format!("buffer view {index} runs past the end of buffer {}", view.buffer))?;
        Ok((bytes, view.byte_stride.map(|stride| stride.0).filter(|&stride| stride > 0)))
    }
}

fn split_glb(bytes: &[u8]) -> Result<gltf::Glb<'_>> {
    const HEADER_BYTES: usize = 12;
    let header = bytes.first_chunk::<HEADER_BYTES>().context("the file is truncated within its header")?;
    let declared = u32::from_le_bytes([header[8], header[9], header[10], header[11]]) as usize;
    ensure!(declared >= HEADER_BYTES, "its header gives a length of {declared} bytes");
    ensure!(declared <= bytes.len(), "the file is truncated: {} of its {declared} bytes are there", bytes.len());
    gltf::Glb::from_slice(&bytes[..declared]).map_err(|error| anyhow::anyhow!("it is not a valid GLB file: {error}"))
}

fn parse(text: &[u8]) -> Result<Json> {
    serde_json::from_slice(text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text)).map_err(|error| {
        let problem = if error.is_eof() { "the file is truncated" } else { "it is not valid glTF" };
        anyhow::Error::new(error).context(problem)
    })
}

pub fn span(bytes: &[u8], offset: u64, length: u64) -> Option<&[u8]> {
    bytes.get(usize::try_from(offset).ok()?..)?.get(..usize::try_from(length).ok()?)
}

pub fn lookup<'a, T>(list: &'a [T], index: usize, kind: &str) -> Result<&'a T> {
    list.get(index).with_context(|| format!("{kind} {index} does not exist; the file has {}", list.len()))
}

/// Converts each entry of a list. An error names the entry.
pub fn each<T, U>(list: &[T], kind: &str, mut convert: impl FnMut(&T) -> Result<U>) -> Result<Vec<U>> {
    list.iter().enumerate().map(|(index, item)| convert(item).with_context(|| format!("{kind} {index}"))).collect()
}

pub fn valid<T: Copy>(value: Checked<T>, property: &str) -> Result<T> {
    match value {
        Checked::Valid(value) => Ok(value),
        Checked::Invalid => bail!("its {property} is not one that glTF defines"),
    }
}

/// JSON numbers beyond the range of `f32` parse as infinite.
pub fn finite(numbers: impl IntoIterator<Item = f32>, what: &str) -> Result<()> {
    ensure!(numbers.into_iter().all(f32::is_finite), "a number in its {what} is not finite");
    Ok(())
}
