//! The files that a scene names, so that no output takes the place of one.
//!
//! Text is searched here, not parsed: a scene that is cut short, mistyped or of another version will be refused, and
//! must still keep its textures.

use std::{
    collections::BTreeSet,
    fs::File,
    io::Read,
    path::{Path, PathBuf},
};

use super::{
    gltf::spellings_of, has_extension, is_built_in, is_scene_file, locate::ignoring_case, panorama::face_files,
    read_file, scene_file::with_forward_slashes, text::decode_lossily,
};
use crate::scene::settings::Environment;

/// With the scene's own file.
pub fn files_named_by(scene: &Path) -> Vec<PathBuf> {
    if is_built_in(scene) {
        return Vec::new();
    }
    let mut files = if is_scene_file(scene) { named_by_scene_file(scene) } else { named_by_model(scene) };
    files.push(scene.to_owned());
    files
}

pub fn files_of_environment(environment: &Environment) -> Vec<PathBuf> {
    match environment {
        Environment::File(folder) if folder.is_dir() => face_files(folder).unwrap_or_default(),
        Environment::File(file) => vec![file.clone()],
        _ => Vec::new(),
    }
}

/// Any quoted text in it may be a file's name.
fn named_by_scene_file(scene: &Path) -> Vec<PathBuf> {
    let text = with_forward_slashes(&decode_lossily(&read_file(scene).unwrap_or_default())).replace('\\', "/");
    let quoted = ['"', '\''].into_iter().flat_map(|quote| text.split(quote)).filter(|piece| !piece.contains('\n'));
    let mut files = Vec::new();
    for name in quoted.collect::<BTreeSet<_>>() {
        let exact = folder_of(scene).join(name);
        if exact.is_dir() {
            files.extend(files_of_environment(&Environment::File(exact)));
        } else if exact.exists() || name.contains('.') {
            let file = ignoring_case(folder_of(scene), name);
            files.extend(named_by_model(&file));
            files.push(file);
        }
    }
    files
}

/// The value of each `"uri"` key, in each of its spellings.
fn named_by_model(model: &Path) -> Vec<PathBuf> {
    let json = json_of(model).unwrap_or_default();
    let mut files = Vec::new();
    for after_key in decode_lossily(&json).split("\"uri\"").skip(1) {
        let value = after_key.trim_start().trim_start_matches(':').trim_start();
        if value.starts_with("\"data:") {
            continue;
        }
        // A streaming parser reads the one string, with its escapes, and ignores what follows.
        if let Some(Ok(uri)) = serde_json::Deserializer::from_str(value).into_iter::<String>().next() {
            files.extend(spellings_of(&uri).map(|name| ignoring_case(folder_of(model), &name)));
        }
    }
    files
}

/// Without a GLB file's binary chunk, which may be gigabytes. `None` for any other kind of file.
fn json_of(model: &Path) -> Option<Vec<u8>> {
    if !model.is_file() {
        return None;
    }
    let mut file = File::open(model).ok()?;
    // A GLB file begins with five words: magic, version, file length, and the JSON chunk's length and type.
    let mut header = [0u8; 20];
    file.read_exact(&mut header).ok()?;
    if header.starts_with(b"glTF") {
        let json_length = u32::from_le_bytes([header[12], header[13], header[14], header[15]]);
        let mut json = Vec::new();
        file.take(json_length.into()).read_to_end(&mut json).ok()?;
        return Some(json);
    }
    let is_json = decode_lossily(&header).trim_start().starts_with('{') || has_extension(model, &["gltf"]);
    if is_json { read_file(model).ok() } else { None }
}

fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(Path::new(""))
}
