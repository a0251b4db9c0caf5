//! Small glTF files, written by the tests.

use std::path::{Path, PathBuf};

use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::{Value, json};

pub fn data_uri(bytes: &[u8]) -> String {
    format!("data:application/octet-stream;base64,{}", BASE64_STANDARD.encode(bytes))
}

pub fn png(width: u32, texels: &[[u8; 4]]) -> Vec<u8> {
    let image = image::RgbaImage::from_raw(width, texels.len() as u32 / width, texels.concat()).unwrap();
    encode(&image.into(), image::ImageFormat::Png)
}

pub fn encode(image: &image::DynamicImage, format: image::ImageFormat) -> Vec<u8> {
    let mut encoded = std::io::Cursor::new(Vec::new());
    image.write_to(&mut encoded, format).unwrap();
    encoded.into_inner()
}

/// A document and its one buffer.
#[derive(Clone)]
pub struct File {
    pub json: Value,
    buffer: Vec<u8>,
}

impl File {
    /// A matt white square from -1 to 1 that faces +Z, with texture coordinates and no normals.
    pub fn square() -> Self {
        let json = json!({
            "asset": {"version": "2.0"},
            "scenes": [{"nodes": [0]}],
            "nodes": [{"mesh": 0}],
            "materials": [{"pbrMetallicRoughness": {"metallicFactor": 0}}],
            "accessors": [],
            "bufferViews": [],
        });
        let mut file = Self { json, buffer: Vec::new() };
        let positions = file.floats(&[[-1.0, 1.0, 0.0], [-1.0, -1.0, 0.0], [1.0, 1.0, 0.0], [1.0, -1.0, 0.0]]);
        let uvs = file.floats(&[[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]]);
        let indices = file.accessor(&[0, 1, 2, 2, 1, 3], json!({"componentType": 5121, "type": "SCALAR", "count": 6}));
        let attributes = json!({"POSITION": positions, "TEXCOORD_0": uvs});
        file.json["meshes"] = json!([{"primitives": [{"attributes": attributes, "indices": indices, "material": 0}]}]);
        file
    }

    /// Squares in a row, each named, with the material "Paint", under a point light on the node "Lamp".
    pub fn lit_squares(names: &[&str]) -> Self {
        let square =
            |(place, name): (usize, &&str)| json!({"name": name, "mesh": 0, "translation": [2.5 * place as f32, 0, 0]});
        let lamp =
            json!({"name": "Lamp", "translation": [1, 1, 2], "extensions": {"KHR_lights_punctual": {"light": 0}}});
        Self::square()
            .with("/nodes", names.iter().enumerate().map(square).chain([lamp]).collect())
            .with("/scenes/0/nodes", (0..=names.len()).collect())
            .with("/materials/0/name", json!("Paint"))
            .with(
                "/extensions",
                json!({"KHR_lights_punctual": {"lights": [{"type": "point", "intensity": 900, "range": 20}]}}),
            )
    }

    /// Adds an accessor, and returns its index.
    pub fn floats<const N: usize>(&mut self, elements: &[[f32; N]]) -> usize {
        let kind = ["SCALAR", "VEC2", "VEC3", "VEC4"][N - 1];
        let accessor = json!({"componentType": 5126, "type": kind, "count": elements.len()});
        self.accessor(bytemuck::cast_slice(elements.as_flattened()), accessor)
    }

    pub fn bytes<const N: usize>(&mut self, elements: &[[u8; N]], normalized: bool) -> usize {
        let kind = ["SCALAR", "VEC2", "VEC3", "VEC4"][N - 1];
        self.accessor(
            elements.as_flattened(),
            json!({"componentType": 5121, "type": kind, "count": elements.len(), "normalized": normalized}),
        )
    }

    /// Adds a buffer view, and returns its index.
    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.buffer.len(), "byteLength": bytes.len()});
        self.buffer.extend(bytes);
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        self.push("bufferViews", view)
    }

    fn accessor(&mut self, bytes: &[u8], mut accessor: Value) -> usize {
        accessor["bufferView"] = self.view(bytes).into();
        self.push("accessors", accessor)
    }

    /// Adds a texture that is not smoothed, and returns a reference to it.
    pub fn texture(&mut self, width: u32, texels: &[[u8; 4]]) -> Value {
        let source = self.push("images", json!({"uri": data_uri(&png(width, texels))}));
        let sampler = self.push("samplers", json!({"magFilter": 9728}));
        json!({"index": self.push("textures", json!({"source": source, "sampler": sampler}))})
    }

    /// Adds to a top-level list, and returns the index.
    pub fn push(&mut self, list: &str, item: Value) -> usize {
        let list = self.json.as_object_mut().unwrap().entry(list).or_insert(json!([])).as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    }

    /// Sets the value at a JSON pointer, whose last key may be new.
    pub fn with(mut self, pointer: &str, value: Value) -> Self {
        let (parent, key) = pointer.rsplit_once('/').unwrap();
        self.json.pointer_mut(parent).unwrap()[key] = value;
        self
    }

    fn text(&self, uri: Option<String>) -> Vec<u8> {
        let mut json = self.json.clone();
        json["buffers"] = json!([{"byteLength": self.buffer.len()}]);
        if let Some(uri) = uri {
            json["buffers"][0]["uri"] = uri.into();
        }
        serde_json::to_vec_pretty(&json).unwrap()
    }

    pub fn embedded(&self) -> Vec<u8> {
        self.text(Some(data_uri(&self.buffer)))
    }

    pub fn binary(&self) -> Vec<u8> {
        let mut text = self.text(None);
        text.resize(text.len().next_multiple_of(4), b' ');
        let length = |bytes: usize| (bytes as u32).to_le_bytes();
        let chunks =
            [&length(text.len())[..], b"JSON", &text, &length(self.buffer.len()), b"BIN\0", &self.buffer].concat();
        [b"glTF", &length(2)[..], &length(12 + chunks.len()), &chunks].concat()
    }

    /// Writes a .gltf file with the buffer beside it.
    pub fn save(&self, folder: &Path) -> PathBuf {
        write(folder, "the data.bin", &self.buffer);
        write(folder, "scene.gltf", &self.text(Some("the%20data.bin".to_owned())))
    }
}

pub fn write(folder: &Path, name: &str, bytes: &[u8]) -> PathBuf {
    let path = folder.join(name);
    std::fs::write(&path, bytes).unwrap();
    path
}

/// A deflated archive of these names and contents.
pub fn zipped(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        std::io::Write::write_all(&mut archive, bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}
