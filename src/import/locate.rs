//! From a name in a file to the file that it means, and whether that may be read.

use std::path::{Path, PathBuf};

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
        let wanted = part.as_os_str().to_string_lossy().to_lowercase();
        let entries = Path::new(".").join(&found).read_dir().into_iter().flatten().flatten();
        let names = entries.map(|entry| entry.file_name());
        let Some(name) = names.filter(|it| it.to_string_lossy().to_lowercase() == wanted).min() else { return exact };
        found.push(name);
    }
    found
}

/// The folders below which a file's names may lead: its own, and `--root`.
pub struct Confinement {
    pub folder: PathBuf,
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
