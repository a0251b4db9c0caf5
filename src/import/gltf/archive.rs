//! A model in a .zip file, read in place. Its URIs lead to the archive's other entries, and never out of it.

use std::{
    collections::HashMap,
    io::{Cursor, Read},
    path::Path,
    sync::Arc,
};

use anyhow::{Context, Result, bail, ensure};
use zip::ZipArchive;

use crate::import::{MODEL_EXTENSIONS, budget::Budget, has_extension};

/// A large entry may unpack to this many times its size. Models stay far below it, and a run of zeros reaches 1,000.
const LARGEST_RATIO: u64 = 256;
/// Any entry may unpack to this much, whatever its ratio.
const SMALL_ENTRY_BYTES: u64 = 96 << 20;

pub struct Archive {
    zip: ZipArchive<Cursor<Arc<[u8]>>>,
    /// Each entry's number, by its name and also by that in lower case.
    entries: HashMap<String, usize>,
    /// The one to open comes first.
    models: Vec<String>,
}

impl Archive {
    pub fn is_zip(bytes: &[u8]) -> bool {
        bytes.starts_with(b"PK")
    }

    pub fn open(bytes: Vec<u8>) -> Result<Self> {
        let mut zip = ZipArchive::new(Cursor::new(Arc::from(bytes))).context("it is not a valid ZIP archive")?;
        let mut names = Vec::new();
        for index in 0..zip.len() {
            let entry = zip.by_index_raw(index).context("it is not a valid ZIP archive")?;
            // Many programs write UTF-8 names without saying so.
            if let Some(name) = normalised(&String::from_utf8_lossy(entry.name_raw())) {
                names.push((name, index));
            }
        }
        // macOS adds a hidden twin of each file.
        let is_model = |name: &String| {
            has_extension(Path::new(name), MODEL_EXTENSIONS) && !name.split('/').any(|part| part.starts_with('.'))
        };
        let mut models: Vec<_> = names.iter().map(|(name, _)| name.clone()).filter(is_model).collect();
        ensure!(!models.is_empty(), "the archive holds no .gltf, .glb or .vrm file");
        // The one nearest the top is opened.
        models.sort_by_cached_key(|name| (name.matches('/').count(), name.to_lowercase()));

        let mut entries: HashMap<_, _> = names.iter().map(|(name, index)| (name.to_lowercase(), *index)).collect();
        // Exact names go in last, so that they win.
        entries.extend(names);
        Ok(Self { zip, entries, models })
    }

    pub fn warning(&self) -> Option<String> {
        let count = self.models.len();
        (count > 1).then(|| format!("the archive holds {count} models, of which this is {}", self.models[0]))
    }

    pub fn read_model(&self, budget: &Budget) -> Result<Vec<u8>> {
        let name = &self.models[0];
        self.unpack(self.entries[name], budget).with_context(|| format!("cannot read {name}"))
    }

    /// Reads the first of these names that it has.
    pub fn read_beside_model(&self, names: &[String], budget: &Budget) -> Result<Vec<u8>> {
        for name in names {
            ensure!(!name.starts_with('/'), "it is outside the archive");
            let path = normalised(&format!("{}/../{name}", self.models[0])).context("it is outside the archive")?;
            if let Some(&index) = self.entries.get(&path).or_else(|| self.entries.get(&path.to_lowercase())) {
                return self.unpack(index, budget);
            }
        }
        bail!("the archive does not hold it")
    }

    fn unpack(&self, index: usize, budget: &Budget) -> Result<Vec<u8>> {
        // A clone shares the bytes, so that images unpack in parallel.
        let mut zip = self.zip.clone();
        let entry = zip.by_index(index)?;
        let size = entry.size();
        let limit = entry.compressed_size().saturating_mul(LARGEST_RATIO).max(SMALL_ENTRY_BYTES);
        ensure!(size <= limit, "it unpacks to {} MiB, past the limit of {} MiB for its size", size >> 20, limit >> 20);
        budget.spend(size, 1)?;
        // Asking for one byte more makes it read to the end, where the checksum is compared.
        let mut bytes = Vec::new();
        entry.take(size + 1).read_to_end(&mut bytes)?;
        ensure!(bytes.len() as u64 == size, "its length is not what the archive says");
        Ok(bytes)
    }
}

/// Without `.` and `..`. `None` if it climbs out of the archive.
fn normalised(path: &str) -> Option<String> {
    let mut parts = Vec::new();
    for part in path.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." => {
                parts.pop()?;
            }
            _ => parts.push(part),
        }
    }
    Some(parts.join("/"))
}
