//! From a name in a file to the file that it means, and whether that may be read.

use std::{
    ffi::{OsStr, OsString},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};

use super::Access;

/// Files made on Windows and macOS often get the letter case of a name wrong. The exact name wins.
pub fn ignoring_case(folder: &Path, name: &str) -> PathBuf {
    let exact = folder.join(name);
    if exact.exists() {
        return exact;
    }
    let mut found = folder.to_owned();
    for part in Path::new(name).components() {
        if found.join(part).exists() {
            found.push(part);
            continue;
        }
        let Some(name) = entry_ignoring_case(&found, part.as_os_str()) else { return exact };
        found.push(name);
    }
    found
}

/// Of several matches the least is taken, so that the order of the folder's listing does not matter.
fn entry_ignoring_case(folder: &Path, name: &OsStr) -> Option<OsString> {
    let wanted = name.to_string_lossy().to_lowercase();
    // Joined to ".", an empty path is the current folder.
    let entries = Path::new(".").join(folder).read_dir().ok()?;
    entries
        .filter_map(Result::ok)
        .map(|entry| entry.file_name())
        .filter(|candidate| candidate.to_string_lossy().to_lowercase() == wanted)
        .min()
}

/// The folders below which a file's names may lead: its own, and `--root`.
pub struct Confinement {
    /// The file's own folder, as a canonical path.
    pub folder: PathBuf,
    /// Canonical too. The same as `folder` if there is no `--root`.
    root: PathBuf,
}

impl Confinement {
    pub fn new(folder: &Path, access: &Access) -> Result<Self> {
        let folder = Path::new(".").join(folder).canonicalize()?;
        let root = match &access.root {
            Some(root) => root.canonicalize().with_context(|| format!("--root {}", root.display()))?,
            None => folder.clone(),
        };
        Ok(Self { folder, root })
    }

    /// Links are followed first. `name` is how the file was written, and `remedy` what would allow it.
    pub fn admit(&self, file: &Path, name: &str, remedy: &str) -> Result<()> {
        let file = file.canonicalize().with_context(|| format!("cannot read {name}"))?;
        let is_within = file.starts_with(&self.folder) || file.starts_with(&self.root);
        ensure!(is_within, "{name} is outside {}; to allow it, {remedy}", self.root.display());
        Ok(())
    }
}

pub const WIDEN_THE_ROOT: &str = "give a folder that holds it as --root";
