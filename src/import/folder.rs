//! Finding models by their names.

use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

pub const MODEL_EXTENSIONS: &[&str] = &["gltf", "glb", "vrm"];
/// Not looked for in folders, where most archives hold no model.
pub const ARCHIVE_EXTENSION: &str = "zip";
pub const PANORAMA_EXTENSIONS: &[&str] = &["hdr", "exr", "ktx2", "png", "jpg", "jpeg", "webp"];

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|actual| extensions.iter().any(|wanted| actual.eq_ignore_ascii_case(wanted)))
}

/// In the order of their names, down to `depth` folders, and without what is hidden.
pub fn models_in(folder: &Path, depth: usize) -> Vec<PathBuf> {
    let is_hidden = |entry: &DirEntry| entry.file_name().as_encoded_bytes().starts_with(b".");
    WalkDir::new(folder)
        .max_depth(depth)
        .sort_by_key(|entry| entry.file_name().to_ascii_lowercase())
        .into_iter()
        .filter_entry(|entry| entry.depth() == 0 || !is_hidden(entry))
        .filter_map(Result::ok)
        .map(DirEntry::into_path)
        .filter(|path| has_extension(path, MODEL_EXTENSIONS) && !path.is_dir())
        .collect()
}
