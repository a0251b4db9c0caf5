//! Finding models by their names.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

pub const MODEL_EXTENSIONS: &[&str] = &["gltf", "glb", "vrm"];
/// Not looked for in folders, where most archives hold no model.
pub const ARCHIVE_EXTENSION: &str = "zip";
pub const PANORAMA_EXTENSIONS: &[&str] = &["hdr", "exr", "ktx2", "png", "jpg", "jpeg", "webp"];

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|it| own.eq_ignore_ascii_case(it)))
}

/// In the order of their names, down to `depth` folders, and without what is hidden.
pub fn models_in(folder: &Path, depth: usize) -> Vec<PathBuf> {
    let entries =
        WalkDir::new(folder).max_depth(depth).sort_by_key(|it| it.file_name().to_ascii_lowercase()).into_iter();
    let shown = entries.filter_entry(|it| it.depth() == 0 || !it.file_name().as_encoded_bytes().starts_with(b"."));
    let paths = shown.flatten().map(walkdir::DirEntry::into_path);
    paths.filter(|path| has_extension(path, MODEL_EXTENSIONS) && !path.is_dir()).collect()
}
