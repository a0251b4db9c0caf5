//! URIs into bytes. They never reach the network, nor anything but a regular file.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use base64::{
    Engine, alphabet,
    engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig},
};

use crate::import::{Access, read_file};

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

pub struct Resolver {
    folder: PathBuf,
    /// Files must be below it, with links followed.
    root: PathBuf,
    access: Access,
}

impl Resolver {
    pub fn new(file: &Path, access: &Access) -> Result<Self> {
        let folder = Path::new(".").join(file).parent().unwrap_or(Path::new(".")).canonicalize()?;
        let root = match &access.root {
            Some(root) => root.canonicalize().with_context(|| format!("--root {}", root.display()))?,
            None => folder.clone(),
        };
        Ok(Self { folder, root, access: access.clone() })
    }

    pub fn read(&self, uri: &str) -> Result<Vec<u8>> {
        if let Some(data) = uri.strip_prefix("data:") {
            let (_, encoded) = data.split_once(";base64,").context("its data URI is not base64")?;
            return BASE64.decode(encoded).context("its data URI is damaged");
        }
        read_file(&self.locate(uri)?).with_context(|| format!("cannot read {uri}"))
    }

    /// Each file counts once, and one that is not there as empty.
    pub fn bytes_of_files<'a>(&self, uris: impl Iterator<Item = &'a String>) -> u64 {
        let files: HashSet<_> =
            uris.filter(|uri| !uri.starts_with("data:")).filter_map(|uri| self.locate(uri).ok()).collect();
        files.iter().filter_map(|file| file.metadata().ok()).map(|metadata| metadata.len()).sum()
    }

    fn locate(&self, uri: &str) -> Result<PathBuf> {
        let decoded = percent_encoding::percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/");
        ensure!(
            !decoded.contains("://") && !decoded.starts_with("//"),
            "{uri} is an address; latelight reads only files and data URIs"
        );
        // An exporter that does not escape spaces does not escape percent signs either.
        let path = self
            .access
            .note(self.folder.join(&decoded))
            .canonicalize()
            .or_else(|error| self.folder.join(uri).canonicalize().or(Err(error)));
        let path = path.with_context(|| format!("cannot read {uri}"))?;
        let is_allowed = [&self.folder, &self.root].iter().any(|it| path.starts_with(it))
            || (self.access.is_attended && Path::new(&decoded).is_relative());
        let remedy =
            if self.access.is_attended { "make the URI relative" } else { "give a folder that holds it as --root" };
        ensure!(is_allowed, "{uri} is outside {}; to allow it, {remedy}", self.root.display());
        Ok(path)
    }
}
