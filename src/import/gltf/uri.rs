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

use super::archive::Archive;
use crate::import::{
    Access,
    budget::Budget,
    locate::{Confinement, WIDEN_THE_ROOT, ignoring_case},
    read_file,
};

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

/// Where a model's URIs lead.
pub enum Resolver {
    Folder(Folder),
    Archive(Archive),
}

pub struct Folder {
    confinement: Confinement,
    access: Access,
}

/// The names that a URI may stand for: percent-decoded, and as it is written. An exporter that does not escape spaces
/// does not escape percent signs either.
pub fn spellings_of(uri: &str) -> [String; 2] {
    let decoded = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
    [decoded.replace('\\', "/"), uri.replace('\\', "/")]
}

impl Resolver {
    pub fn beside(model: &Path, access: &Access) -> Result<Self> {
        let confinement = Confinement::new(model.parent().unwrap_or(Path::new("")), access)?;
        Ok(Self::Folder(Folder { confinement, access: access.clone() }))
    }

    pub fn read(&self, uri: &str, budget: &Budget) -> Result<Vec<u8>> {
        if let Some(data) = uri.strip_prefix("data:") {
            let (_, encoded) = data.split_once(";base64,").context("its data URI is not base64")?;
            return BASE64.decode(encoded).context("its data URI is damaged");
        }
        let bytes = match self {
            Self::Folder(folder) => read_file(&folder.locate(uri)?),
            Self::Archive(archive) => archive.read_beside_model(&file_names(uri)?, budget),
        };
        bytes.with_context(|| format!("cannot read {uri}"))
    }

    /// Each file counts once, and one that is not there as empty. What an archive holds is counted with the archive.
    pub fn bytes_of_files<'a>(&self, uris: impl Iterator<Item = &'a String>) -> u64 {
        let Self::Folder(folder) = self else { return 0 };
        let files: HashSet<_> =
            uris.filter(|uri| !uri.starts_with("data:")).filter_map(|uri| folder.locate(uri).ok()).collect();
        files.iter().filter_map(|file| file.metadata().ok()).map(|metadata| metadata.len()).sum()
    }
}

fn file_names(uri: &str) -> Result<[String; 2]> {
    let names = spellings_of(uri);
    let is_address = names[0].contains("://") || names[0].starts_with("//");
    ensure!(!is_address, "{uri} is an address; latelight reads only files and data URIs");
    Ok(names)
}

impl Folder {
    fn locate(&self, uri: &str) -> Result<PathBuf> {
        let names = file_names(uri)?;
        let [decoded, literal] = names.each_ref().map(|name| ignoring_case(&self.confinement.folder, name));
        let file = self.access.note(if !decoded.exists() && literal.exists() { literal } else { decoded });
        // With someone watching, a relative URI may lead anywhere.
        if !self.access.is_attended {
            self.confinement.admit(&file, uri, WIDEN_THE_ROOT)?;
        } else if Path::new(&names[0]).is_absolute() {
            self.confinement.admit(&file, uri, "make the URI relative")?;
        }
        file.canonicalize().with_context(|| format!("cannot read {uri}"))
    }
}
