//! Writing files without harm to those that are there.

use std::{
    collections::HashSet,
    io::Write,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use atomic_write_file::AtomicWriteFile;

/// A failure leaves what was there. A link stays a link.
pub fn write_whole(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || {
        std::fs::create_dir_all(path.parent().unwrap_or(Path::new("")))?;
        let mut file = AtomicWriteFile::open(path.canonicalize().as_deref().unwrap_or(path))?;
        file.write_all(bytes)?;
        file.commit()
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

fn numbered(stem: &str) -> impl Iterator<Item = String> {
    std::iter::once(stem.to_owned()).chain((2..).map(move |number| format!("{stem}-{number}")))
}

/// `stem` is numbered if a file has that name.
pub fn unused_path(folder: &Path, stem: &str, extension: &str) -> PathBuf {
    let mut paths = numbered(stem).map(|name| folder.join(format!("{name}.{extension}")));
    paths.find(|path| path.symlink_metadata().is_err()).expect("the names never run out")
}

/// Names that differ even where letter case does not count.
#[derive(Default)]
pub struct UniqueNames(HashSet<String>);

impl UniqueNames {
    /// `stem`, numbered if it is taken.
    pub fn claim(&mut self, stem: &str) -> String {
        numbered(stem).find(|name| self.0.insert(name.to_lowercase())).expect("the names never run out")
    }
}
